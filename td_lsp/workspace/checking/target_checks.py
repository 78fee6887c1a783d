"""The checks of instruction selection, a few records at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.program.program import Change, Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.lints.linter import Linter
from td_lsp.machine.target import Target
from td_lsp.workspace.project import Project

_RECORDS_A_STEP: Final = 16


class SelectionChecks:
    def __init__(self, program: Program, project: Project, lints: bool = True) -> None:
        self._program = program
        self.target = Target(program, project.release)
        self.patterns = PatternChecker(program, self.target, project.release, project.limits)
        self._linter = Linter(self.target, self.patterns) if lints else None
        self.has_target = False
        self._records_checked: dict[Unit, int] = {}
        self._found: dict[Unit, list[Diagnostic]] = {}
        self._whole_checks: list[Callable[[], list[Diagnostic] | None]] = [
            self.target.check_whole,
            self.patterns.check_whole,
            self._lint_whole,
        ]
        self._found_in_whole: list[list[Diagnostic]] = [[] for _ in self._whole_checks]
        self.whole_checks_left = 0

    def apply(self, change: Change) -> list[Unit]:
        """Takes in an edit, and returns the units that are now to be checked."""
        had_target, self.has_target = self.has_target, self.target.exists()
        target_changed = self.target.apply(change)
        starts_over = self.patterns.apply(change, target_changed) or target_changed or had_target != self.has_target
        if self._linter is not None:
            self._linter.apply(change, starts_over)
        for unit in list(self._records_checked) if starts_over else change.removed:
            self._records_checked.pop(unit, None)
            self._found.pop(unit, None)
        # What concerns untouched statements stays until it is looked at again, so that it does not flicker.
        gone = {unit.piece for unit in change.removed}
        for found in self._found_in_whole:
            found[:] = [] if starts_over else [each for each in found if gone.isdisjoint(_anchors(each))]
        self.whole_checks_left = len(self._whole_checks) if self.has_target else 0
        if not self.has_target:
            return []
        return [unit for unit in (self._program.units if starts_over else change.added) if unit.records]

    def is_checked(self, unit: Unit) -> bool:
        return not self.has_target or self._records_checked.get(unit, 0) == len(unit.records)

    def check_some(self, unit: Unit) -> bool:
        """Checks the unit's next few records, and tells whether that found anything."""
        start = self._records_checked.get(unit, 0)
        records = unit.records[start : start + _RECORDS_A_STEP]
        self._records_checked[unit] = start + len(records)
        found: list[Diagnostic] = []
        for record in records:
            try:
                found += self.target.check(record)
                found += self.patterns.check(record).diagnostics
                if self._linter is not None:
                    self._linter.add(record)
            except Exception as error:
                found += _diagnostics_of(error, record.span)
        if found:
            self._found.setdefault(unit, []).extend(found)
        return bool(found)

    def check_whole(self) -> None:
        """Does a step of the checks that lie between records. Each returns None until it is finished."""
        index = len(self._whole_checks) - self.whole_checks_left
        try:
            found = self._whole_checks[index]()
        except Exception as error:
            found = _diagnostics_of(error, self._program.derived("Target")[0].span)
        if found is not None:
            self._found_in_whole[index] = found
            self.whole_checks_left -= 1

    def diagnostics(self) -> Iterator[Diagnostic]:
        for unit in sorted(self._found, key=lambda unit: unit.position):
            yield from self._found[unit]
        for found in self._found_in_whole:
            yield from found

    def _lint_whole(self) -> list[Diagnostic] | None:
        if self._linter is None:
            return []
        return None if self._linter.step() else self._linter.diagnostics()


def _diagnostics_of(error: Exception, span: Span) -> list[Diagnostic]:
    """A fault of ours costs one record its checks, and no more."""
    if isinstance(error, Fault):
        return [] if error.reported else [error.diagnostic]
    return [unexpected(span, error)]


def _anchors(diagnostic: Diagnostic) -> Iterable[object]:
    return [diagnostic.span.anchor, *(label.span.anchor for label in (*diagnostic.labels, *diagnostic.chain))]
