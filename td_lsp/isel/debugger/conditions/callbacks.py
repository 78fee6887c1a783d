"""Decides the C++ that a table calls: pattern predicates, node predicates and transforms."""

from collections.abc import Sequence
from typing import Final

from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.conditions.features import Subtarget
from td_lsp.isel.debugger.conditions.nodes import NodeObject
from td_lsp.isel.debugger.conditions.value_types import TypeObject, type_object
from td_lsp.isel.debugger.cxx.evaluator import decide, evaluate
from td_lsp.isel.debugger.cxx.integers import Integer, boolean
from td_lsp.isel.debugger.cxx.numbers import ApInt
from td_lsp.isel.debugger.cxx.values import NULL, Array, Object, Symbol
from td_lsp.isel.debugger.dag import Value, printed_type
from td_lsp.isel.debugger.uses import Uses

_NODE_CLASSES: Final = {
    "ConstantSDNode": opcodes.CONSTANTS,
    "ConstantFPSDNode": opcodes.REAL_CONSTANTS,
    "LoadSDNode": ("load",),
    "StoreSDNode": ("store",),
    "FrameIndexSDNode": ("frameindex", "targetframeindex"),
    "BuildVectorSDNode": ("buildvector",),
}
_CONSTANT_TESTS: Final = {"isNullConstant": "isZero", "isOneConstant": "isOne", "isAllOnesConstant": "isAllOnes"}
_STRONGEST: Final = ("AtomicOrdering::AcquireRelease", "AtomicOrdering::SequentiallyConsistent")
_SYMBOL_TESTS: Final = {
    "isAcquireOrStronger": ("AtomicOrdering::Acquire", *_STRONGEST),
    "isReleaseOrStronger": ("AtomicOrdering::Release", *_STRONGEST),
    "ISD::isSignedIntSetCC": ("setgt", "setge", "setlt", "setle"),
    "ISD::isUnsignedIntSetCC": ("setugt", "setuge", "setult", "setule"),
}


class Callbacks:
    def __init__(self, subtarget: Subtarget, uses: Uses) -> None:
        self.subtarget = subtarget
        self.uses = uses
        self._library = _Llvm(subtarget, uses)
        self._conditions: dict[str, bool | None] = {}

    def condition(self, expression: str) -> bool | None:
        if expression not in self._conditions:
            self._conditions[expression] = decide(f"return ({expression});", self._library, {})
        return self._conditions[expression]

    def predicate(self, code: str, value: Value, operands: Sequence[Value]) -> bool | None:
        subject = NodeObject(value, self.uses)
        recorded = Array(tuple(NodeObject(operand, self.uses) for operand in operands))
        # Older releases pass the node, and newer ones the value.
        return decide(code, self._library, {"Op": subject, "Node": subject.pointee(), "Operands": recorded})

    def transform(self, code: str, value: Value) -> Value | None:
        result = evaluate(code, self._library, {"N": NodeObject(value, self.uses).pointee()})
        return result.value if isinstance(result, NodeObject) else None


class _Location(Object):
    """An SDLoc, of which nothing matters."""

    is_handle = True


class _Context(Object):
    """The DAG or the machine function."""

    def __init__(self, subtarget: Subtarget, uses: Uses) -> None:
        self._subtarget = subtarget
        self._uses = uses

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        if method.partition("<")[0] == "getSubtarget":
            return self._subtarget
        if method in ("getTargetConstant", "getSignedTargetConstant") and len(arguments) == 3:
            number, _, wanted = arguments
            if isinstance(number, Integer | ApInt) and isinstance(wanted, TypeObject):
                value = number.value if isinstance(number, Integer) else number.signed
                return NodeObject(opcodes.target_constant(value, wanted.name), self._uses)
        return None


class _Llvm:
    """The names and free functions of LLVM that predicates use most."""

    def __init__(self, subtarget: Subtarget, uses: Uses) -> None:
        self._subtarget = subtarget
        self._uses = uses

    def name(self, name: str) -> Object | None:
        namespace, _, member = name.removeprefix("llvm::").rpartition("::")
        if name in ("CurDAG", "MF"):
            return _Context(self._subtarget, self._uses)
        if name in self._subtarget.catalog.variables:
            return self._subtarget
        if namespace == "MVT":
            return type_object(printed_type(member))
        is_enumerator = namespace.endswith("ISD") or namespace == "AtomicOrdering"
        return Symbol(opcodes.opcode_key(name)) if is_enumerator else None

    def call(self, function: str, template: str, arguments: Sequence[Object]) -> Object | None:
        if function == "SDLoc":
            return _Location()
        match arguments:
            case [Symbol(name)] if function in _SYMBOL_TESTS:
                return boolean(name in _SYMBOL_TESTS[function])
            case [NodeObject() as owner, Integer(result)] if function == "SDValue" and result >= 0:
                return NodeObject(Value(owner.node, result), self._uses)
            case [NodeObject() as subject]:
                return _node_function(function, template, subject)
        return None


def _node_function(function: str, template: str, subject: NodeObject) -> Object | None:
    opcode = subject.node.opcode
    if function == "cast":
        return subject.pointee()
    if opcode and function in _CONSTANT_TESTS:
        return subject.call(_CONSTANT_TESTS[function], ()) if opcode in opcodes.CONSTANTS else boolean(False)
    if opcode and function in ("isa", "dyn_cast") and template in _NODE_CLASSES:
        is_one = opcode in _NODE_CLASSES[template]
        return boolean(is_one) if function == "isa" else subject.pointee() if is_one else NULL
    return None
