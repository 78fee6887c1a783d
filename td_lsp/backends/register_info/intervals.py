"""With `RegistersAreIntervals`, the units of each register must be numbered in one run. llvm-tblgen tries one pass."""

from collections.abc import Iterator
from typing import ClassVar

from td_lsp.analysis.records.reading import read_bit, read_records
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_REGISTER
from td_lsp.checks.protocol import Check
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.registers.subregisters import GRAPH_CLASSES, SubregisterGraph
from td_lsp.machine.rejection import rejection


class IntervalsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = (*GRAPH_CLASSES, "Target")

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        target = self.target.records()[0]
        if not target.has("RegistersAreIntervals") or not read_bit(target, "RegistersAreIntervals"):
            return
        graph = self.target.subregisters()
        while graph.step():
            yield []
        broken = _first_broken(graph.registers(), _Units(graph).of) if graph.is_sound() else None
        if broken is not None:
            message = (
                f"cannot enforce regunit intervals for register {broken.name}: llvm-tblgen finds no order of the "
                "smallest registers in which those of each larger one are neighbours"
            )
            labels = (Label(target.span_of("RegistersAreIntervals"), "asked for here"),)
            yield [rejection(INVALID_REGISTER, broken.record, broken.record.span, message, labels).diagnostic]


class _Units:
    """Numbers a unit for each register without subregisters and for each pair of aliases, innermost first."""

    def __init__(self, graph: SubregisterGraph) -> None:
        self.of: dict[Register, set[int]] = {register: set() for register in graph.registers()}
        self._graph = graph
        self._count = 0
        self._begun: set[Register] = set()
        self._aliases: dict[Register, list[Register]] = {register: [] for register in self.of}
        for register in self.of:
            for record in [] if register.sub_registers else read_records(register.record, "Aliases"):
                self._aliases[register].append(graph.sets.register(record))
                self._aliases[graph.sets.register(record)].append(register)
        for register in self.of:
            self._number(register)

    def _number(self, register: Register) -> set[int]:
        units = self.of[register]
        if register not in self._begun:
            self._begun.add(register)
            stated = self._graph.anatomy(register).stated
            for sub in stated:
                units |= self._number(sub)
            if not stated:
                self._add_unit([register])
            for alias in self._aliases[register]:
                if alias not in self._begun:
                    self._add_unit([register, alias])
        return units

    def _add_unit(self, holders: list[Register]) -> None:
        for holder in holders:
            self.of[holder].add(self._count)
        self._count += 1


def _first_broken(registers: list[Register], units: dict[Register, set[int]]) -> Register | None:
    """Each register in turn pulls its units up behind its first. A place that was filled so is never filled again."""
    moved: dict[int, int] = {}
    filled: set[int] = set()

    def places_of(register: Register) -> list[int]:
        return sorted({moved.get(unit, unit) for unit in units[register]})

    for register in registers:
        places = places_of(register)
        for wanted, place in enumerate(places, places[0]):
            if place != wanted:
                if wanted in filled:
                    return register
                moved[wanted], moved[place] = place, wanted
                filled.add(wanted)
    for register in registers:
        places = places_of(register)
        if places[-1] - places[0] >= len(places):
            return register
    return None
