"""Subregisters that no def states: D1_D2 lies within Q0_Q1, since D1 and D2 do."""

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.machine.registers.layouts import Layout, Subregisters, bad_register
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.registers.subregisters import SubregisterGraph


class CompleteGraph:
    """Adds the secondary subregisters of each register that is asked about.

    Their indices are made up in a table of its own. Those have LLVM's numbers only if `fill` comes first.
    """

    def __init__(self, graph: SubregisterGraph) -> None:
        self._graph = graph
        self._order = {register: position for position, register in enumerate(graph.registers())}
        self.table = graph.table.copy()
        self._found: dict[Register, Subregisters] = {}
        self._joins: dict[tuple[int, ...], int] = {}
        self._composed: set[tuple[int, object, Layout, int]] = set()
        self._starting_at: dict[Register, list[tuple[Register, tuple[Register, ...]]]] = {}
        for register in self._order:
            stated = self._covering(register)
            if len(stated) > 1:
                self._starting_at.setdefault(stated[0], []).append((register, stated))

    def fill(self) -> None:
        """Takes seconds on a target with tens of thousands of tuples."""
        for register in self._order:
            found = self.subregisters(register)
            if not register.is_artificial:
                for number, sub in found.items():
                    if not sub.is_artificial:
                        self.table.learn_real(number)

    def subregisters(self, register: Register) -> Subregisters:
        found = self._found.get(register)
        if found is None:
            found = self._found[register] = self._graph.anatomy(register).by_index()
            if register.is_covered:
                self._add_secondary(register, found)
        return found

    def nameless(self, register: Register) -> list[Diagnostic]:
        """Finds a register that got no index here, although a secondary subregister has one for it."""
        held = set(self.subregisters(register).values())
        left_out = [
            candidate
            for first in self.subregisters(register).values()
            for candidate, stated in self._starting_at.get(first, ())
            if stated[-1] in held and candidate not in held and candidate is not register and held.issuperset(stated)
        ]
        for missed in left_out:
            stated_inside = self._graph.anatomy(register).inside
            for holder in self.subregisters(register).values():
                if holder not in stated_inside and missed in self._known_before(holder, register):
                    message = (
                        f"No SubRegIndex for {missed.name} in {register.name}: it lies within {holder.name}, "
                        "but the index for its place is taken by another register"
                    )
                    labels = (Label(missed.record.span, f"{missed.name} is defined here"),)
                    return [bad_register(register, message, labels).diagnostic]
        return []

    def twins(self) -> list[Diagnostic]:
        """Two registers that are made up of the same others each lie within the other, and so within themselves."""
        alike: dict[int, list[Register]] = {}
        found: dict[Record, Diagnostic] = {}
        extents: dict[Register, int] = {}
        for register in self._order:
            if len(self._covering(register)) < 2:
                continue
            others = alike.setdefault(self._extent(register, extents), [])
            problem = next((each for other in others for each in self._twin_problems(other, register)), None)
            others.append(register)
            if problem is not None:
                found.setdefault(problem[0].record, problem[1])
        return list(found.values())

    def _twin_problems(self, first: Register, second: Register) -> list[tuple[Register, Diagnostic]]:
        """Where only one lies within the other, they do harm once a larger register has one index for the two."""
        outer = [each for each, other in ((first, second), (second, first)) if self._holds(each, other)]
        earlier, later = sorted([first, second], key=lambda each: each.record.order())
        if len(outer) == 2:
            message = f"No SubRegIndex for {later.name} in itself: {earlier.name} has the same subregisters"
        else:
            holders = [each for held in outer for each in self._order if held in self._covering(each)]
            holder = next((each for each in holders if self._holds(each, first) != self._holds(each, second)), None)
            if holder is None:
                return []
            message = f"llvm-tblgen crashes on {holder.name}: {later.name} and {earlier.name} fill the same part of it"
        labels = (Label(earlier.record.span, f"{earlier.name} is defined here"),)
        return [(later, bad_register(later, message, labels).diagnostic)]

    def _covering(self, register: Register) -> tuple[Register, ...]:
        return self._graph.anatomy(register).stated if register.is_covered else ()

    def _extent(self, register: Register, known: dict[Register, int]) -> int:
        """Returns a bit for each of the smallest registers that cover it, however it groups them."""
        pending = [register]
        while pending:
            parts = self._covering(pending[-1])
            unknown = [part for part in parts if part not in known]
            if unknown:
                pending += unknown
                continue
            extent = 0 if parts else 1 << self._order[pending[-1]]
            for part in parts:
                extent |= known[part]
            known[pending.pop()] = extent
        return known[register]

    def _holds(self, register: Register, sub: Register) -> bool:
        return sub in self.subregisters(register).values()

    def _known_before(self, holder: Register, register: Register) -> list[Register]:
        if self._order[holder] < self._order[register]:
            return list(self.subregisters(holder).values())
        return list(self._graph.anatomy(holder).inside)

    def _add_secondary(self, register: Register, found: Subregisters) -> None:
        number_of = {sub: number for number, sub in found.items()}
        held = [found[number] for number in sorted(found)]
        stated_count = len(held)
        for first in held:
            for candidate, stated in self._starting_at.get(first, ()):
                if stated[-1] not in number_of or candidate in number_of or candidate is register:
                    continue
                joined = self._join(tuple([number_of.get(sub, 0) for sub in stated]))
                if joined and joined not in found:
                    found[joined] = candidate
                    number_of[candidate] = joined
                    held.append(candidate)
        for secondary in held[stated_count:]:
            self._learn_compositions(secondary, number_of)

    def _join(self, numbers: tuple[int, ...]) -> int:
        joined = self._joins.get(numbers)
        if joined is None:
            joined = self._joins[numbers] = 0 if 0 in numbers else self.table.join(numbers)
        return joined

    def _learn_compositions(self, secondary: Register, number_of: dict[Register, int]) -> None:
        anatomy = self._graph.anatomy(secondary)
        below = self._found.get(secondary)
        # Tuples of one def under one index compose alike. Without this, large tuples take minutes.
        likeness = (number_of[secondary], secondary.record, anatomy.layout, len(below or ()))
        if likeness not in self._composed:
            self._composed.add(likeness)
            composites = self.table.indices[number_of[secondary]].composites
            for inner, sub in (below or anatomy.by_index()).items():
                if sub in number_of:
                    composites.setdefault(inner, number_of[sub])
