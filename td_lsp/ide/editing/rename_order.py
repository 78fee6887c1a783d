"""Back ends take defs in the order of their names. A new name must not move a def past one where that order decides."""

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_list
from td_lsp.analysis.records.record import Record
from td_lsp.changes.contests import ASSEMBLER, FIRST_INSTRUCTION, contests_of, spellings
from td_lsp.changes.tables import strings_in
from td_lsp.ide.editing.rename_cxx import Cxx
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.source.declarations import place_name
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.target import Target
from td_lsp.workspace.snapshot import Snapshot

_STANDS_ALONE: Final = re.compile(r"(?:\bSubtarget(?:->|\.)|(?!get)\w++|[!()\s]|&&|\|\|)*+")
"""A condition that only asks the subtarget for yes or no. Any other may need another to have been tested first."""


def check_order(snapshot: Snapshot, record: Record, new_name: str, cxx: Cxx) -> None:
    order = _Order(snapshot, record, new_name)
    for rival, decision in order.rivals():
        raise RenameRefused(
            f"As '{new_name}' it would change places with {rival.label}, at {place_name(rival.span)}, "
            f"and the order of their names decides {decision}"
        )
    cxx.check_no_range_ends_at(record, order.passed("Instruction"))


class _Order:
    def __init__(self, snapshot: Snapshot, record: Record, new_name: str) -> None:
        self._snapshot = snapshot
        self._record = record
        self._new_name = new_name

    def passed(self, class_name: str) -> list[Record]:
        """Some back ends compare runs of digits as numbers, and others don't."""
        old, new = self._record.name, self._new_name
        return [
            other
            for other in self._others(class_name)
            if (old < other.name) != (new < other.name)
            or (_by_numbers(old) < _by_numbers(other.name)) != (_by_numbers(new) < _by_numbers(other.name))
        ]

    def rivals(self) -> Iterator[tuple[Record, str]]:
        """Yields the defs that it would pass and must not, with what their order decides."""
        target, flags = self._snapshot.checker.target, self._snapshot.checker.backends()
        for contest in contests_of(target, flags):
            passed = self.passed(contest.class_name) if contest.by_name else []
            if stakes := passed and contest.stakes(self._record):
                yield from ((other, contest.decision) for other in passed if stakes & contest.stakes(other))
        if self._snapshot.target is not None:
            yield from ((other, "the numbers of registers") for other in self._passed_registers())
            yield from ((other, "which condition guards the other") for other in self._passed_guards(target))
            if ASSEMBLER in flags:
                yield from ((other, FIRST_INSTRUCTION) for other in self._passed_match_classes(target))

    def _others(self, class_name: str) -> list[Record]:
        if not self._record.derives(class_name):
            return []
        derived = self._snapshot.program.derived_with_extension(class_name)
        return [other for other in derived if other is not self._record]

    def _passed_registers(self) -> Iterator[Record]:
        for other in self._others("Register"):
            with suppress(Fault):
                register, key = Register(self._record), Register(other).enum_key()
                was_before = register.enum_key() < key
                register.name = self._new_name
                if was_before != (register.enum_key() < key):
                    yield other

    def _passed_guards(self, target: Target) -> Iterator[Record]:
        """A pattern's conditions are joined by `&&` in the order of their names, whatever that of its list.

        That changes nothing, unless the one that now comes first can only be tested where the other holds.
        """
        own = self._record
        moves_up = _by_numbers(self._new_name) < _by_numbers(own.name)
        risky = [other for other in self.passed("Predicate") if _may_fault(own if moves_up else other)]
        for record in target.program.derived("Instruction") + target.program.derived("Pattern") if risky else ():
            with suppress(Fault):
                listed = read_list(record, "Predicates")
                yield from (other for other in risky if own in listed and other in listed)

    def _passed_match_classes(self, target: Target) -> Iterator[Record]:
        """Yields those that stand in its place in a spelling with the same mnemonic and length."""
        passed = set(self.passed("AsmOperandClass"))
        alike: dict[Hashable, set[str | Record]] = {}
        for record in target.program.derived("Instruction") + target.program.derived("InstAlias") if passed else ():
            with suppress(Fault):
                for variant, tokens in spellings(target, record):
                    for position, token in enumerate(tokens):
                        alike.setdefault((variant, tokens[0], len(tokens), position), set()).add(token)
        for classes in alike.values():
            yield from sorted(passed.intersection(classes), key=Record.order) if self._record in classes else ()


def _may_fault(predicate: Record) -> bool:
    return not all(map(_STANDS_ALONE.fullmatch, strings_in(predicate, "CondString")))


def _by_numbers(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name)
