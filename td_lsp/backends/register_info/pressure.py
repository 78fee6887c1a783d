"""Register pressure is counted in units: one for each register without subregisters, and one for each alias.

llvm-tblgen gives all registers of overlapping allocatable classes one weight, by adding to the units of lighter ones.
"""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.registers.class_families import unite_overlapping
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.registers.subregisters import GRAPH_CLASSES, SubregisterGraph
from td_lsp.machine.rejection import rejection

_ACCUMULATOR: Final = (
    KITE + 'def ACCL : KiteReg<"accl", 0> { let isArtificial = true; }\n'
    'def ACC : KiteReg<"acc", 0> { let SubRegs = [ACCL]; let SubRegIndices = [sub_lo]; }\n'
    'def Accumulator : RegisterClass<"Kite", [i32], 32, (add ACC)>'
)
_WIDE: Final = (
    KITE + 'def X1H : KiteReg<"x1h", 1>;\n'
    'def W1 : KiteReg<"w1", 1> { let SubRegs = [X1, X1H]; let SubRegIndices = [sub_lo, sub_hi]; }\n'
    'def Any : RegisterClass<"Kite", [i32], 32, (add X1, W1)>'
)
NO_PRESSURE_SET: Final = Rule(
    "no-pressure-set",
    Severity.ERROR,
    "The register allocator would have no registers to count",
    "A target needs an allocatable class, and each allocatable class needs a register unit that is not artificial.",
    faulty=_ACCUMULATOR + ";",
    fixed=_ACCUMULATOR + " { let isAllocatable = false; }",
)
UNBALANCED_REGISTERS: Final = Rule(
    "unbalanced-registers",
    Severity.ERROR,
    "Registers that are allocated together can't be given one weight, so llvm-tblgen never ends",
    "All registers of allocatable classes that overlap must weigh the same. A register outweighs its subregister, and "
    "an artificial one weighs nothing.",
    faulty=_WIDE + ";",
    fixed=_WIDE + " { let isAllocatable = false; }",
)
_ADVICE: Final = ("Take it out of the class, or set isAllocatable = false.",)


class PressureCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = GRAPH_CLASSES
    rules: ClassVar[tuple[Rule, ...]] = (NO_PRESSURE_SET, UNBALANCED_REGISTERS)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        graph = self.target.subregisters()
        while graph.step():
            yield []
        classes = self.program.derived("RegisterClass")
        if not classes or not graph.is_sound() or self.program.may_have_lost("RegisterClass"):
            return
        held: dict[Record, list[Register]] = {}
        for record in classes:
            if record.get("isAllocatable") is not False:
                held[record] = graph.sets.members.get(record)
                if self.target.release.target.weighs_real_registers_only:
                    held[record] = [register for register in held[record] if not register.is_artificial]
        units = _Units(graph)
        yield []
        weightless: set[Register] = set()
        for group in unite_overlapping(list(held.values())):
            if any(units.count(register) for register in group):
                yield _unbalanced(group, held, units)
            else:
                weightless |= group
        yield _without_units(classes, held, weightless)


class _Units:
    def __init__(self, graph: SubregisterGraph) -> None:
        self.graph = graph
        self.aliased: set[Register] = set()
        self._own: dict[Register, int] = {}
        for register in graph.registers():
            self._own[register] = int(not register.is_artificial and not graph.anatomy(register).stated)
        for register in graph.registers():
            has_aliases = not register.sub_registers and register.record.has("Aliases")
            for record in _aliases(register.record) if has_aliases else []:
                pair = (register, graph.sets.register(record))
                self.aliased.update(pair)
                for end in pair if not pair[0].is_artificial and not pair[1].is_artificial else ():
                    self._own[end] = self._own.get(end, 0) + 1

    def count(self, register: Register) -> int:
        """Counts those that are not artificial."""
        return sum([self._own.get(each, 0) for each in (register, *self.graph.anatomy(register).inside)])


def _aliases(record: Record) -> list[Record]:
    try:
        return [alias for alias in read_records(record, "Aliases") if alias is not record]
    except Fault:
        return []  # The register's own check reports it.


def _unbalanced(group: set[Register], held: dict[Record, list[Register]], units: _Units) -> list[Diagnostic]:
    graph = units.graph
    for register in [each for each in graph.registers() if each in group]:
        inside = graph.anatomy(register).inside
        if not inside and register.is_artificial and register not in units.aliased:
            reason = f"{register.name} is artificial and weighs nothing, but is allocated with real registers"
            return [_hang(reason, (register,), held)]
        if not group.isdisjoint(inside):
            # With two such subregisters the weights double until they overflow, and then llvm-tblgen does end.
            within = [sub for sub in inside if sub in group]
            nested = {inner for sub in within for inner in graph.anatomy(sub).inside}
            outermost = [sub for sub in within if sub not in nested]
            if len(outermost) == 1 and units.count(register) > units.count(outermost[0]):
                reason = f"{register.name} is allocated with its own subregister {outermost[0].name}"
                return [_hang(reason, (register, outermost[0]), held)]
    return []


def _hang(reason: str, registers: tuple[Register, ...], held: dict[Record, list[Register]]) -> Diagnostic:
    """Blames the last class that has all the registers, or else the last that has one."""
    record = max(held, key=lambda each: (sum([register in held[each] for register in registers]), each.order()))
    message = f"llvm-tblgen never ends while it balances the weights of '{record.label}': {reason}"
    labels = tuple([Label(register.record.span, f"{register.name} is defined here") for register in registers])
    return rejection(UNBALANCED_REGISTERS, record, record.span, message, labels, _ADVICE).diagnostic


def _without_units(
    classes: list[Record], held: dict[Record, list[Register]], weightless: set[Register]
) -> list[Diagnostic]:
    counted = [
        record
        for record, members in held.items()
        if not all(register.is_artificial for register in members)
        and (not record.has("GeneratePressureSet") or record.get("GeneratePressureSet") is not False)
    ]
    if not counted:
        message = (
            "RegUnitSets cannot be empty: some class with a register that is not artificial "
            "must leave isAllocatable and GeneratePressureSet true"
        )
        return [rejection(NO_PRESSURE_SET, classes[-1], classes[-1].span, message).diagnostic]
    empty = [record for record in counted if weightless.issuperset(held[record])]
    found: list[Diagnostic] = []
    # The crash comes when the empty set is compared with another.
    for record in empty if len(empty) < len(counted) else []:
        message = (
            f"Every register unit of '{record.label}' is artificial, and its empty pressure set crashes llvm-tblgen"
        )
        notes = ("Give a register a subregister that is not artificial, or set isAllocatable = false.",)
        found.append(rejection(NO_PRESSURE_SET, record, record.span, message, notes=notes).diagnostic)
    return found
