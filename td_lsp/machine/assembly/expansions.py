"""The one real instruction that a pseudo with a PseudoInstExpansion is lowered to."""

from typing import Final

from td_lsp.analysis.records.reading import read_dag
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.analysis.values.value import UNSET, Bits, Dag, as_int
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.machine.assembly.arguments import (
    Argument,
    Binding,
    arguments_of,
    instruction_in,
    misfit,
    sub_slots,
    unknown_name,
    wrong_count,
)
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import NamedOperand
from td_lsp.machine.rejection import Remembered
from td_lsp.machine.target import Target

_PSEUDO: Final = 'include "Kite.td"\nlet hasSideEffects = false, isCodeGenOnly = true in\n'
INVALID_EXPANSION: Final = Rule(
    "invalid-expansion",
    Severity.ERROR,
    "The result of a PseudoInstExpansion does not fit its instruction",
    "It is a real instruction with one argument for each operand, tied ones too. An argument is a register, a number, "
    "or `Class:$name`, with exactly the class of that operand and the name of one of the pseudo's.",
    faulty=_PSEUDO + 'def CLEAR : KiteInst<(outs GPR:$rd), (ins), "">, PseudoInstExpansion<(ADDrr FPR:$rd, X0, X0)>;',
    fixed=_PSEUDO + 'def CLEAR : KiteInst<(outs GPR:$rd), (ins), "">, PseudoInstExpansion<(ADDrr GPR:$rd, X0, X0)>;',
)
_FIELD: Final = "ResultInst"
_MISPLACED: Final = "this release loses count of the operands at one that has sub-operands"


class Expansion:
    """The `bindings` of `real`'s operands are complete only if there are no `problems`."""

    def __init__(self, pseudo: Instruction, real: Instruction, checks_sub_operands: bool) -> None:
        self.pseudo = pseudo
        self.real = real
        self.bindings: list[Binding] = []
        self.problems: list[Diagnostic] = []
        self._checks_sub_operands = checks_sub_operands
        self._prefix = f"In pseudo instruction '{pseudo.record.label}', "
        dag = read_dag(pseudo.record, _FIELD)
        operator = f"{self._prefix}result operator '{real.record.label}'"
        for flag in [flag for flag in ("isPseudo", "isCodeGenOnly") if real.flag(flag)][:1]:
            labels = (Label(real.record.span_of(flag), f"{flag} is set here"),)
            message = f"{operator} cannot be a pseudo instruction, but it has {flag} set"
            self.problems.append(Diagnostic(INVALID_EXPANSION, dag.origin.operator, message, labels))
        slots = [NamedOperand(operand) for operand in real.operands]
        if len(dag.operands) != len(slots):
            headline = f"{operator} has the wrong number of operands"
            self.problems.append(wrong_count(INVALID_EXPANSION, dag, real, slots, headline))
            return
        self._bind_all(dag, slots)
        if not checks_sub_operands and not self.problems:
            self._check_positions(dag, slots)

    def _bind_all(self, dag: Dag, slots: list[NamedOperand]) -> None:
        for argument, slot in zip(arguments_of(dag), slots, strict=True):
            value = argument.value
            if isinstance(value, Dag) and slot.is_whole:
                self._bind_parts(value, slot)
            elif argument.is_register or argument.is_zero_reg or self._is_number(argument):
                self.bindings.append(Binding(argument, slot))
            elif argument.record is not None:
                self._bind_variable(argument, argument.record, slot)
            else:
                self._refuse(argument.span, slot, f"{argument.describe()} is no operand, register or number")

    def _is_number(self, argument: Argument) -> bool:
        value = argument.value
        if self._checks_sub_operands and (value is UNSET or isinstance(value, Bits)):
            return True  # llvm-tblgen makes up a number for what is unset.
        return as_int(value) is not None and not isinstance(value, bool)

    def _bind_parts(self, dag: Dag, whole: NamedOperand) -> None:
        slots = sub_slots(whole.operand)
        if slots and len(slots) == len(dag.operands):
            self._bind_all(dag, slots)
        elif self._checks_sub_operands:
            label = whole.record.label
            wrong = f"this has the wrong number of operands for operand type '{label}', which has {len(slots)}"
            self._refuse(dag.origin.span, whole, wrong if slots else f"operand '{label}' does not have suboperands")

    def _bind_variable(self, argument: Argument, stated: Record, slot: NamedOperand) -> None:
        source = self.pseudo.operand_named(argument.name)
        if not is_same_record(stated, slot.record):
            reason = f"operand type '{stated.label}' does not match expansion operand type '{slot.record.label}'"
            self._refuse(argument.span, slot, reason)
        elif source is None:
            message = f"{self._prefix}output operand '{argument.name}' has no matching source operand"
            names = [operand.name for operand in self.pseudo.operands]
            self.problems.append(unknown_name(INVALID_EXPANSION, self.pseudo.record, argument, message, names))
        elif self._checks_sub_operands and source.width != (slot.operand.width if slot.is_whole else 1):
            reason = f"has a different number of sub operands than source operand '{source.record.label}'"
            self._refuse(argument.span, slot, f"output operand '{slot.record.label}' {reason}")
        self.bindings.append(Binding(argument, slot, stated))

    def _check_positions(self, dag: Dag, slots: list[NamedOperand]) -> None:
        """Older releases count a variable as one machine operand, however many it fills, and so misplace the rest."""
        fixed: set[int] = set()
        for position, argument in enumerate(_flattened(dag)):
            slot = slots[min(position, len(slots) - 1)]
            if argument.record is None or argument.is_register or argument.is_zero_reg:
                fixed.add(position)
            elif position >= len(slots) or not is_same_record(argument.record, slot.record):
                reason = f"operand type {argument.describe()} does not match expansion operand type "
                self._refuse(argument.span, slot, f"{reason}'{slot.record.label}': {_MISPLACED}")
                return
        for argument, slot in zip(arguments_of(dag), slots, strict=True):
            if slot.number not in fixed and self.pseudo.operand_named(argument.name) is None:
                self._refuse(argument.span, slot, f"this has no matching source operand: {_MISPLACED}")

    def _refuse(self, span: Span, slot: NamedOperand, reason: str) -> None:
        self.problems.append(misfit(INVALID_EXPANSION, span, slot, self._prefix + reason))


def _flattened(dag: Dag) -> list[Argument]:
    found: list[Argument] = []
    for argument in arguments_of(dag):
        value = argument.value
        found += _flattened(value) if isinstance(value, Dag) else [argument]
    return found


class Expansions:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._expansions: Remembered[Expansion] = Remembered(target.program, self._read, is_checked=False)

    def get(self, pseudo: Record) -> Expansion:
        """Takes one that `has_expansion`. If the result is no instruction, that fault is the caller's to report."""
        return self._expansions.get(pseudo)

    def _read(self, pseudo: Record) -> Expansion:
        target = self._target
        real = target.instruction(real_instruction(pseudo))
        return Expansion(target.instruction(pseudo), real, target.release.assembly.checks_expanded_sub_operands)


def has_expansion(record: Record) -> bool:
    return record.derives("PseudoInstExpansion") and record.derives("Instruction")


def real_instruction(pseudo: Record) -> Record:
    complaint = f"In pseudo instruction '{pseudo.label}', the result operator is wrong"
    return instruction_in(pseudo, _FIELD, INVALID_EXPANSION, complaint)
