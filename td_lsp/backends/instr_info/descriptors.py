"""What goes into each instruction's MCInstrDesc, and the small tables beside them."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.program.memos import ByRecord, Groups
from td_lsp.analysis.records.reading import read_bit, read_bits, read_dag, read_int, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET
from td_lsp.backends.instr_info.pointer_operands import POINTER_OPERAND, is_pointer, pointer_fault
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.rules.target import INVALID_OPERAND_LIST
from td_lsp.checks.protocol import KITE, Check, Options
from td_lsp.machine.instructions.instruction import has_opcode, is_generic
from td_lsp.machine.rejection import problems_of, rejection
from td_lsp.machine.target import Target

_FLAGGED: Final = (
    KITE + 'class Flagged : KiteInst<(outs), (ins), "wait"> { bit isSlow; let TSFlags{0} = isSlow; }\n'
    "def WAIT : Flagged"
)
UNSET_TSFLAGS: Final = Rule(
    "unset-tsflags",
    Severity.ERROR,
    "A bit of an instruction's TSFlags is neither 0 nor 1",
    "Each field that a class copies into TSFlags needs a value in every instruction.",
    faulty=_FLAGGED + ";",
    fixed=_FLAGGED + " { let isSlow = true; }",
)
_BARE: Final = KITE + "def ABORT : Instruction { let OutOperandList = (outs); let InOperandList = (ins); "
NO_INSTRUCTION_NAMESPACE: Final = Rule(
    "no-instruction-namespace",
    Severity.ERROR,
    "The target has no instruction, or its first has no Namespace",
    "The enum of opcodes takes the Namespace of the first: pseudo instructions come first, and then names decide.",
    faulty=_BARE + "let isPseudo = true; }",
    fixed=_BARE + 'let isPseudo = true; let Namespace = "Kite"; }',
)
_RENAMING: Final = "AllowRegisterRenaming"
_SWITCHES: Final = ("UseNamedOperandTable", "UseLogicalOperandMappings")


class DescriptorsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction",)
    rules: ClassVar[tuple[Rule, ...]] = (UNSET_TSFLAGS, POINTER_OPERAND)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._operand_problems: ByRecord[list[Diagnostic]] = ByRecord(self.program, self._check_operand_def)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if is_generic(record) and has_opcode(record):
            return []  # LLVM's own are in order, and any other gets no opcode.
        found = problems_of(_check_fields, record) + problems_of(_check_flags, record)
        if self.target.instructions.problems(record):
            return found
        for operand in self.target.instruction(record).operands:
            if is_pointer(self.program, operand.record):
                found.append(pointer_fault(record, operand.record, operand.span))
            found += self._operand_problems.get(operand.record)
            for offset, sub in enumerate(operand.sub_operands):
                if is_pointer(self.program, sub):
                    span = read_dag(operand.record, "MIOperandInfo").origin.operands[offset]
                    found.append(pointer_fault(record, sub, span))
        return found

    def _check_operand_def(self, record: Record) -> list[Diagnostic]:
        return problems_of(_check_machine_operands, record)


class NamespaceCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Target")
    rules: ClassVar[tuple[Rule, ...]] = (NO_INSTRUCTION_NAMESPACE,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._has_namespace: Groups[bool] = Groups(self.program)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("Instruction") and has_opcode(record) and not is_generic(record):
            self._has_namespace.file(record, [record.get("Namespace") != ""])
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        groups = self._has_namespace
        if groups.size(False):
            first = min(groups.members(False) + groups.members(True), key=_opcode_order)
            if first.get("Namespace") == "":
                message = (
                    f"No instructions defined, says llvm-tblgen: '{first.label}' comes first, and has no Namespace"
                )
                yield [rejection(NO_INSTRUCTION_NAMESPACE, first, first.span, message).diagnostic]
        elif not groups.size(True) and not self.program.may_have_lost("Instruction"):
            target = self.target.records()[0]
            message = "No instructions defined: a target needs one of its own, with its Namespace set"
            yield [rejection(NO_INSTRUCTION_NAMESPACE, target, target.span, message).diagnostic]


class OtherTablesCheck(Check):
    """These records are written out whether or not an instruction uses them."""

    subjects: ClassVar[tuple[str, ...]] = ("Operand", "Target")

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("Operand") and not record.is_anonymous and self.target.release.target.names_sub_operands:
            read_dag(record, "MIOperandInfo")
        if record.derives("Target") and record.has(_RENAMING) and record.get(_RENAMING) is UNSET:
            read_int(record, _RENAMING)
        return []


def _opcode_order(record: Record) -> tuple[bool, str]:
    return record.get("isPseudo") is not True, record.name


def _check_fields(record: Record) -> None:
    read_int(record, "Size")
    if has_opcode(record):
        read_records(record, "Predicates")
        for name in _SWITCHES:
            if record.has(name):
                read_bit(record, name)


def _check_flags(record: Record) -> None:
    entries = read_bits(record, "TSFlags").entries
    for position, entry in enumerate(entries or ()):
        if not isinstance(entry, bool):
            reason = "is unset" if entry is UNSET else f"comes from {brief(entry)}, which is unset"
            message = f"Invalid TSFlags bit in {record.label}: bit {position} {reason}"
            field = brief(entry).partition("{")[0]
            labels = (Label(record.span_of(field), "give this a value"),) if record.has(field) else ()
            raise rejection(UNSET_TSFLAGS, record, record.span, message, labels)


def _check_machine_operands(record: Record) -> None:
    operands = [record]
    if record.derives("Operand") and not record.derives("RegisterOperand"):
        info = read_dag(record, "MIOperandInfo")
        for position, value in enumerate(info.operands):
            if not isinstance(value, Record):
                found = "a name alone" if value is UNSET else brief(value)
                message = (
                    f"A sub-operand of '{record.label}' is {found}, which crashes llvm-tblgen: "
                    "expected a register class or an Operand"
                )
                raise rejection(INVALID_OPERAND_LIST, record, info.origin.operands[position], message)
            operands.append(value)
    for operand in operands:
        if operand.derives("RegisterOperand"):
            read_record(operand, "RegClass")
