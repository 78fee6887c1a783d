"""A dag that the user asks about, and whether a pattern has its shape."""

from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.spelling import one_slip_away
from td_lsp.base.text import SourceText
from td_lsp.ide.search.results import BadQuery
from td_lsp.isel.debugger.immediates import immediate_of
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.syntax import nodes
from td_lsp.syntax.cuts import STATEMENT
from td_lsp.syntax.parser import Parser
from td_lsp.syntax.piece import Piece

_FORM: Final = "a dag is written as in a pattern, such as (add x, (shl y, 2))"
_MOST_ALTERNATIVES: Final = 1000
_LEAF_CLASSES: Final = ("SDNode", "PatFrags", "CondCode", "DAGOperand", "Register", "ComplexPattern", "ValueType")


@dataclass(frozen=True)
class Shape:
    """What is left out may be anything."""

    record: Record | None = None
    children: "tuple[Shape, ...] | None" = None
    number: int | None = None
    value_type: Record | None = None
    fragments: tuple[Record, ...] = ()
    """Those whose predicates the node must have."""


class ShapeReader:
    """A fragment is replaced by its alternatives, so a dag may have several shapes."""

    def __init__(self, context: PatternContext) -> None:
        self._context = context
        self._find = context.program.find_record

    def read(self, text: str, parser: Parser) -> list[Shape]:
        text = text.strip()
        statement = f"defvar query = {text if text.startswith('(') else f'({text})'};"
        piece = Piece(SourceText("query", statement), 0, statement, STATEMENT, parser)
        tree = piece.parse()
        if piece.problems() or not isinstance(tree, nodes.Defvar) or not isinstance(tree.value, nodes.DagLiteral):
            raise BadQuery(_FORM)
        return self._written(tree.value)

    def _written(self, node: nodes.ValueNode | None) -> list[Shape]:
        if node is None:
            return [Shape()]
        if isinstance(node, nodes.Integer | nodes.Binary):
            return [Shape(number=node.value)]
        if isinstance(node, nodes.Name):
            record = self._find(node.text)
            is_known = record is not None and any(map(record.derives, _LEAF_CLASSES))
            return self._applied(record, None) if record and is_known else [Shape()]
        if not isinstance(node, nodes.DagLiteral) or not isinstance(node.operator.value, nodes.Name):
            raise BadQuery(_FORM)
        operands = [self._written(item.value) for item in node.operands]
        return self._applied(self._operator(node.operator.value.text), operands or None)

    def _operator(self, name: str) -> Record:
        def is_operator(candidate: str) -> bool:
            record = self._find(candidate)
            return record is not None and any(map(record.derives, ("SDPatternOperator", "ComplexPattern", "ValueType")))

        record = self._find(name)
        if record is None or not is_operator(name):
            advice = "".join(f"; did you mean '{each}'?" for each in one_slip_away(name, is_operator)[:1])
            raise BadQuery(f"'{name}' is no node, fragment, intrinsic or type{advice}")
        return record

    def _applied(self, record: Record, operands: list[list[Shape]] | None) -> list[Shape]:
        if record.derives("ValueType"):
            if operands is None:
                return [Shape(value_type=record)]
            if len(operands) > 1:
                raise BadQuery(f"the type '{record.label}' takes one operand")
            return [replace(shape, value_type=record) for shape in operands[0]]
        if record.derives("PatFrags"):
            return self._inlined(record, operands)
        if operands is None:
            return [Shape(record)]
        if prod(map(len, operands)) > _MOST_ALTERNATIVES:
            raise BadQuery("with its fragments, the dag has too many alternatives")
        return [Shape(record, children) for children in product(*operands)]

    def _inlined(self, record: Record, operands: list[list[Shape]] | None) -> list[Shape]:
        fragments = self._context.fragments
        fragment = fragments.written(record)
        if operands is not None and len(operands) != len(fragment.arguments):
            raise BadQuery(f"'{record.label}' takes {len(fragment.arguments)} operands, not {len(operands)}")
        arguments = dict(zip(fragment.arguments, operands or [], strict=False))
        own = () if fragment.predicate.is_always_true else (record,)
        shapes = [shape for tree in fragments.resolved(fragment) for shape in self._of_tree(tree, arguments)]
        return [replace(shape, fragments=shape.fragments + own) for shape in shapes]

    def _of_tree(self, tree: PatternNode, arguments: dict[str, list[Shape]]) -> list[Shape]:
        record = tree.operator.record
        if tree.kind == kinds.INTEGER:
            return [Shape(number=tree.value)]
        if record is None or tree.kind == kinds.PLACEHOLDER:
            return arguments.get(tree.name, [Shape()])
        operands = [self._of_tree(child, arguments) for child in _operands_of(tree)]
        called = tuple(call.predicate.record for call in tree.calls)
        return [replace(shape, fragments=called) for shape in self._applied(record, operands or None)]


def has_shape(context: PatternContext, node: PatternNode, shape: Shape) -> bool:
    """Whether the pattern matches each node that the shape names. It may ask for more."""
    if shape.value_type is not None and node.operator.record is not shape.value_type:
        wanted = context.space.of_modes(context.target.type_by_mode(shape.value_type))
        if not node.types or not node.types[0].anywhere & wanted.anywhere:
            return False
    if shape.number is not None:
        return _may_be(node, shape.number)
    if shape.record is None:
        return True
    if node.kind == kinds.INTEGER:
        leaves = [immediate_of(fragment) for fragment in shape.fragments]
        return shape.record.name == "imm" and all(leaf and leaf.accepts(node.value) for leaf in leaves)
    called = [call.predicate.record for call in node.calls]
    if node.operator.record is not shape.record or any(fragment not in called for fragment in shape.fragments):
        return False
    if shape.children is None:
        return True
    operands = _operands_of(node)
    pairs = zip(operands, shape.children, strict=False)
    return len(operands) == len(shape.children) and all(has_shape(context, *pair) for pair in pairs)


def _may_be(node: PatternNode, number: int) -> bool:
    if node.kind == kinds.INTEGER:
        return node.value == number
    leaves = [immediate_of(call.predicate.record, 64) for call in node.calls]
    return node.operator.word in ("imm", "timm") and not any(leaf and leaf.accepts(number) is False for leaf in leaves)


def _operands_of(node: PatternNode) -> list[PatternNode]:
    return [child for child in node.children if child.kind != kinds.INTRINSIC_ID]
