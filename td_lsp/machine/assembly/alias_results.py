"""Binds the arguments of an InstAlias's result to the operands of its instruction."""

from typing import Final

from td_lsp.analysis.records.reading import read_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.analysis.values.value import Bits, Dag, as_int
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.machine.assembly.arguments import Argument, Binding, arguments_of, misfit, sub_slots, wrong_count
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import NamedOperand, Operand
from td_lsp.machine.registers.relations import class_of, holds, is_subclass
from td_lsp.machine.target import Target

INVALID_ALIAS_RESULT: Final = Rule(
    "invalid-alias-result",
    Severity.ERROR,
    "The result of an InstAlias does not fit its instruction",
    "It has one argument for each operand, but none for an input that is tied to a result of the same class. An "
    "argument is `Class:$name`, with the operand's class or a subclass, or else a register of that class or a number, "
    "without a name. From LLVM 22 on, sub-operands are written `(mem GPR:$base, 0)`; before, they follow one another.",
    faulty='include "Kite.td"\ndef : InstAlias<"twice $rd, $rs", (ADDrr GPR:$rd, GPR:$rs, F0)>;',
    fixed='include "Kite.td"\ndef : InstAlias<"twice $rd, $rs", (ADDrr GPR:$rd, GPR:$rs, GPR:$rs)>;',
)
_TOO_FEW: Final = "There are not enough arguments for instruction"
_TOO_MANY: Final = "There are too many operands for instruction"


def is_parsed_in_parts(operand: Operand) -> bool:
    """An operand with sub-operands and no match class of its own is parsed as one operand for each."""
    return operand.width > 1 and read_string(read_record(operand.record, "ParserMatchClass"), "Name") == "Imm"


class Result:
    def __init__(self, target: Target) -> None:
        self._target = target
        self.bindings: list[Binding] = []
        self.problems: list[Diagnostic] = []

    def bind(self, dag: Dag, instruction: Instruction, operands: list[Operand]) -> None:
        raise NotImplementedError

    def _refuse(self, span: Span, slot: NamedOperand, message: str) -> None:
        self.problems.append(misfit(INVALID_ALIAS_RESULT, span, slot, message))

    def _refuse_count(self, dag: Dag, instruction: Instruction, slots: list[NamedOperand]) -> None:
        headline = _TOO_FEW if len(dag.operands) < len(slots) else _TOO_MANY
        self.problems.append(wrong_count(INVALID_ALIAS_RESULT, dag, instruction, slots, headline))

    def _bind_variable(self, argument: Argument, slot: NamedOperand) -> None:
        if not argument.name:
            self._refuse(argument.span, slot, f"The argument {argument.describe()} must have a name: add `:$name`")
        self.bindings.append(Binding(argument, slot, argument.record))

    def _bind_fixed(self, argument: Argument, slot: NamedOperand) -> None:
        if argument.name:
            self._refuse(argument.name_span, slot, f"The fixed argument {argument.describe()} must not have a name")
        self.bindings.append(Binding(argument, slot))

    def _bind_register(self, argument: Argument, register: Record, slot: NamedOperand, wanted: Record) -> None:
        if wanted.derives("RegisterClass") and holds(self._target, wanted, register):
            self._bind_fixed(argument, slot)
            return
        message = f"The register argument {register.label} is not a member of operand register class {wanted.label}"
        reason = "" if wanted.derives("RegisterClass") else ", which is not a known RegisterClass but varies by HwMode"
        self._refuse(argument.span, slot, message + reason)

    def _is_subclass(self, given: Record, wanted: Record) -> bool:
        return wanted.derives("RegisterClass") and is_subclass(self._target, given, wanted)


