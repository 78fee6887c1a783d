"""Answers what the checks of the table ask of one value: true, false, or None for unknown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.chains import would_form_cycle
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.conditions.nodes import is_same_value
from td_lsp.isel.debugger.conditions.value_types import type_object
from td_lsp.isel.debugger.cxx.integers import truncate
from td_lsp.isel.debugger.cxx.values import all_of, negate
from td_lsp.isel.debugger.dag import CHAIN, UNKNOWN_TYPE, DagNode, Value, is_same_type, printed_type
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.machine.value_types import ValueType


class Checks:
    """What the checks of one match share. It remembers predicates, so it must not outlive the use counts it saw."""

    def __init__(self, callbacks: Callbacks) -> None:
        self.callbacks = callbacks
        self.predicate = cache(callbacks.predicate)


@dataclass
class CheckedValue:
    """The `Subject` of a check."""

    checks: Checks
    value: Value
    stack: Sequence[Value]
    slots: Sequence[Value]

    def is_a(self, opcode: str) -> bool | None:
        return _is_a(self.value.node, opcodes.opcode_key(opcode))

    def has_type(self, value_type: TableType, result: int) -> bool | None:
        possible = value_type.possible(self.checks.callbacks.condition)
        verdicts = {is_of_type(self.type_name(result), each) for each in possible}
        return verdicts.pop() if len(verdicts) == 1 else None

    def names_type(self, value_type: TableType) -> bool | None:
        node = self.value.node
        return _is_a(node, opcodes.VALUE_TYPE) and is_same_type(node.details[1:], value_type.words(printed_type))

    def is_condition_code(self, name: str) -> bool | None:
        return _is_a(self.value.node, opcodes.CONDITION_CODE) and self.value.node.name == name.lower()

    def is_integer(self, number: int) -> bool | None:
        constant = opcodes.constant_of(self.value.node)
        return constant.signed == number if constant else all_of(_is_a(self.value.node, *opcodes.CONSTANTS), None)

    def has_mask(self, opcode: str, mask: int) -> bool | None:
        """A mask with fewer bits matches too, if known bits make up for them. We don't compute those."""
        operands = self.value.node.operands
        is_operation = self.is_a(opcode)
        if not is_operation or len(operands) < 2:
            return all_of(is_operation, None)
        actual = opcodes.constant_of(operands[1].node)
        if actual is None:
            return all_of(_is_a(operands[1].node, *opcodes.CONSTANTS), None)
        wanted = truncate(truncate(mask, 64), actual.bits)
        return actual.unsigned == wanted or (False if actual.unsigned & ~wanted else None)

    def is_splat_of(self, number: int) -> bool | None:
        node = self.value.node
        while node.opcode == "bitcast" and node.operands:
            node = node.operands[0].node
        is_vector = _is_a(node, "buildvector", "splatvector")
        if not is_vector:
            return is_vector
        vector = type_object(Value(node).type)
        element = vector.element_bits if vector else None
        defined = [operand for operand in node.operands if operand.node.opcode not in opcodes.UNDEFINED]
        return all_of(bool(defined), *(_has_low_bits(operand.node, element, number) for operand in defined))

    def is_same_as(self, slot: int) -> bool | None:
        return is_same_value(self.value, self.slots[slot])

    def satisfies(self, code: str, slots: tuple[int, ...]) -> bool | None:
        if any(slot >= len(self.slots) for slot in slots):
            return None  # The table is invalid here, which the rule uncaptured-operand reports.
        return self.checks.predicate(code, self.value, tuple(self.slots[slot] for slot in slots))

    def condition_holds(self, code: str) -> bool | None:
        return self.checks.callbacks.condition(code)

    def is_foldable(self) -> bool | None:
        """Even with one use all the way up, the target and the optimisation level have the last word."""
        uses = self.checks.callbacks.uses
        is_single = [uses.are(1, self.stack[-1].node, [self.stack[-1].result])]
        for node, _ in self.stack[1:-1]:
            is_single.append(uses.are(1, node, [result for result, name in enumerate(node.types) if name != CHAIN]))
        return all_of(*is_single, None)

    def can_merge_chains(self, slots: tuple[int, ...]) -> bool | None:
        root, chained = self.stack[0].node, [self.slots[slot] for slot in slots]
        is_single = [self.checks.callbacks.uses.are(1, node, [result]) for node, result in chained if node is not root]
        return all_of(*is_single, negate(would_form_cycle([node for node, _ in chained])))

    def type_name(self, result: int) -> str:
        return (Value(self.value.node, result) if result else self.value).type

    def operation_name(self) -> str:
        return "" if self.value.node.is_inline else self.value.node.name


def is_of_type(actual: str, wanted: ValueType | None) -> bool | None:
    if wanted is None or (wanted.name == "iPTR" and actual != UNKNOWN_TYPE and not actual[1:].isdigit()):
        return False
    return is_same_type(actual, printed_type(wanted.name))


def _is_a(node: DagNode, *wanted: str) -> bool | None:
    return node.opcode in wanted if node.opcode else None


def _has_low_bits(node: DagNode, bits: int | None, wanted: int) -> bool | None:
    """An operand may be wider than the element that it fills."""
    constant = opcodes.constant_of(node)
    if constant and bits:
        return truncate(constant.unsigned, bits) == truncate(wanted, bits)
    if real := opcodes.real_of(node):
        return wanted == 0 and real.is_positive_zero
    return all_of(_is_a(node, *opcodes.CONSTANTS, *opcodes.REAL_CONSTANTS), None)
