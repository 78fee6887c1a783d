"""The base of the lints that hold a record against its peers."""

from collections.abc import Iterator
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Groups, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check, Options
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

Observation = tuple[list[object], Diagnostic | None]
"""The groups of records with which to compare, and what is wrong with this one, if anything."""
_FEWEST_IN_A_HABIT: Final = 3
_SHARE_OF_A_HABIT: Final = 4


class HabitLint(Check):
    """It keeps quiet about a habit: what three `def` statements do, and a quarter of the comparable records."""

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._peers: Groups[object] = Groups(self.program)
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
            self._found.put(record, found)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        deviants: dict[object, dict[Record, None]] = {}
        for record, observations in self._found.entries.items():
            for keys, _ in observations:
                for key in keys:
                    deviants.setdefault(key, {})[record] = None
        habits = {
            key
            for key, records in deviants.items()
            if is_habit(len(records), len({record.span for record in records}), self._peers.size(key))
        }
        found = [
            (record, problem)
            for record, observations in self._found.entries.items()
            for keys, problem in observations
            if problem is not None and habits.isdisjoint(keys)
        ]
        yield [found_in(record, problem) for record, problem in sorted(found, key=lambda pair: pair[0].order())]


def is_habit(deviants: int, statements: int, peers: int) -> bool:
    """Takes how many records deviate, how many statements made them, and how many records they compare with."""
    return deviants * _SHARE_OF_A_HABIT >= peers and statements >= _FEWEST_IN_A_HABIT
