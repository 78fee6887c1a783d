"""Turns the dags of one record into trees."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from td_lsp.analysis.faults import Fault, fault, follow_on, over_limit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET, Bits, Dag, ListValue, Value, as_int
from td_lsp.base.rules.patterns import INVALID_CAST, INVALID_COMPLEX_PATTERN, INVALID_PATTERN, MISPLACED_NODE
from td_lsp.base.spans import Span
from td_lsp.isel.patterns.inference.propagation import Inference
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import counted, fault_at
from td_lsp.isel.patterns.trees.tree import INTRINSIC_NODES, NO_CHILDREN, Operator, PatternNode
from td_lsp.isel.patterns.types.constraints import Constraint

if TYPE_CHECKING:
    from td_lsp.isel.patterns.reading.context import PatternContext

_RESULT_NODES: Final = frozenset(
    [
        "imm",
        "timm",
        "fpimm",
        "tglobaltlsaddr",
        "tconstpool",
        "tjumptable",
        "tframeindex",
        "texternalsym",
        "tblockaddress",
        "tglobaladdr",
        "bb",
        "vt",
        "mcsym",
    ]
)


def mentions_null_frag(value: Value) -> bool:
    """`null_frag` anywhere in a pattern says that there is no pattern."""
    if isinstance(value, Record):
        return not value.is_anonymous and value.name == "null_frag"
    if not isinstance(value, Dag) or not isinstance(value.operator, Record):
        return False
    if mentions_null_frag(value.operator):
        return True
    return any(mentions_null_frag(operand) for operand in value.operands)


class Parser:
    """Reads one side of a pattern."""

    def __init__(self, context: PatternContext, inference: Inference, is_source: bool) -> None:
        self._inference = inference
        self._context = context
        self._is_source = is_source
        self._complex_operands: dict[str, tuple[Operator, int]] = {}
        self.placeholders: list[PatternNode] = []
        """The leaves that can stand for a fragment's operands."""

    def tree(self, value: Value, span: Span) -> PatternNode:
        """`span` is where to point if the value is no dag."""
        if isinstance(value, Dag):
            self._inference.spend(value.weight, value.origin.span)
            if value.depth > self._context.limits.nesting:
                raise over_limit(value.origin.span, "This pattern is too deep", self._context.limits.nesting, "nesting")
            span = value.origin.span
        return self._node(value, "", span, None)

    def operands(self, dag: Dag) -> list[PatternNode]:
        spans, name_spans = dag.origin.operands, dag.origin.names
        return [
            self._node(value, dag.names[index] or "", spans[index], name_spans[index])
            for index, value in enumerate(dag.operands)
        ]

    def _node(self, value: Value, name: str, span: Span, name_span: Span | None) -> PatternNode:
        if isinstance(value, Dag):
            return self._dag(value, name, span, name_span)
        if isinstance(value, Record):
            node = PatternNode(self._context.leaf(value), NO_CHILDREN, span, span)
            if node.operator.kind < kinds.FIRST_LEAF:
                self._check_side(node)
            elif node.operator.kind == kinds.PLACEHOLDER and name:
                self.placeholders.append(node)
        elif value is UNSET:
            if not name:
                raise fault(INVALID_PATTERN, span, "'?' argument requires a name to match with operand list")
            node = PatternNode(self._context.bare_name, NO_CHILDREN, span, span)
            self.placeholders.append(node)
        else:
            node = self._constant(value, name, span)
        node.name = name
        node.name_span = name_span
        return node

    def _constant(self, value: Value, name: str, span: Span) -> PatternNode:
        number = as_int(value)
        if number is None:
            if isinstance(value, Bits):
                raise fault(INVALID_PATTERN, span, "Bits value must be constants: some of these bits are not set")
            message = f"Pattern has unexpected init kind: expected a dag, a def or a number, not {brief(value)}"
            raise fault(INVALID_PATTERN, span, message)
        if name:
            message = f"Constant int or bit argument should not have a name: remove `:${name}`"
            raise fault(INVALID_PATTERN, span, message)
        node = PatternNode(self._context.integer, NO_CHILDREN, span, span)
        node.value = number
        return node

    def _dag(self, dag: Dag, name: str, extent: Span, name_span: Span | None) -> PatternNode:
        record, span = dag.operator, dag.origin.operator
        if isinstance(record, ListValue) and self._context.traits.has_list_casts:
            return self._cast(dag, [self._listed_cast(item, span) for item in record.items], name, extent)
        if not isinstance(record, Record):
            message = f"Pattern has unexpected operator type: expected a def, not {brief(record)}"
            raise fault(INVALID_PATTERN, span, message)
        cast = self._context.cast(record)
        if cast is not None:
            return self._cast(dag, [cast], name, extent)
        # Refused before it is looked into, since an instruction's pattern may name that very instruction.
        if self._is_source and (record.derives("Instruction") or record.derives("SDNodeXForm")):
            what = "an instruction" if record.derives("Instruction") else "an SDNodeXForm"
            message = f"Cannot use '{record.label}' in an input pattern: {what} belongs in the result"
            raise fault(MISPLACED_NODE, span, message)
        operator = self._context.operator(record)
        if operator is None:
            message = (
                f"Unrecognized node '{record.label}': an operator is an SDNode, a fragment, an intrinsic, "
                "a ComplexPattern, an instruction, an SDNodeXForm or a type"
            )
            raise fault(MISPLACED_NODE, span, message)
        node = PatternNode(operator, NO_CHILDREN, span, extent)
        self._check_side(node)
        node.children = self.operands(dag)
        node.name = dag.operator_name or name
        node.name_span = None if dag.operator_name else name_span
        if operator.identifier is not None:
            node.children.insert(0, PatternNode(operator.identifier, NO_CHILDREN, span, None))
        elif operator.kind == kinds.COMPLEX_CALL:
            self._check_complex_operands(node)
        elif operator.word in INTRINSIC_NODES:
            self._identify_intrinsic(node)
        return node

    def _listed_cast(self, item: Value, span: Span) -> Constraint:
        cast = self._context.cast(item) if isinstance(item, Record) else None
        if cast is None:
            raise fault(INVALID_CAST, span, f"A list that casts a node holds value types, not {brief(item)}")
        return cast

    def _cast(self, dag: Dag, casts: list[Constraint], name: str, extent: Span) -> PatternNode:
        if len(dag.operands) != 1:
            message = f"Type cast only takes one operand, but this one has {len(dag.operands) or 'none'}"
            if dag.operator_name and not dag.operands:
                message += f": to give `${dag.operator_name}` a type, leave out the parentheses"
            raise fault(INVALID_CAST, dag.origin.span, message)
        if name:
            message = f"Type cast should not have a name: put `:${name}` on the operand inside it"
            raise fault(INVALID_CAST, extent, message)
        node = self.operands(dag)[0]
        if len(node.types) != len(casts) or not casts:
            raise self._cast_count_fault(dag, node, len(casts))
        for index, cast in enumerate(casts):
            self._inference.narrow(node, index, cast)
        node.extent = extent
        return node

    def _cast_count_fault(self, dag: Dag, node: PatternNode, given: int) -> Fault:
        results = f"'{node.operator.label}' has {counted(len(node.types), 'result')}"
        if isinstance(dag.operator, ListValue):
            message = f"Invalid number of type casts: {results}, but the list has {counted(given, 'type')}"
        else:
            message = f"ValueType cast can only have one type, but {results}"
        return fault(INVALID_CAST, dag.origin.operator, message)

    def _check_side(self, node: PatternNode) -> None:
        operator = node.operator
        is_matched = operator.kind == kinds.INTRINSIC or operator.kind == kinds.SDNODE
        if is_matched and not self._is_source and operator.word not in _RESULT_NODES:
            message = f"Cannot use '{operator.label}' in an output pattern: a result is made of instructions"
            raise fault_at(MISPLACED_NODE, node, message)

    def _check_complex_operands(self, node: PatternNode) -> None:
        for index, child in enumerate(node.children):
            if not child.name:
                message = f"All arguments to a ComplexPattern must be named, and '{node.operator.label}' is one"
                raise fault_at(INVALID_COMPLEX_PATTERN, child, message)
            operator, position = self._complex_operands.setdefault(child.name, (node.operator, index))
            if operator is not node.operator or position != index:
                message = (
                    f"All ComplexPattern operands must appear consistently, but `${child.name}` is operand "
                    f"{position + 1} of '{operator.label}' and operand {index + 1} of '{node.operator.label}'"
                )
                raise fault_at(INVALID_COMPLEX_PATTERN, child, message)

    def _identify_intrinsic(self, node: PatternNode) -> None:
        """`(intrinsic_void 42, ...)` is the long way to write the intrinsic of that number."""
        intrinsics = self._context.target.intrinsics()
        number = node.children[0].value if node.children else 0
        if not 1 <= number <= len(intrinsics):
            message = f"The first operand of '{node.operator.label}' must be the number of an intrinsic"
            raise fault_at(INVALID_PATTERN, node, message)
        operator = self._context.operator(intrinsics[number - 1])
        if operator is None or operator.identifier is None:
            raise follow_on(node.span)
        node.operator = operator
        node.types = node.types if len(node.types) == len(operator.results) else operator.results
        node.children[0].operator = operator.identifier
