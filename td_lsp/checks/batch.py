"""Checks that are run together, a few records at a time. It knows none of them by name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Final

from td_lsp.analysis.program.instantiations import instantiated_classes, list_instances
from td_lsp.analysis.program.program import Change
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.shapes import Shape
from td_lsp.analysis.records.templates import Class
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.checks.protocol import Check, Options, Run
from td_lsp.checks.running import RunningCheck
from td_lsp.machine.completeness import COUNTED_CLASSES
from td_lsp.machine.target import Target
from td_lsp.syntax.piece import Piece

_RECORDS_A_STEP: Final = 16


class Batch:
    def __init__(self, target: Target) -> None:
        self._target = target
        self.checks: list[RunningCheck] = []
        self._active: list[RunningCheck] = []
        self._pending: dict[Unit, list[RunningCheck]] = {}
        self._records_done: dict[Unit, int] = {}
        self._value_steps: Iterator[bool] | None = None
        self._by_ancestry: dict[tuple[str, ...], list[RunningCheck]] = {}

    def add(self, kind: type[Check], options: Options) -> RunningCheck:
        running = RunningCheck(kind(self._target, options))
        self.checks.append(running)
        return running

    def add_run(self, run: Run, earlier: "list[Batch]") -> None:
        """Adds the run's checks, but for those that this batch or an earlier one makes already."""
        for kind in run.backend.checks_in(self._target.release):
            options = {name: value for name, value in run.options.items() if name in kind.option_names}
            known = [each for batch in (*earlier, self) for each in batch.checks if type(each.check) is kind]
            same = [each for each in known if each.check.options == options]
            running = same[0] if same else self.add(kind, options)
            running.reads_extension = running.reads_extension or run.reads_extension
            if run.backend.flag not in running.backends:
                running.backends.append(run.backend.flag)
            if run.reads_extension and run.backend.flag not in running.extension_backends:
                running.extension_backends.append(run.backend.flag)

    def take(self, change: Change) -> list[Unit]:
        """Takes in an edit, and returns the units that are now to be checked."""
        self.remove(change.removed)
        list_instances(self._target.program, COUNTED_CLASSES)
        has_target = self._target.is_begun()
        before, self._active = self._active, [each for each in self.checks if has_target or not each.check.needs_target]
        outdated = [each for each in self._active if each.is_outdated() or each not in before]
        for running in outdated:
            running.start_over()
        if len(before) > len(self._active):
            self._pending = dict.fromkeys(self._pending, self._active)
        self._value_steps = self._check_values() if any(running.backends for running in self._active) else None
        units = self._schedule(change.added, self._active)
        return list(dict.fromkeys(units + self._schedule(self._target.program.units, outdated)))

    def remove(self, units: list[Unit]) -> None:
        for unit in units if self._pending else []:
            self._pending.pop(unit, None)
            self._records_done.pop(unit, None)
        for running in self._active:
            running.remove(units)

    def glance_at(self, unit: Unit) -> list[Diagnostic]:
        """Returns the errors of a unit's records, while other statements are yet to run."""
        errors: list[Diagnostic] = []
        for record in unit.records:
            for running in self._concerned(record.shape):
                if running.reads_extension or not self._target.program.is_in_extension(unit):
                    found = running.glance_at(record)
                    errors += [self._marked(each, running) for each in found if each.level is Severity.ERROR]
        return errors

    def is_checked(self, unit: Unit) -> bool:
        return unit not in self._pending

    def check_some(self, unit: Unit) -> bool:
        """Checks the unit's next few records, and tells whether that found anything."""
        checks = self._pending.get(unit)
        if checks is None:
            return False
        start = self._records_done.pop(unit, 0)
        if not start:
            for running in checks:
                running.found.pop(unit, None)
        if start + _RECORDS_A_STEP < len(unit.records):
            self._records_done[unit] = start + _RECORDS_A_STEP
        else:
            del self._pending[unit]
        if self._target.program.is_in_extension(unit):
            checks = [running for running in checks if running.reads_extension]
        has_found = False
        shape: Shape | None = None
        concerned: list[RunningCheck] = []
        for record in unit.records[start : start + _RECORDS_A_STEP]:
            if record.shape is not shape:
                shape = record.shape
                concerned = [running for running in self._concerned(shape) if running in checks]
            for running in concerned:
                has_found = running.check_record(record) or has_found
        return has_found

    def has_whole_left(self) -> bool:
        return self._value_steps is not None or any(running.has_whole_left() for running in self._active)

    def step_whole(self) -> bool:
        """Does a step of the checks that lie between records, and tells whether that changed what was found."""
        if self._value_steps is not None:
            has_changed = next(self._value_steps, None)
            if has_changed is None:
                self._value_steps = None
            return bool(has_changed)
        for running in self._active:
            if running.has_whole_left():
                return running.step_whole()
        return False

    def diagnostics(self) -> list[Diagnostic]:
        """The order does not depend on that of the work."""
        diagnostics: list[Diagnostic] = []
        met = self._met_by_defs() if any(running.found_in_values for running in self._active) else {}
        for running in self._active:
            found = _found_in_defs(running)
            found += [met.get(each.message, shown) for each, shown in running.found_in_values]
            # Many records may meet one fault, and it is counted once as long as it is one object.
            marked = {id(each): self._marked(each, running) for each in found}
            diagnostics += [marked[id(each)] for each in found]
        return diagnostics

    def active(self) -> list[RunningCheck]:
        return self._active

    def _check_values(self) -> Iterator[bool]:
        """`Class<arguments>` values are all known only once every field is read, so they come after the defs."""
        heirs: dict[str, list[Class]] = {}
        for source in instantiated_classes(self._target.program):
            for name in source.lineage():
                heirs.setdefault(name, []).append(source)
        for running in self._active:
            classes = [source for name in running.subjects for source in heirs.get(name, [])]
            yield from running.check_values(list(dict.fromkeys(classes)))

    def _met_by_defs(self) -> dict[str, Diagnostic]:
        """A def that uses a faulty value reports the fault too, often at its own text, and knows more of its cause."""
        found = [each for running in self._active for each in _found_in_defs(running)]
        return {each.message: each for each in reversed(found)}

    def _concerned(self, shape: Shape) -> list[RunningCheck]:
        ancestry = tuple(shape.ancestors)
        found = self._by_ancestry.get(ancestry)
        if found is None:
            found = self._by_ancestry[ancestry] = [running for running in self.checks if _concerns(running, shape)]
        return found

    def _has_subject(self, unit: Unit, checks: list[RunningCheck]) -> bool:
        shape: Shape | None = None
        for record in unit.records:
            if record.shape is not shape:
                shape = record.shape
                for running in self._concerned(shape):
                    if running in checks:
                        return True
        return False

    def _marked(self, diagnostic: Diagnostic, running: RunningCheck) -> Diagnostic:
        if diagnostic.level is not Severity.ERROR:
            return diagnostic
        backends = running.extension_backends if self._is_of_extension(diagnostic) else []
        return replace(diagnostic, backends=tuple(backends or running.backends))

    def _is_of_extension(self, diagnostic: Diagnostic) -> bool:
        """Goes by the statement that made the record, wherever the text at fault is."""
        program = self._target.program
        anchor = (diagnostic.chain[-1].span if diagnostic.chain else diagnostic.span).anchor
        unit = program.unit_of(anchor) if isinstance(anchor, Piece) else None
        return unit is not None and program.is_in_extension(unit)

    def _schedule(self, units: Iterable[Unit], checks: list[RunningCheck]) -> list[Unit]:
        if not any(running.subjects for running in checks):
            return []
        scheduled = [unit for unit in units if self._has_subject(unit, checks)]
        for unit in scheduled:
            waiting = self._pending.get(unit, checks)
            if waiting is not checks and waiting is not self._active:
                waiting = [running for running in self._active if running in waiting or running in checks]
            self._pending[unit] = waiting
            self._records_done.pop(unit, None)
        return scheduled


def _found_in_defs(running: RunningCheck) -> list[Diagnostic]:
    found = [each for unit in sorted(running.found, key=_position) for each in running.found[unit]]
    return found + running.found_in_whole


def _concerns(running: RunningCheck, shape: Shape) -> bool:
    return any(name in shape.ancestors for name in running.subjects)


def _position(unit: Unit) -> int:
    return unit.position
