"""The base of the lints that hold a record against its peers."""

from collections.abc import Iterator

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Groups, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check, Options
from td_lsp.lints.shared.habits import Habits
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

Observation = tuple[list[object], Diagnostic | None]
"""The groups of records with which to compare, and what is wrong with this one, if anything."""


class HabitLint(Check):
    """It keeps quiet about `Habits`."""

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._peers: Groups[object] = Groups(self.program)
        self._habits = Habits(self.program, self._peers)
        self._found: RecordMap[list[Observation]] = RecordMap(self.program)

    def observations(self, record: Record) -> list[Observation]:
        raise NotImplementedError

    def check_record(self, record: Record) -> list[Diagnostic]:
        self._found.entries.pop(record, None)
        outer = self._peers.enter()  # The groups hold for as long as the observations do.
        try:
            observations = self.observations(record)
        except Fault:
            return []  # The back ends report it.
        finally:
            self._peers.leave(outer)
            self._peers.read()
        self._peers.file(record, [key for keys, _ in observations for key in keys])
        found = [each for each in observations if each[1] is not None]
        if found:
            self._habits.note(record, [key for keys, _ in found for key in keys], self._peers)
            self._found.put(record, found)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        found = [
            (record, problem)
            for record, observations in self._found.entries.items()
            for keys, problem in observations
            if problem is not None and not self._habits.excuse(keys)
        ]
        yield [found_in(record, problem) for record, problem in sorted(found, key=lambda pair: pair[0].order())]
