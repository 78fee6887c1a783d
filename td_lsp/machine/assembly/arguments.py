"""The arguments of a dag that stands for one instruction, as in an InstAlias, an expansion or a CompressPat."""

from dataclasses import replace

from td_lsp.analysis.records.reading import read_dag
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET, Dag, Value
from td_lsp.base.diagnostics import Diagnostic, Label, Rule
from td_lsp.base.spans import Span
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import NamedOperand, Operand
from td_lsp.machine.rejection import rejection
from td_lsp.machine.strings import bare_name, misspelt_in


class Argument:
    """`record` is the value, if that is a def."""

    __slots__ = ("name", "name_span", "record", "span", "value")

    def __init__(self, dag: Dag, position: int) -> None:
        value = dag.operands[position]
        self.value: Value = value
        self.record = value if isinstance(value, Record) else None
        self.name = dag.names[position] or ""
        self.span = dag.origin.operands[position]
        self.name_span: Span = dag.origin.names[position] or self.span

    @property
    def is_register(self) -> bool:
        record = self.record
        return record is not None and (record.derives("Register") or record.derives("RegisterByHwMode"))

    @property
    def is_zero_reg(self) -> bool:
        return self.record is not None and self.record.name == "zero_reg"

    def describe(self) -> str:
        if self.record is not None:
            return f"'{self.record.label}'"
        return "a name alone" if self.value is UNSET and self.name else brief(self.value)


class Binding:
    """An argument with the operand or sub-operand that it fills.

    It stands for a variable if it has a `type`, and else for a fixed register or number.
    """

    __slots__ = ("argument", "name", "slot", "type")

    def __init__(self, argument: Argument, slot: NamedOperand, variable_type: Record | None = None) -> None:
        self.argument = argument
        self.slot = slot
        self.type = variable_type
        self.name = "" if variable_type is None else argument.name


def arguments_of(dag: Dag) -> list[Argument]:
    return [Argument(dag, position) for position in range(len(dag.operands))]


def instruction_in(record: Record, field: str, rule: Rule, complaint: str) -> Record:
    """Returns the operator of a field's dag."""
    dag = read_dag(record, field)
    operator = dag.operator
    if isinstance(operator, Record) and operator.derives("Instruction"):
        return operator
    raise rejection(rule, record, dag.origin.operator, f"{complaint}: {brief(operator)} is not an instruction")


def sub_slots(operand: Operand) -> list[NamedOperand]:
    return [NamedOperand(operand, offset) for offset in range(len(operand.sub_operands))]


def misfit(rule: Rule, span: Span, slot: NamedOperand, message: str) -> Diagnostic:
    """Returns the error of an argument that its operand can't take."""
    return Diagnostic(rule, span, message, (Label(slot.operand.span, f"for the operand ${slot.operand.name}"),))


def unknown_name(rule: Rule, record: Record, argument: Argument, message: str, names: list[str]) -> Diagnostic:
    """Returns the error of an argument whose `$name` is missing, or none of `names`."""
    if not argument.name:
        return Diagnostic(rule, argument.span, message, notes=("Give it a name: add `:$name`.",))
    span = argument.name_span
    return misspelt_operand(rule, record, span, bare_name(span, argument.name), message, argument.name, names)


def misspelt_operand(
    rule: Rule, record: Record, span: Span, name_span: Span | None, message: str, name: str, names: list[str]
) -> Diagnostic:
    """Lists all of `names` if none is close."""
    found = misspelt_in(record, rule, span, name_span, message, name, names)
    if found.notes or not names:
        return found
    return replace(found, notes=(f"It could be {', '.join([f'${each}' for each in names])}.",))


def wrong_count(rule: Rule, dag: Dag, instruction: Instruction, slots: list[NamedOperand], headline: str) -> Diagnostic:
    given = len(dag.operands)
    span = dag.origin.operands[len(slots)] if given > len(slots) else dag.origin.span
    label = instruction.record.label
    message = f"{headline}: '{label}' takes {len(slots)} here, but is given {given}"
    note = f"Write them as ({' '.join([label, ', '.join([_spelt(slot) for slot in slots])]).rstrip()})."
    return Diagnostic(rule, span, message, (Label(instruction.record.span, f"{label} is defined here"),), notes=(note,))


def _spelt(slot: NamedOperand) -> str:
    operand = slot.operand
    name = operand.name if slot.is_whole else operand.sub_operand_names[slot.offset] or f"{operand.name}{slot.offset}"
    return f"{slot.record.label}:${name}"