class NestedResult(Result):
    """Each operand has one argument. That for sub-operands is a dag."""

    def bind(self, dag: Dag, instruction: Instruction, operands: list[Operand]) -> None:
        slots = [NamedOperand(operand) for operand in operands]
        if len(dag.operands) != len(slots):
            self._refuse_count(dag, instruction, slots)
            return
        for argument, slot in zip(arguments_of(dag), slots, strict=True):
            value = argument.value
            if not slot.operand.sub_operands:
                self._bind_simple(argument, slot)
            elif isinstance(value, Dag):
                self._bind_parts(value, slot)
            elif argument.record is not None and argument.record.derives("Operand"):
                self._bind_variable(argument, slot)
            else:
                message = (
                    f"The argument must be a subclass of Operand, or ({slot.record.label} ...) with one argument for "
                    f"each sub-operand, not {argument.describe()}"
                )
                self._refuse(argument.span, slot, message)

    def _bind_parts(self, dag: Dag, whole: NamedOperand) -> None:
        slots = sub_slots(whole.operand)
        operator = dag.operator
        if not isinstance(operator, Record) or not is_same_record(operator, whole.record):
            self._refuse(dag.origin.operator, whole, f"This argument's operator must be {whole.record.label}")
        elif len(dag.operands) != len(slots):
            self._refuse(dag.origin.span, whole, f"This argument must have exactly {len(slots)} sub-arguments")
        else:
            for argument, slot in zip(arguments_of(dag), slots, strict=True):
                self._bind_simple(argument, slot)

    def _bind_simple(self, argument: Argument, slot: NamedOperand) -> None:
        wanted = class_of(slot.record)
        if wanted is not None:
            self._bind_in_class(argument, slot, wanted)
        elif not slot.record.derives("Operand"):
            message = f"No argument fits '{slot.record.label}', which must be a subclass of Operand or a register class"
            self._refuse(argument.span, slot, message)
        elif as_int(argument.value) is not None:
            self._bind_fixed(argument, slot)
        elif argument.record is not None and argument.record.derives("Operand"):
            self._bind_variable(argument, slot)
        else:
            message = f"The argument must be a subclass of Operand, or a number, not {argument.describe()}"
            self._refuse(argument.span, slot, message)

    def _bind_in_class(self, argument: Argument, slot: NamedOperand, wanted: Record) -> None:
        record = argument.record
        given = None if record is None else class_of(record)
        if record is not None and record.derives("RegisterByHwMode"):
            self.bindings.append(Binding(argument, slot))
        elif given is not None and given.derives("RegisterClass") and not self._is_subclass(given, wanted):
            message = f"The argument register class {given.label} is not a subclass of operand register class "
            self._refuse(argument.span, slot, message + wanted.label)
        elif given is not None:
            self._bind_variable(argument, slot)
        elif record is not None and argument.is_register:
            self._bind_register(argument, record, slot, wanted)
        elif argument.is_zero_reg:
            self._bind_fixed(argument, slot)
        else:
            message = (
                "The argument must be a subclass of RegisterClass or RegisterOperand, a register or zero_reg, to fit "
                f"{wanted.label}, not {argument.describe()}"
            )
            self._refuse(argument.span, slot, message)


class FlatResult(Result):
    """An operand with sub-operands has one argument if that fits all of it, and else one for each."""

    def bind(self, dag: Dag, instruction: Instruction, operands: list[Operand]) -> None:
        arguments = arguments_of(dag)
        slots: list[NamedOperand] = []
        for operand in operands:
            whole = NamedOperand(operand)
            is_whole = operand.width == 1 or len(slots) >= len(arguments) or self._fits(arguments[len(slots)], whole)
            slots += [whole] if is_whole else sub_slots(operand)
        if len(arguments) != len(slots):
            self._refuse_count(dag, instruction, slots)
            return
        for argument, slot in zip(arguments, slots, strict=True):
            if not self._fits(argument, slot):
                message = f"The result argument {argument.describe()} does not match instruction operand class "
                self._refuse(argument.span, slot, message + slot.record.label)
            elif slot.is_whole and is_parsed_in_parts(slot.operand):
                self._bind_by_dotted_names(argument, slot)
            else:
                self._bind_fitting(argument, slot)

    def _fits(self, argument: Argument, slot: NamedOperand) -> bool:
        record, operand = argument.record, slot.record
        if record is None:
            is_number = as_int(argument.value) is not None and not isinstance(argument.value, bool)
            return is_number and operand.derives("Operand") and not (slot.is_whole and slot.operand.width > 1)
        if is_same_record(record, operand) or argument.is_zero_reg:
            return True
        given = class_of(record)
        if given is not None:
            return self._is_subclass(given, class_of(operand) or operand)
        if argument.is_register:
            return _class_for_register(slot).derives("RegisterClass")
        are_operands = record.derives("Operand") and operand.derives("Operand")
        return are_operands and is_same_record(read_record(record, "Type"), read_record(operand, "Type"))

    def _bind_fitting(self, argument: Argument, slot: NamedOperand) -> None:
        record = argument.record
        if argument.is_zero_reg or isinstance(argument.value, Bits):
            self.bindings.append(Binding(argument, slot))
        elif record is None:
            self._bind_fixed(argument, slot)
        elif argument.is_register:
            self._bind_register(argument, record, slot, _class_for_register(slot))
        elif is_same_record(record, slot.record):
            self._bind_variable(argument, slot)
        else:
            self.bindings.append(Binding(argument, slot, record))

    def _bind_by_dotted_names(self, argument: Argument, whole: NamedOperand) -> None:
        """The assembly string names the sub-operands of `mem:$address` as `${address.base}` and so on."""
        operand = whole.operand
        if not argument.name or argument.is_register or "" in operand.sub_operand_names:
            message = (
                f"'{operand.record.label}' has no ParserMatchClass of its own, so this argument and each sub-operand "
                "must have a name. Or write one argument for each sub-operand"
            )
            self._refuse(argument.span, whole, message)
        for slot in sub_slots(operand):
            binding = Binding(argument, slot, slot.record)
            binding.name = f"{argument.name}.{operand.sub_operand_names[slot.offset]}"
            self.bindings.append(binding)


def _class_for_register(slot: NamedOperand) -> Record:
    if slot.is_whole and slot.record.derives("OptionalDefOperand") and slot.operand.sub_operands:
        return slot.operand.sub_operands[0]
    return class_of(slot.record) or slot.record
