"""A log's nodes, as the C++ of predicates sees them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.conditions.accesses import memory_fact
from td_lsp.isel.debugger.conditions.value_types import type_object
from td_lsp.isel.debugger.cxx.integers import UNSIGNED, Integer, boolean
from td_lsp.isel.debugger.cxx.values import Object, Symbol, negate
from td_lsp.isel.debugger.dag import DagNode, Value
from td_lsp.isel.debugger.uses import Uses

_FLAGS: Final = {
    "hasNoUnsignedWrap": "nuw",
    "hasNoSignedWrap": "nsw",
    "hasExact": "exact",
    "hasDisjoint": "disjoint",
    "hasNonNeg": "nneg",
    "hasSameSign": "samesign",
    "hasNoNaNs": "nnan",
    "hasNoInfs": "ninf",
    "hasNoSignedZeros": "nsz",
    "hasAllowReciprocal": "arcp",
    "hasAllowContract": "contract",
    "hasApproximateFuncs": "afn",
    "hasAllowReassociation": "reassoc",
    "hasNoFPExcept": "nofpexcept",
}


@dataclass(frozen=True)
class _Flags(Object):
    flags: tuple[str, ...]

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        return boolean(_FLAGS[method] in self.flags) if method in _FLAGS else None


@dataclass(frozen=True)
class NodeObject(Object):
    """An SDValue, or with `is_pointer` an SDNode."""

    value: Value
    uses: Uses = field(compare=False)
    is_pointer: bool = False
    is_handle = True

    @property
    def node(self) -> DagNode:
        return self.value.node

    def truth(self) -> bool:
        return True

    def pointee(self) -> "NodeObject":
        return replace(self, value=Value(self.node), is_pointer=True)

    def equals(self, other: Object) -> bool | None:
        return is_same_value(self.value, other.value) if isinstance(other, NodeObject) else None

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        numbers = [argument.value for argument in arguments if isinstance(argument, Integer)]
        known = _METHODS.get((method, len(numbers))) if len(numbers) == len(arguments) else None
        if known:
            return known(self, *numbers)
        number = opcodes.constant_of(self.node) or opcodes.real_of(self.node)
        if number is None:
            return memory_fact(self.node, method)
        if method in ("getAPIntValue", "getAsAPIntVal", "getValueAPF"):
            return number
        return number.call("getZExtValue" if method == "getAsZExtVal" else method, arguments)

    def operand(self, position: int) -> "NodeObject | None":
        operands = self.node.operands
        return NodeObject(operands[position], self.uses) if 0 <= position < len(operands) else None

    def has_uses(self, count: int) -> Object | None:
        return boolean(self.uses.are(count, self.node, None if self.is_pointer else [self.value.result]))


def is_same_value(first: Value, second: Value) -> bool | None:
    if first == second:
        return True
    # A node that is made up for an operand that the log omits, or that C++ computes, could be any other.
    return False if first.node is second.node or all(map(_is_identified, (first.node, second.node))) else None


def _is_identified(node: DagNode) -> bool:
    return bool(node.opcode) or (bool(re.fullmatch(r"t\d+|0x\w+", node.id)) and not node.name)


def _constant_operand(owner: NodeObject, position: int) -> Object | None:
    operand = owner.operand(position)
    return operand and operand.call("getZExtValue", ())


def _if_shown(owner: NodeObject, answer: Object | None) -> Object | None:
    return answer if owner.node.opcode else None


def _carried(owner: NodeObject, opcode: str, answer: Object | None) -> Object | None:
    return answer if owner.node.opcode == opcode else None


_METHODS: Final[dict[tuple[str, int], Callable[..., Object | None]]] = {
    ("getNode", 0): NodeObject.pointee,
    ("getOpcode", 0): lambda owner: _if_shown(owner, Symbol(owner.node.opcode)),
    ("isMachineOpcode", 0): lambda owner: _if_shown(owner, boolean(owner.node.opcode == opcodes.MACHINE)),
    ("isUndef", 0): lambda owner: _if_shown(owner, boolean(owner.node.opcode in opcodes.UNDEFINED)),
    ("getFlags", 0): lambda owner: _if_shown(owner, _Flags(owner.node.flags)),
    ("isDivergent", 0): lambda owner: boolean(owner.node.divergent),
    ("getOperand", 1): NodeObject.operand,
    ("getConstantOperandVal", 1): _constant_operand,
    ("getNumOperands", 0): lambda owner: None if owner.node.is_open else UNSIGNED.of(len(owner.node.operands)),
    ("getResNo", 0): lambda owner: UNSIGNED.of(owner.value.result),
    ("getValueType", 0): lambda owner: type_object(owner.value.type),
    ("getSimpleValueType", 0): lambda owner: type_object(owner.value.type),
    ("getValueType", 1): lambda owner, result: type_object(Value(owner.node, abs(result)).type),
    ("getSimpleValueType", 1): lambda owner, result: type_object(Value(owner.node, abs(result)).type),
    ("hasOneUse", 0): lambda owner: owner.has_uses(1),
    ("use_empty", 0): lambda owner: owner.has_uses(0),
    ("hasNUsesOfValue", 2): lambda owner, count, result: boolean(owner.uses.are(count, owner.node, [result])),
    ("hasAnyUseOfValue", 1): lambda owner, result: boolean(negate(owner.uses.are(0, owner.node, [result]))),
    ("getVT", 0): lambda owner: _carried(owner, opcodes.VALUE_TYPE, type_object(owner.node.details[1:])),
    ("get", 0): lambda owner: _carried(owner, opcodes.CONDITION_CODE, Symbol(owner.node.name)),
}
