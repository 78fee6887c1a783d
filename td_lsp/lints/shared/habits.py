"""Tells a slip from a habit, about which lints keep quiet."""

from typing import Final

from td_lsp.analysis.program.dependencies import Memo
from td_lsp.analysis.program.memos import ByGroup, Groups
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record

_FEWEST_STATEMENTS: Final = 3
_SHARE_OF_PEERS: Final = 4


class Habits:
    """A habit is what three `def` statements do, and a quarter of the comparable records."""

    def __init__(self, program: Program, peers: Groups[object]) -> None:
        self._peers = peers
        self._deviants: Groups[object] = Groups(program)
        self._statements: ByGroup[object, int] = ByGroup(program, self._deviants, _count_statements)

    def note(self, record: Record, keys: list[object], finder: Memo) -> None:
        """The record deviates in these groups of peers, for as long as the memo that found it holds."""
        self._deviants.depend_on(finder)
        self._deviants.file(record, keys)

    def excuse(self, keys: list[object]) -> bool:
        """Whether deviating is a habit in any of these groups."""
        return any(
            self._deviants.size(key) * _SHARE_OF_PEERS >= self._peers.size(key)
            and self._statements.get(key) >= _FEWEST_STATEMENTS
            for key in keys
        )


def _count_statements(_key: object, records: list[Record]) -> int:
    return len({record.span for record in records})
