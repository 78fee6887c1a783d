"""Which register each subregister index leads to, from each register."""

from contextlib import suppress

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_REGISTER
from td_lsp.machine.registers.sets import Register, RegisterSets
from td_lsp.machine.registers.subregister_indices import IndexTable
from td_lsp.machine.rejection import rejection
from td_lsp.releases.target import TargetTraits

Subregisters = dict[int, Register]
"""By the number of the index."""


class SubregisterGraph:
    """`nested` works one register out alone. `complete` adds what only all registers together show."""

    def __init__(self, program: Program, sets: RegisterSets, traits: TargetTraits) -> None:
        self._traits = traits
        self._sets = sets
        self.table = IndexTable(program)
        for record in list(self.table.numbers):
            with suppress(Fault):  # Its own check reports it.
                self.table.read(record)
        self._maps: dict[Register, Subregisters] = {}
        self._stated_indices: dict[Record, list[int]] = {}
        self._artificial: dict[Register, bool] = {}

    def stated(self, register: Register) -> tuple[Register, ...]:
        return register.parts or tuple([self._sets.register(sub) for sub in read_records(register.record, "SubRegs")])

    def is_artificial(self, register: Register) -> bool:
        known = self._artificial.get(register)
        if known is None:
            known = self._artificial[register] = register.is_artificial()
        return known

    def nested(self, register: Register) -> Subregisters:
        """Returns the stated subregisters, and theirs in turn. A fault of one of those is that one's to report."""
        found = self._maps.get(register)
        if found is None:
            try:
                found = self._maps[register] = self.work_out(register)
            except Fault as fault:
                raise Fault(fault.diagnostic, reported=True) from None
        return found

    def work_out(self, register: Register) -> Subregisters:
        stated = self.stated(register)
        numbers = self._indices_of(register.record)
        if len(numbers) != len(stated):
            message = (
                f"SubRegs and SubRegIndices must have the same size, but '{register.name()}' has "
                f"{len(stated)} subregisters and {len(numbers)} indices"
            )
            raise _bad_register(register, message)
        found: Subregisters = {}
        for number, sub in zip(numbers, stated, strict=True):
            if number in found:
                name = self.table.indices[number].name
                raise _bad_register(register, f"SubRegIndex {name} appears twice in Register {register.name()}")
            found[number] = sub
            if not self.is_artificial(sub):
                self.table.indices[number].is_artificial = False
        orphans: set[Register] = set()
        for sub in stated:
            if sub is register:
                raise _bad_register(register, f"Register {register.name()} has itself as a sub-register")
            for number, inner in self.nested(sub).items():
                if number in found:
                    orphans.add(inner)
                else:
                    found[number] = inner
        if orphans:
            self._adopt(orphans, list(numbers), found)
        self._note_parts(numbers, stated, self._invert(register, found))
        return found

    def complete(self, registers: list[Register]) -> None:
        """Adds each register that is made of consecutive subregisters of another, such as D1_D2 within Q0_Q1."""
        starting_at: dict[Register, list[tuple[Register, tuple[Register, ...]]]] = {}
        for register in registers:
            self.nested(register)
            stated = self.stated(register)
            if len(stated) > 1 and register.is_covered():
                starting_at.setdefault(stated[0], []).append((register, stated))
        self.table.settle_parts()
        joins: dict[tuple[int, ...], int] = {}
        composed: set[tuple[int, Record, int]] = set()
        for register in registers:
            if register.is_covered():
                self._add_spans(register, starting_at, joins, composed)
        for register in registers:
            if not self.is_artificial(register):
                for number, sub in self._maps[register].items():
                    index = self.table.indices[number]
                    if index.is_artificial and not self.is_artificial(sub):
                        index.is_artificial = False

    def _indices_of(self, record: Record) -> list[int]:
        numbers = self._stated_indices.get(record)
        if numbers is None:
            numbers = [self.table.number(index) for index in read_records(record, "SubRegIndices")]
            self._stated_indices[record] = numbers
        return numbers

    def _adopt(self, orphans: set[Register], paths: list[int], found: Subregisters) -> None:
        """Names the inner registers whose own index is taken: by a known composition, or else by a new one."""
        for outer in paths:
            inner_map = self.nested(found[outer])
            composites = self.table.indices[outer].composites
            for inner in sorted(composites):
                sub = inner_map.get(inner)
                if sub is not None and sub in orphans and composites[inner] not in found:
                    orphans.remove(sub)
                    found[composites[inner]] = sub
                    paths.append(composites[inner])
        while paths and orphans:
            outer = paths.pop()
            inner_map = self.nested(found[outer])
            for inner in sorted(inner_map):
                if inner_map[inner] in orphans:
                    orphans.remove(inner_map[inner])
                    found[self.table.compose(outer, inner)] = inner_map[inner]

    def _invert(self, register: Register, found: Subregisters) -> dict[Register, int]:
        numbers: dict[Register, int] = {}
        for number, sub in found.items():
            first = numbers.setdefault(sub, number)
            if first != number:
                names = f"{self.table.indices[first].name} and {self.table.indices[number].name}"
                message = f"Sub-register can't have two names: {sub.name()} is in {register.name()} as {names}"
                raise _bad_register(register, message)
        return numbers

    def _note_parts(self, numbers: list[int], stated: tuple[Register, ...], number_of: dict[Register, int]) -> None:
        """An index that leads to a register made of parts is the name for those parts together."""
        for number, sub in zip(numbers, stated, strict=True):
            index = self.table.indices[number]
            if index.parts or not self._maps[sub] or not sub.is_covered() or self.is_artificial(sub):
                continue
            inner = self.stated(sub)
            real = [
                part
                for part, inner_number in zip(inner, self._indices_of(sub.record), strict=True)
                if not self.table.indices[inner_number].is_artificial
            ]
            if len(inner) > 1 and (len(real) == len(inner) or self._traits.ignores_artificial_indices):
                index.parts = tuple([number_of[part] for part in real if part in number_of])

    def _add_spans(
        self,
        register: Register,
        starting_at: dict[Register, list[tuple[Register, tuple[Register, ...]]]],
        joins: dict[tuple[int, ...], int],
        composed: set[tuple[int, Record, int]],
    ) -> None:
        found = self._maps[register]
        number_of = {sub: number for number, sub in found.items()}
        queue = [found[number] for number in sorted(found)]
        known = len(queue)
        for first in queue:
            for span, parts in starting_at.get(first, ()):
                if parts[-1] not in number_of or span in number_of or span is register:
                    continue
                numbers = tuple([number_of.get(part, 0) for part in parts])
                if 0 in numbers:
                    continue
                joined = joins.get(numbers)
                if joined is None:
                    joined = joins[numbers] = self.table.join(numbers)
                if joined not in found:
                    found[joined] = span
                    number_of[span] = joined
                    queue.append(span)
        for span in queue[known:]:
            inner_map = self._maps[span]
            joined = number_of[span]
            # Spans of one def under one index compose alike. Without this, large tuples take minutes.
            likeness = (joined, span.record, len(inner_map))
            if likeness not in composed:
                composed.add(likeness)
                composites = self.table.indices[joined].composites
                for inner, sub in inner_map.items():
                    if sub in number_of:
                        composites.setdefault(inner, number_of[sub])


def _bad_register(register: Register, message: str) -> Fault:
    return rejection(INVALID_REGISTER, register.record, register.record.span, message)
