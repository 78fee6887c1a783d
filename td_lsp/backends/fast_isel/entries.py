"""Which patterns FastISel takes: one node, on registers and constants, that becomes one instruction."""

from typing import Final

from td_lsp.analysis.records.reading import read_bit, read_optional_bit
from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.registers.relations import class_of, is_subclass
from td_lsp.machine.target import Target
from td_lsp.machine.value_types import ValueType

_CONSTANTS: Final = {"imm": "i", "fpimm": "f"}
_SIGNATURES: Final = ("", "r", "rr", "ri", "i", "f")
_EXTRACT: Final = "EXTRACT_SUBREG"

Slot = tuple[str, Record | None, ValueType | None, ValueType | None]
"""The kinds of the operands, the fragment that tests a constant one, and the first one's and the result's types."""


def candidate_opcode(pattern: SelectionPattern) -> str | None:
    """Returns the opcode of a source that is flat enough, whatever its types and its result are."""
    node = pattern.source.operator.sdnode
    children = pattern.source.children
    if node is None or len(children) > 2 or pattern.source.calls:
        return None
    return node.opcode if all(child.is_leaf or child.operator.word in _CONSTANTS for child in children) else None


def slot_of(target: Target, pattern: SelectionPattern) -> Slot | None:
    """Takes a candidate in one HwMode. Returns where the table files it under its opcode, unless it is left out."""
    source, result = pattern.source, pattern.result
    instruction = result.operator.instruction
    if instruction is None or not instruction.operands or len(source.types) > 1:
        return None
    if read_optional_bit(instruction.record, "FastISelShouldIgnore"):
        return None
    if any(child.kind == kinds.INSTRUCTION for child in result.children):
        return None
    result_class = None if result.operator.word == _EXTRACT else _plain_class(instruction.operands[0].record)
    if result_class is None and not (result.operator.word == _EXTRACT and result.children[1].is_leaf):
        return None
    result_type = _type_of(source)
    if source.operator.word in _CONSTANTS:
        return _CONSTANTS[source.operator.word], None, result_type, result_type
    operand_type = _type_of(source.children[0]) if source.children else result_type
    signature = "".join([_kind_of(child, operand_type) for child in source.children])
    if signature not in _SIGNATURES or not _passes_operands_on(source, result):
        return None
    if not _has_one_class(target, [child for child in source.children if child.is_leaf], result_class):
        return None
    tests = [call.predicate.record for child in source.children for call in child.calls]
    return signature, tests[0] if tests else None, operand_type, result_type


def _type_of(node: PatternNode) -> ValueType | None:
    return node.types[0].only if node.types else None


def _kind_of(operand: PatternNode, operand_type: ValueType | None) -> str:
    """Returns its letter in the signature, or `?` if FastISel has none for it."""
    if operand.operator.word == "imm" and len(operand.calls) == 1:
        test = operand.calls[0].predicate
        is_plain = test.immediate_code and not test.uses_operands
        return "i" if is_plain and not read_bit(test.record, "FastIselShouldIgnore") else "?"
    if operand.calls or len(operand.types) != 1:
        return "?"
    if not operand.is_leaf:
        return _CONSTANTS[operand.operator.word]
    return "r" if _type_of(operand) is operand_type else "?"


def _passes_operands_on(source: PatternNode, result: PatternNode) -> bool:
    """The instruction must take them as they are and in order, but for fixed registers, which are copied to."""
    matched = [child.name for child in source.children if child.kind != kinds.REGISTER]
    taken = [child.name for child in result.children]
    return matched == (taken[: len(matched)] if result.operator.word == _EXTRACT else taken)


def _has_one_class(target: Target, registers: list[PatternNode], result_class: Record | None) -> bool:
    """The second may also be of a subclass of the first's."""
    classes = [found for found in [_class_of_leaf(target, leaf, result_class) for leaf in registers] if found]
    return len(classes) == len(registers) and all(is_subclass(target, each, classes[0]) for each in classes[1:])


def _class_of_leaf(target: Target, leaf: PatternNode, result_class: Record | None) -> Record | None:
    record = leaf.operator.record
    if record is None:
        return None
    if leaf.kind == kinds.VALUE_TYPE:
        return result_class
    return _widest_class(target, record) if leaf.kind == kinds.REGISTER else _plain_class(record)


def _plain_class(operand: Record) -> Record | None:
    found = class_of(operand)
    return found if found is not None and found.derives("RegisterClass") else None


def _widest_class(target: Target, register: Record) -> Record | None:
    """Returns the register's class that includes all its others, if they have the same types."""
    bank = target.bank()
    holders = bank.holders(register)
    if any(bank.stated_types(each) != bank.stated_types(holders[0]) for each in holders[1:]):
        return None
    return next((each for each in holders if all(is_subclass(target, other, each) for other in holders)), None)
