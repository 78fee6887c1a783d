"""Finds the first errors of a start or a large edit, by running only the statements that those need."""

from itertools import compress, count
from operator import ne
from typing import Final

from td_lsp.analysis.program.unit import Unit
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.text import SourceText
from td_lsp.checks.batch import Batch
from td_lsp.machine.target import Target
from td_lsp.workspace.storage.files import DiskFiles

# Some of this work is done again later, so it must stay a small part of the whole.
_RECORDS_AT_A_START: Final = 3_000
_RECORDS_AFTER_AN_EDIT: Final = 300


class Lookout:
    """Takes a first look after each large update. Its errors stand in until their statements' real check."""

    def __init__(self, target: Target, batch: Batch) -> None:
        self._target = target
        self._program = target.program
        self._batch = batch
        self._look: _FirstLook | None = None
        self.fewest_for_a_look = 2_000
        """Below that many statements at a start, or records that an edit replaces, all run in their order."""
        self.is_due = False
        """Whether it has yet to decide about the latest update."""
        self.errors: dict[Unit, list[Diagnostic]] = {}
        self.has_news = False
        """Whether some of them are of the present text."""

    @property
    def is_looking(self) -> bool:
        return self._look is not None

    def take_update(self) -> None:
        self._look, self.is_due, self.has_news = None, not self._program.exact, False

    def begin(self, open_paths: list[str], is_start: bool) -> None:
        self.is_due = False
        program = self._program
        size = len(program.units) if is_start else sum([len(unit.records) for unit in program.gone()])
        if open_paths and size >= self.fewest_for_a_look:
            self._look = _FirstLook(self._target, self._batch, open_paths, is_start)

    def step(self) -> bool:
        """Returns whether it found an error."""
        assert self._look is not None
        count = len(self.errors)
        if not self._look.step(self.errors):
            self.end()
        has_found = len(self.errors) > count
        self.has_news = self.has_news or has_found
        return has_found

    def end(self) -> None:
        if self._look is not None:
            self._program.catch_up()
        self._look, self.is_due = None, False

    def drop_outdated(self, is_settled: bool) -> None:
        """Forgets the errors of statements that are gone, or that have had their real check."""
        self.errors = {
            unit: errors
            for unit, errors in self.errors.items()
            if unit.alive and not (is_settled and self._batch.is_checked(unit))
        }


class _FirstLook:
    def __init__(self, target: Target, batch: Batch, open_paths: list[str], is_start: bool) -> None:
        self._target = target
        self._program = target.program
        self._batch = batch
        self._open_paths = open_paths
        self._is_start = is_start
        self._budget = _RECORDS_AT_A_START if is_start else _RECORDS_AFTER_AN_EDIT
        self._sleepers = self._program.put_off()
        self._waiting: list[Unit] | None = None

    def step(self, errors: dict[Unit, list[Diagnostic]]) -> bool:
        """Adds what it finds to `errors`. Returns False once it is over."""
        if self._waiting is None:
            if not self._program.step():
                self._waiting = self._by_urgency()[::-1]
            return True
        if not self._waiting or self._budget <= 0 or not self._target.exists():
            return False
        unit = self._waiting.pop()
        self._sleepers.wake(unit)
        if not unit.alive:  # It was woken for another and has been replaced since. Memos would never let it go.
            return True
        self._budget -= len(unit.records)
        found = self._batch.glance_at(unit)
        if not found:
            return True
        if self._program.has_guessed_wrong():
            return False
        errors[unit] = found
        return True

    def _by_urgency(self) -> list[Unit]:
        by_path: dict[str, list[Unit]] = {path: [] for path in self._open_paths}
        elsewhere: list[Unit] = []
        for unit in self._sleepers.makers:
            by_path.get(unit.piece.source.path, elsewhere).append(unit)
        if self._is_start:
            return [unit for units in by_path.values() for unit in self._from_unsaved_text(units)]
        return [unit for units in by_path.values() for unit in units] + elsewhere

    def _from_unsaved_text(self, units: list[Unit]) -> list[Unit]:
        """That is where the user was last at work."""
        start = self._first_unsaved(units[0].piece.source) if units else 0
        earlier = [unit for unit in units if unit.piece.offset + len(unit.piece.text) < start]
        return units[len(earlier) :] + earlier

    def _first_unsaved(self, source: SourceText) -> int:
        saved = DiskFiles(self._program.limits).read(source.path)
        if saved is None or saved.text == source.text:
            return 0
        return next(compress(count(), map(ne, saved.text, source.text)), len(saved.text))
