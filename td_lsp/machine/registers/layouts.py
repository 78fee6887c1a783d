"""The index that each register inside another goes by.

A stated subregister has its stated index. One further down keeps the index that it has in its parent, if that is
free. If not, it is *displaced*, and goes by the composition of two indices: one that is known, or else a new one.
"""

from td_lsp.analysis.faults import Fault
from td_lsp.base.diagnostics import Label
from td_lsp.base.rules.target import INVALID_REGISTER
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.registers.subregister_indices import IndexTable
from td_lsp.machine.rejection import rejection

Subregisters = dict[int, Register]
"""By the number of the index."""


class Layout:
    """Registers that are built alike share one, so the tuples of a def are named once."""

    __slots__ = ("places", "stated_indices", "valid_at")

    def __init__(self, stated_indices: tuple[int, ...], places: dict[int, int]) -> None:
        self.stated_indices = stated_indices
        self.places = places
        """For each index, a place in `Anatomy.inside`."""
        self.valid_at = -1
        """It would come out the same while the table has had just this many lessons."""


class Anatomy:
    """`inside` is the stated subregisters, and then theirs in turn."""

    __slots__ = ("inside", "layout", "stated")

    def __init__(self, stated: tuple[Register, ...], inside: tuple[Register, ...], layout: Layout) -> None:
        self.stated = stated
        self.inside = inside
        self.layout = layout

    def by_index(self) -> Subregisters:
        inside = self.inside
        return {number: inside[place] for number, place in self.layout.places.items()}


class Naming:
    """Names all that is inside one register, and teaches the table the compositions that this takes."""

    def __init__(self, register: Register, table: IndexTable, anatomies: dict[Register, Anatomy]) -> None:
        self._register = register
        self._table = table
        self._anatomies = anatomies
        self._named: Subregisters = {}
        self._displaced: set[Register] = set()

    def run(self, numbers: tuple[int, ...], stated: tuple[Register, ...]) -> dict[Register, int]:
        for number, sub in zip(numbers, stated, strict=True):
            if number in self._named:
                name = self._table.indices[number].name
                message = f"SubRegIndex {name} appears twice in Register {self._register.name}"
                raise bad_register(self._register, message)
            self._named[number] = sub
        for sub in stated:
            for number, inner in self._anatomies[sub].by_index().items():
                if number in self._named:
                    self._displaced.add(inner)
                else:
                    self._named[number] = inner
        if self._displaced:
            routes = list(numbers)
            for outer in routes:
                routes += self._rename_below(outer, may_invent=False)
            # The innermost route is taken, since smaller registers can share an index that starts there.
            for outer in reversed(routes):
                self._rename_below(outer, may_invent=True)
        return self._one_name_each()

    def _rename_below(self, outer: int, may_invent: bool) -> list[int]:
        given: list[int] = []
        known = self._table.indices[outer].composites
        below = self._anatomies[self._named[outer]].by_index()
        for inner in sorted(below):
            if below[inner] in self._displaced and (may_invent or known.get(inner, outer) not in self._named):
                self._displaced.remove(below[inner])
                given.append(self._table.compose(outer, inner))
                self._named[given[-1]] = below[inner]
        return given

    def _one_name_each(self) -> dict[Register, int]:
        numbers: dict[Register, int] = {}
        for number, sub in self._named.items():
            first = numbers.setdefault(sub, number)
            if first != number:
                names = f"{self._table.indices[first].name} and {self._table.indices[number].name}"
                message = f"Sub-register can't have two names: {sub.name} is in {self._register.name} as {names}"
                raise bad_register(self._register, message)
        return numbers


def bad_register(register: Register, message: str, labels: tuple[Label, ...] = ()) -> Fault:
    return rejection(INVALID_REGISTER, register.record, register.record.span, message, labels)
