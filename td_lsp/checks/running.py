"""One check at work: what it has found, and whether that still holds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.program.dependencies import Memo
from td_lsp.analysis.program.instantiations import instances_of, instantiated_classes
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.base.diagnostics import Diagnostic, Label, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import Check
from td_lsp.machine.rejection import found_in, unreported

_VALUES_A_STEP: Final = 64


class RunningCheck:
    def __init__(self, check: Check) -> None:
        self.check = check
        self.subjects = check.subjects
        self.backends: list[str] = []
        """The flags of the back ends that fail if it finds an error."""
        self.extension_backends: list[str] = []
        """Those of them that read the extension, and so fail on an error in it."""
        self.reads_extension = False
        self.found: dict[Unit, list[Diagnostic]] = {}
        self.found_in_values: list[tuple[Diagnostic, Diagnostic]] = []
        """Each fault of a `Class<arguments>` value as it was found, and as it is shown unless a def meets it too."""
        self._values: dict[Record, list[Diagnostic]] = {}
        self.found_in_whole: list[Diagnostic] = []
        self.blockers: dict[Unit | None, Diagnostic] = {}
        """The errors, reported elsewhere, that stopped it in a unit or between records."""
        self._records = Memo(check.program.dependencies)
        self._records_drops = -1
        self._whole = Memo(check.program.dependencies)
        self._whole_drops = -1
        self._steps: Iterator[list[Diagnostic]] | None = None
        self._found_so_far: list[Diagnostic] = []

    def is_outdated(self) -> bool:
        """Whether all its subjects must be checked again."""
        return self._records_drops != self._records.drops

    def start_over(self) -> None:
        self._records.drop()
        self._records_drops = self._records.drops
        self._whole_drops = -1
        self.found, self.found_in_whole, self.blockers = {}, [], {}
        self.found_in_values, self._values = [], {}

    def remove(self, units: list[Unit]) -> None:
        for unit in units if self.found or self.blockers else []:
            self.blockers.pop(unit, None)
            self.found.pop(unit, None)
        if self.found_in_whole or self.found_in_values:
            # What concerns untouched statements stays until it is looked at again, so that it does not flicker.
            gone = {unit.piece for unit in units}
            self.found_in_values = [pair for pair in self.found_in_values if gone.isdisjoint(_anchors(pair[1]))]
            kept = [each for each in self.found_in_whole if gone.isdisjoint(_anchors(each))]
            if len(kept) < len(self.found_in_whole):
                self.found_in_whole, self._whole_drops = kept, -1

    def check_record(self, record: Record) -> bool:
        """Tells whether that found anything."""
        found = self._problems(record)
        if not found:
            return False
        self.found.setdefault(record.unit, []).extend([found_in(record, each) for each in found])
        return True

    def glance_at(self, record: Record) -> list[Diagnostic]:
        """Checks a record ahead of its turn, which still comes. Whatever goes wrong is left to that."""
        outer = self._records.enter()
        try:
            return [found_in(record, each) for each in self.check.check_record(record)]
        except Exception:
            return []
        finally:
            self._records.leave(outer)

    def check_values(self, classes: list[Class]) -> Iterator[bool]:
        """Checks the instances that are new to it. After each step it tells whether that changed what was found."""
        values = [record for source in classes for record in source.instances.values()]
        self._values = {record: self._values[record] for record in values if record in self._values}
        for count, record in enumerate([record for record in values if record not in self._values], 1):
            self._values[record] = self._problems(record)
            if count % _VALUES_A_STEP == 0:
                yield False
        before, self.found_in_values = self.found_in_values, []
        for source in classes:
            faulty = [record for record in source.instances.values() if self._values.get(record)]
            places = instances_of(self.check.program, source.name, self.reads_extension) if faulty else {}
            for record in [record for record in faulty if record in places]:
                self.found_in_values += [(each, _shown(each, source, places[record])) for each in self._values[record]]
        if before or self.found_in_values:
            yield True

    def _problems(self, record: Record) -> list[Diagnostic]:
        outer = self._records.enter()
        try:
            return self.check.check_record(record)
        except Exception as error:
            if record.instance is not None and isinstance(error, Fault):
                return unreported(error)
            return self._diagnostics_of(error, record.span, record.unit)
        finally:
            self._records.leave(outer)

    def has_whole_left(self) -> bool:
        return self._steps is not None or self._whole_drops != self._whole.drops

    def step_whole(self) -> bool:
        """Tells whether that changed what was found."""
        outer = self._whole.enter()
        try:
            if self._steps is None or self._whole_drops != self._whole.drops:
                self._steps = self._start_whole()
            found = next(self._steps, None)
            if found is not None:
                self._found_so_far += found
                return False
            self._found_so_far = self._placed(self._found_so_far)
        except Exception as error:
            self._found_so_far += self._diagnostics_of(error, self.check.target.span(), None)
        finally:
            self._whole.leave(outer)
        before, self.found_in_whole, self._steps = self.found_in_whole, self._found_so_far, None
        return bool(before or self.found_in_whole)

    def _start_whole(self) -> Iterator[list[Diagnostic]]:
        self._whole.drop()
        self._whole_drops = self._whole.drops
        self._found_so_far = []
        self.blockers.pop(None, None)
        self.check.program.watch(self.subjects)
        return self.check.check_whole()

    def _placed(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """What lies between records may blame a value. Of several of one class, the last is taken."""
        blamed = {each.span for each in found if each.level is Severity.ERROR}
        places: dict[Span, Span] = {}
        for source in instantiated_classes(self.check.program) if blamed else []:
            if source.span in blamed:
                values = instances_of(self.check.program, source.name, self.reads_extension)
                places.update({record.span: place for record, place in values.items()})
        return [replace(each, span=places[each.span], chain=()) if each.span in places else each for each in found]

    def _diagnostics_of(self, error: Exception, span: Span, unit: Unit | None) -> list[Diagnostic]:
        """A fault of ours costs one record its check, and no more."""
        if not isinstance(error, Fault):
            return [unexpected(span, error)]
        if not error.reported:
            return [error.diagnostic]
        # A statement that has an error itself does not look as if it had passed.
        if unit is None or error.diagnostic.span.anchor is not unit.span().anchor:
            self.blockers[unit] = error.diagnostic
        return []


def _shown(diagnostic: Diagnostic, source: Class, place: Span) -> Diagnostic:
    """A value has only its class's span, so its faults go to where it is asked for."""
    if diagnostic.span == source.span or diagnostic.span.anchor.source.path != place.anchor.source.path:
        return replace(diagnostic, span=place, chain=())
    return replace(diagnostic, chain=diagnostic.chain or (Label(place, f"in this instance of {source.name}"),))


def _anchors(diagnostic: Diagnostic) -> list[object]:
    return [diagnostic.span.anchor, *[label.span.anchor for label in (*diagnostic.labels, *diagnostic.chain)]]
