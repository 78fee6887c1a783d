"""Reads a typed source in one HwMode. Whatever is not certain makes the whole of it unknown."""

import re
from collections.abc import Callable
from typing import Final

from td_lsp.analysis.records.reading import read_int
from td_lsp.isel.debugger.immediates import Immediate
from td_lsp.isel.meaning.bits import Bits
from td_lsp.isel.meaning.operations import BY_OPERAND_COUNT, COMPARISONS, resized, sign_extended, zero_extended
from td_lsp.isel.meaning.sources import Application, Choice, Comparison, Constant, Expression, Input, Load
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.isel.patterns.types.typesets import TypeSpace

BRANCHES: Final = ("ISD::BRCOND", "ISD::BR_CC")
_CONSTANTS: Final = ("ISD::Constant", "ISD::TargetConstant")
_INPUTS: Final = (
    kinds.BARE_NAME,
    kinds.REGISTER_CLASS,
    kinds.REGISTER_OPERAND,
    kinds.CLASS_BY_MODE,
    kinds.POINTER_CLASS,
    kinds.VALUE_TYPE,
    kinds.OPERAND,
    kinds.PLACEHOLDER,
)
_LOADS: Final[dict[str, tuple[str, Callable[[Bits, int], Bits]]]] = {
    "IsAnyExtLoad": ("extload", resized),
    "IsSignExtLoad": ("sextload", sign_extended),
    "IsZeroExtLoad": ("zextload", zero_extended),
}
_COUNTS_USES: Final = re.compile(r"\s*(?:return\s+(?:true|\w+(?:->|\.)hasOneUse\(\))\s*;\s*)?")


class Unknown(Exception):
    """Its text says what is not known."""


def opcode_of(node: PatternNode) -> str:
    sdnode = node.operator.sdnode
    return "" if sdnode is None or node.operator.kind != kinds.SDNODE else sdnode.opcode


def width_of(node: PatternNode, space: TypeSpace, mode: int) -> int:
    """Returns 0 unless its first result is a scalar integer."""
    only = space.in_mode(node.types[0], mode).only if node.types else None
    return only.size if only is not None and only.is_integer and not only.is_vector else 0


class SourceReader:
    def __init__(self, space: TypeSpace, mode: int) -> None:
        self._space = space
        self._mode = mode
        self.inputs: dict[str, Input] = {}
        """Those that the value depends on. An address is not among them."""
        self.constants: list[int] = []
        self.comparisons: list[Comparison] = []
        self.computed: set[str] = set()
        """The names of inner nodes and condition codes."""
        self.reads_memory = False

    def read(self, node: PatternNode) -> Expression:
        opcode, kind = opcode_of(node), node.operator.kind
        width = 1 if opcode in BRANCHES else width_of(node, self._space, self._mode)
        if not width or len(node.types) > 1:
            raise Unknown(f"`{node.operator.label}` is not one scalar integer")
        if opcode in _CONSTANTS:
            return self._constant_input(node, width)
        if opcode == "ISD::LOAD":
            return self._load(node, width)
        for call in node.calls:
            _require_no_test(call.predicate)
        if kind == kinds.INTEGER:
            self.constants.append(node.value)
            return Constant(width, node.value)
        if kind in _INPUTS:
            return self._input(node, width, False)
        self.computed.add(node.name)
        return self._operation(node, opcode, width)

    def _input(self, node: PatternNode, width: int, is_constant: bool) -> Input:
        name = node.name or (node.fragment or node.operator).label
        return self.inputs.setdefault(name, Input(width, name, f"${name}" if node.name else name, is_constant))

    def _constant_input(self, node: PatternNode, width: int) -> Input:
        found = self._input(node, width, True)
        for predicate in [call.predicate for call in node.calls]:
            code = predicate.immediate_code or predicate.node_code
            if code:
                found.tests.append(Immediate(code, predicate.is_apint, False, width))
        return found

    def _load(self, node: PatternNode, width: int) -> Expression:
        """C++ can only narrow down which loads are matched, so the built-in tests settle the value."""
        predicates = [call.predicate for call in node.calls]
        tests = {test for predicate in predicates for test in predicate.tests}
        sizes = [read_int(each.memory_type, "Size") for each in predicates if each.memory_type is not None]
        self.reads_memory = True
        self.computed.add(node.name)
        if "IsUnindexed" in tests and "IsNonExtLoad" in tests:
            return Load(width, "load", width, resized)
        for test, (name, extend) in _LOADS.items():
            if "IsUnindexed" in tests and test in tests and sizes and 0 < sizes[0] < width:
                return Load(width, f"{name}i{sizes[0]}", sizes[0], extend)
        raise Unknown("only C++ says what is loaded")

    def _operation(self, node: PatternNode, opcode: str, width: int) -> Expression:
        children, name = node.children, node.operator.name
        operation = BY_OPERAND_COUNT.get(len(children), {}).get(opcode)
        if operation is not None:
            return Application(width, name, operation, [self._operand(child) for child in children])
        form = opcode, len(children)
        if form == ("ISD::SETCC", 3):
            return self._comparison(children[2], children[:2], width)
        if form == ("ISD::SELECT", 3):
            return self._select(self.read(children[0]), children[1:])
        if form == ("ISD::SELECT_CC", 5):
            return self._select(self._comparison(children[4], children[:2], 1), children[2:4])
        if form == ("ISD::BRCOND", 2):
            return _branch(self.read(children[0]))
        if form == ("ISD::BR_CC", 4):
            return _branch(self._comparison(children[0], children[1:3], 1))
        raise Unknown(f"what `{node.operator.label}` computes is not known")

    def _operand(self, node: PatternNode) -> Expression:
        record = node.operator.record
        if record is not None and node.operator.kind == kinds.VALUE_TYPE and not node.name and record.has("Size"):
            return Expression(read_int(record, "Size"), record.label)
        return self.read(node)

    def _comparison(self, code: PatternNode, operands: list[PatternNode], width: int) -> Expression:
        name = code.operator.word
        if name not in COMPARISONS:
            raise Unknown(f"`{code.operator.label}` is no comparison of integers")
        self.computed.add(code.name)
        comparison = Comparison(width, name.lower(), COMPARISONS[name], [self.read(operand) for operand in operands])
        self.comparisons.append(comparison)
        return comparison

    def _select(self, condition: Expression, arms: list[PatternNode]) -> Expression:
        if_true, if_false = self.read(arms[0]), self.read(arms[1])
        return Choice(f"(select {condition.text}, {if_true.text}, {if_false.text})", condition, if_true, if_false)


def _branch(condition: Expression) -> Expression:
    return Choice(f"(brcond {condition.text}, …)", condition, Constant(1, 1), Constant(1, 0))


def _require_no_test(predicate: Predicate) -> None:
    if predicate.immediate_code or not _COUNTS_USES.fullmatch(predicate.node_code):
        raise Unknown(f"only C++ says what `{predicate.record.label}` lets through")
