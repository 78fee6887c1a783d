"""Decides one check of the table on one value: true, false, or None for unknown."""

from collections.abc import Callable, Sequence
from typing import Final

from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.chains import would_form_cycle
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.conditions.nodes import is_same_value
from td_lsp.isel.debugger.conditions.value_types import type_object
from td_lsp.isel.debugger.cxx.integers import truncate
from td_lsp.isel.debugger.cxx.values import all_of, negate
from td_lsp.isel.debugger.dag import CHAIN, UNKNOWN_TYPE, DagNode, Value, is_same_type, printed_type
from td_lsp.isel.matcher import kinds
from td_lsp.isel.matcher.kinds import Kind
from td_lsp.isel.matcher.steps import PredicateCheck, Step, TypeCheck


class Checks:
    """The checks of one match. It remembers predicates, so it must not outlive the use counts that it saw."""

    def __init__(self, callbacks: Callbacks) -> None:
        self._callbacks = callbacks
        self._predicates: dict[tuple[str, Value, tuple[Value, ...]], bool | None] = {}

    def decide(self, step: Step, value: Value, stack: Sequence[Value], slots: Sequence[Value]) -> bool | None:
        if step.kind in _ON_VALUE:
            return _ON_VALUE[step.kind](step, value)
        if step.kind is kinds.CHECK_CONDITION:
            return self._callbacks.condition(step.text)
        if step.kind is kinds.CHECK_SAME:
            return is_same_value(value, slots[step.number])
        if step.kind is kinds.CHECK_FOLDABLE:
            return self._is_foldable(stack)
        if step.kind is kinds.MERGE_CHAINS:
            return self._can_merge(stack[0].node, [slots[slot] for slot in step.slots])
        if isinstance(step, PredicateCheck):
            if any(slot >= len(slots) for slot in step.slots):
                return None  # The table is invalid here, which the rule uncaptured-operand reports.
            key = (step.predicate.code, value, tuple(slots[slot] for slot in step.slots))
            if key not in self._predicates:
                self._predicates[key] = self._callbacks.predicate(*key)
            return self._predicates[key]
        # A ComplexPattern is a function of the target.
        return None

    def _is_foldable(self, stack: Sequence[Value]) -> bool | None:
        """Even with one use all the way up, the target and the optimisation level have the last word."""
        uses = self._callbacks.uses
        is_single = [uses.are(1, stack[-1].node, [stack[-1].result])]
        for node, _ in stack[1:-1]:
            is_single.append(uses.are(1, node, [result for result, name in enumerate(node.types) if name != CHAIN]))
        return all_of(*is_single, None)

    def _can_merge(self, root: DagNode, chained: list[Value]) -> bool | None:
        is_single = [self._callbacks.uses.are(1, node, [result]) for node, result in chained if node is not root]
        return all_of(*is_single, negate(would_form_cycle([node for node, _ in chained])))


def _is_a(node: DagNode, *wanted: str) -> bool | None:
    return node.opcode in wanted if node.opcode else None


def _has_opcode(step: Step, value: Value) -> bool | None:
    return _is_a(value.node, opcodes.opcode_key(step.text))


def _has_type(step: Step, value: Value) -> bool | None:
    assert isinstance(step, TypeCheck)
    actual = (Value(value.node, step.number) if step.number else value).type
    if step.type.name == "iPTR" and actual != UNKNOWN_TYPE and not actual[1:].isdigit():
        return False
    return is_same_type(actual, printed_type(step.type.name))


def _names_type(step: Step, value: Value) -> bool | None:
    assert isinstance(step, TypeCheck)
    node = value.node
    return _is_a(node, opcodes.VALUE_TYPE) and is_same_type(node.details[1:], printed_type(step.type.name))


def _is_condition_code(step: Step, value: Value) -> bool | None:
    return _is_a(value.node, opcodes.CONDITION_CODE) and value.node.name == step.text.lower()


def _is_integer(step: Step, value: Value) -> bool | None:
    constant = opcodes.constant_of(value.node)
    return constant.signed == step.number if constant else all_of(_is_a(value.node, *opcodes.CONSTANTS), None)


def _has_mask(step: Step, value: Value) -> bool | None:
    """A mask with fewer bits matches too, if known bits make up for them. We don't compute those."""
    node = value.node
    is_operation = _is_a(node, "and" if step.kind is kinds.CHECK_AND_MASK else "or")
    if not is_operation or len(node.operands) < 2:
        return all_of(is_operation, None)
    mask = opcodes.constant_of(node.operands[1].node)
    if mask is None:
        return all_of(_is_a(node.operands[1].node, *opcodes.CONSTANTS), None)
    wanted = truncate(truncate(step.number, 64), mask.bits)
    return mask.unsigned == wanted or (False if mask.unsigned & ~wanted else None)


def _is_splat(step: Step, value: Value) -> bool | None:
    node = value.node
    while node.opcode == "bitcast" and node.operands:
        node = node.operands[0].node
    is_vector = _is_a(node, "buildvector", "splatvector")
    if not is_vector:
        return is_vector
    vector = type_object(Value(node).type)
    element = vector.element_bits if vector else None
    defined = [operand for operand in node.operands if operand.node.opcode not in opcodes.UNDEFINED]
    wanted = -1 if step.kind is kinds.CHECK_ALL_ONES else 0
    return all_of(bool(defined), *(_has_low_bits(operand.node, element, wanted) for operand in defined))


def _has_low_bits(node: DagNode, bits: int | None, wanted: int) -> bool | None:
    """An operand may be wider than the element that it fills."""
    constant = opcodes.constant_of(node)
    if constant and bits:
        return truncate(constant.unsigned, bits) == truncate(wanted, bits)
    if real := opcodes.real_of(node):
        return wanted == 0 and real.is_positive_zero
    return all_of(_is_a(node, *opcodes.CONSTANTS, *opcodes.REAL_CONSTANTS), None)


_ON_VALUE: Final[dict[Kind, Callable[[Step, Value], bool | None]]] = {
    kinds.CHECK_OPCODE: _has_opcode,
    kinds.CHECK_TYPE: _has_type,
    kinds.CHECK_VALUE_TYPE: _names_type,
    kinds.CHECK_CONDITION_CODE: _is_condition_code,
    kinds.CHECK_INTEGER: _is_integer,
    kinds.CHECK_AND_MASK: _has_mask,
    kinds.CHECK_OR_MASK: _has_mask,
    kinds.CHECK_ALL_ONES: _is_splat,
    kinds.CHECK_ALL_ZEROS: _is_splat,
}
