"""The target as instruction selection sees it, worked out on demand and remembered for each record."""

import os
from collections.abc import Callable
from typing import Final, TypeVar, cast

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_bit, read_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.machine.completeness import missing_target
from td_lsp.machine.headers import declares
from td_lsp.machine.hw_modes import DEFAULT_MODE, HwMode, HwModes
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import OperandClass
from td_lsp.machine.instructions.ties import OperandConstraints, read_constraints
from td_lsp.machine.operators.intrinsic_table import IntrinsicTable
from td_lsp.machine.operators.intrinsics import Intrinsic
from td_lsp.machine.operators.nodes import ComplexPattern, SDNode, Transform
from td_lsp.machine.registers.bank import RegisterBank
from td_lsp.machine.registers.subregisters import SubregisterGraph
from td_lsp.machine.rejection import Remembered
from td_lsp.machine.value_types import (
    TypeByMode,
    TypeChoices,
    ValueType,
    ValueTypes,
    is_simple,
    merge,
)
from td_lsp.releases.profile import Release

Model = TypeVar("Model")
_PARTS: Final = ("Register", "RegisterClass", "Instruction", "Pattern")


class Target:
    """Asking about a faulty record raises a `Fault`, which is marked as reported if its own check reports it."""

    def __init__(self, program: Program, release: Release) -> None:
        self.program = program
        self.release = release
        self._traits = release.target
        self._models: dict[object, object] = {}
        self._types: Once[ValueTypes] = Once(program, lambda: ValueTypes(program))
        self._modes: Once[HwModes] = Once(program, lambda: HwModes(program, release.target))
        self._graph: Once[SubregisterGraph] = Once(program, lambda: SubregisterGraph(program, release.target))
        self._bank: Once[RegisterBank] = Once(program, self._read_bank)
        self._intrinsic_table: Once[IntrinsicTable] = Once(program, lambda: IntrinsicTable(program, release.target))
        self._types_by_mode: Remembered[TypeByMode] = Remembered(program, self._read_type, is_checked=False)
        self.nodes: Remembered[SDNode] = Remembered(program, self._read_node)
        self.complex_patterns: Remembered[ComplexPattern] = Remembered(program, self._read_complex_pattern)
        self.transforms: Remembered[Transform] = Remembered(program, Transform)
        self.signatures: Remembered[Intrinsic] = Remembered(program, self._read_intrinsic)
        self._operand_classes: Remembered[OperandClass] = Remembered(program, OperandClass, is_checked=False)
        self.instructions: Remembered[Instruction] = Remembered(program, self._read_instruction)
        self.operand_constraints: Remembered[OperandConstraints] = Remembered(program, self._read_constraints)

    def model(self, kind: "Callable[[Target], Model]") -> Model:
        """Returns the root's one object of a class that models more of the target. It lasts through all edits, and so
        keeps what it works out in memos."""
        if kind not in self._models:
            dependencies = self.program.dependencies
            outer, dependencies.working = dependencies.working, None
            try:
                self._models[kind] = kind(self)
            finally:
                dependencies.working = outer
        return cast(Model, self._models[kind])

    def exists(self) -> bool:
        """Tells a target from other uses of TableGen, which may have a class Target of their own."""
        return bool(self._records())

    def is_begun(self) -> bool:
        """Whether there is a target, or a part of one beyond what LLVM's headers define. Its def often comes last."""
        if self.exists():
            return True
        base = self.program.find_class("InstrInfo")
        if base is None or self.program.find_class("Target") is None:
            return False
        headers = os.path.dirname(base.span.anchor.source.path)
        parts = [record for name in _PARTS for record in self.program.derived(name)]
        return any(not record.unit.span().anchor.source.path.startswith(headers + os.sep) for record in parts)

    def name(self) -> str:
        return self.records()[0].name

    def span(self) -> Span:
        """Returns the place for a fault of the target as a whole."""
        targets = self._records()
        return targets[0].span if targets else self.program.units[-1].span()

    def guesses_properties(self) -> bool:
        try:
            return guesses_properties(self.records()[0])
        except Fault:
            return True  # The target's own check reports it.

    def types(self) -> ValueTypes:
        return self._types.get()

    def type_by_mode(self, record: Record) -> TypeByMode:
        return self._types_by_mode.get(record)

    def hw_modes(self) -> HwModes:
        return self._modes.get()

    def modes(self) -> list[HwMode]:
        return self._modes.get().all()

    def subregisters(self) -> SubregisterGraph:
        """Unlike the bank, it outlasts edits to types and modes."""
        return self._graph.get()

    def bank(self) -> RegisterBank:
        return self._bank.get()

    def legal_types(self) -> TypeChoices:
        return self.bank().legal_types()

    def class_types(self, record: Record) -> TypeChoices:
        return self.bank().class_types(record)

    def classes_by_mode(self, record: Record) -> dict[int, Record]:
        return self._modes.get().selections.get(record)

    def register_types(self, record: Record) -> TypeChoices:
        return merge(self.bank().register_types(record))

    def first_register_type(self, record: Record) -> ValueType:
        """Returns the type of a register that a pattern sets, on which all its classes and modes should agree."""
        return next(iter(self.bank().first_type(record).values()), self.types().other)

    def register_number(self, record: Record) -> int:
        return self.bank().register_number(record)

    def class_number(self, record: Record) -> int:
        """Infers all missing classes first, which takes seconds on the largest targets."""
        return self.bank().class_number(record)

    def class_id_name(self, record: Record) -> str:
        return qualified_name(record) + "RegClassID"

    def index_number(self, record: Record) -> int:
        return self.subregisters().table.number(record)

    def node(self, record: Record) -> SDNode:
        return self.nodes.get(record)

    def complex_pattern(self, record: Record) -> ComplexPattern:
        return self.complex_patterns.get(record)

    def transform(self, record: Record) -> Transform:
        return self.transforms.get(record)

    def condition(self, predicate: Record) -> str:
        return read_string(predicate, "CondString")

    def intrinsic(self, record: Record) -> Intrinsic:
        return self.signatures.get(record)

    def intrinsic_table(self) -> IntrinsicTable:
        return self._intrinsic_table.get()

    def intrinsics(self) -> list[Record]:
        """Returns them in the order of their IDs, which start at 1."""
        return self._intrinsic_table.get().records

    def intrinsic_number(self, record: Record) -> int:
        return self._intrinsic_table.get().numbers[record]

    def instruction(self, record: Record) -> Instruction:
        return self.instructions.get(record)

    def constraints(self, record: Record) -> OperandConstraints:
        """Returns an instruction's ties and early clobbers."""
        return self.operand_constraints.get(record)

    def implicit_type(self, instruction: Instruction) -> ValueType | None:
        """Returns the type of the first implicit def, if all classes of that register agree on one."""
        registers = instruction.implicit_defs()
        types = self.bank().register_types(registers[0]) if registers else []
        if len(types) != 1 or not is_simple(types[0]):
            return None
        only = types[0][DEFAULT_MODE]
        return None if only is self.types().other else only

    def records(self) -> list[Record]:
        """Never returns none: until there is one, whatever asks is paused."""
        records = self._records()
        if not records:
            raise Fault(missing_target(self.span(), []), reported=True)
        return records

    def _records(self) -> list[Record]:
        return [record for record in self.program.derived("Target") if record.has("InstructionSet")]

    def _read_bank(self) -> RegisterBank:
        self.program.watch(["ValueType"])
        return RegisterBank(self.program, self._traits, self.subregisters(), self._modes.get(), self.type_by_mode)

    def _read_type(self, record: Record) -> TypeByMode:
        table = self.types()
        if not record.derives("HwModeSelect"):
            return {DEFAULT_MODE: table.of(record)}
        return {mode: table.of(chosen) for mode, chosen in self._modes.get().selections.get(record).items()}

    def _read_node(self, record: Record) -> SDNode:
        return SDNode(record, self.types(), self.type_by_mode)

    def _read_complex_pattern(self, record: Record) -> ComplexPattern:
        return ComplexPattern(record, not declares(self.program, "ComplexPattern", "WantsRoot"))

    def _read_intrinsic(self, record: Record) -> Intrinsic:
        return Intrinsic(record, self.types(), self._traits)

    def _read_instruction(self, record: Record) -> Instruction:
        return Instruction(record, self._operand_classes)

    def _read_constraints(self, record: Record) -> OperandConstraints:
        can_disable = record.has("DisableEncoding") and declares(self.program, "Instruction", "DisableEncoding")
        return read_constraints(self.instruction(record), can_disable)


def guesses_properties(target: Record) -> bool:
    return read_bit(read_record(target, "InstructionSet"), "guessInstructionProperties")


def qualified_name(record: Record) -> str:
    namespace = read_string(record, "Namespace") if record.has("Namespace") else ""
    return f"{namespace}::{record.name}" if namespace else record.name
