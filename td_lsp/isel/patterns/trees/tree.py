"""The nodes of a pattern."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.isel.patterns.types.constraints import Constraint, Step
from td_lsp.isel.patterns.types.typesets import TypeSet
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.operators.intrinsics import Intrinsic
from td_lsp.machine.operators.nodes import ComplexPattern, SDNode, Transform

ANY_NUMBER: Final = -1
INTRINSIC_NODES: Final = frozenset(["intrinsic_void", "intrinsic_w_chain", "intrinsic_wo_chain"])


class Scope:
    """One use of a fragment whose predicate reads its operands. It gets its final number when a table is built."""

    __slots__ = ("number",)

    def __init__(self, number: int) -> None:
        self.number = number


class ScopedName:
    """The name under which a fragment's predicate knows a node."""

    __slots__ = ("name", "scope")

    def __init__(self, scope: Scope, name: str) -> None:
        self.scope = scope
        self.name = name


class PredicateCall:
    __slots__ = ("predicate", "scope")

    def __init__(self, predicate: Predicate, scope: Scope | None) -> None:
        self.predicate = predicate
        self.scope = scope


class TypeSlot:
    """An input operand of an instruction, as a result pattern fills it."""

    __slots__ = ("constraint", "defaults", "is_skipped", "operand", "parts", "width")

    def __init__(
        self, operand: Operand, constraint: Constraint, parts: list[Constraint], defaults: list["PatternNode"]
    ) -> None:
        self.operand = operand
        self.constraint = constraint
        self.parts = parts
        self.width = len(parts) or 1
        self.defaults = defaults
        self.is_skipped = False
        """Whether it always takes its defaults, since an operand without any follows."""


class Operator:
    """What a record means in a pattern, as an operator or as a leaf. There is one for each."""

    __slots__ = (
        "arity",
        "complex",
        "constrained",
        "constraints",
        "effects",
        "identifier",
        "inputs",
        "instruction",
        "intrinsic",
        "is_commutative",
        "kind",
        "number",
        "properties",
        "record",
        "results",
        "sdnode",
        "stated",
        "stated_unnamed",
        "transform",
        "width",
        "word",
    )

    def __init__(self, kind: int, record: Record | None, number: int) -> None:
        self.kind = kind
        self.record = record
        self.number = number
        self.word = "" if record is None or record.is_anonymous else record.name
        """The name, to compare with those that llvm-tblgen treats specially."""
        self.results: tuple[TypeSet, ...] = ()
        """An unknown type for each result."""
        self.arity = ANY_NUMBER
        self.properties = 0
        self.effects = 0
        """Those of the properties that say what flags an instruction needs."""
        self.is_commutative = False
        self.width = 1
        """How many machine operands a match yields."""
        self.constraints: list[Constraint] = []
        self.constrained: list[int] = []
        """The operands that the constraints of an SDNode or intrinsic mention."""
        self.stated: Constraint | None = None
        self.stated_unnamed: Constraint | None = None
        self.inputs: list[TypeSlot] = []
        self.sdnode: SDNode | None = None
        self.intrinsic: Intrinsic | None = None
        self.identifier: Operator | None = None
        """The first child of an intrinsic."""
        self.instruction: Instruction | None = None
        self.complex: ComplexPattern | None = None
        self.transform: Transform | None = None

    @property
    def name(self) -> str:
        """As the notes of the table print it."""
        if self.sdnode is not None:
            return self.sdnode.record.name
        return "?" if self.record is None else self.record.name

    @property
    def label(self) -> str:
        """As messages name it."""
        return "?" if self.record is None else self.record.label


class PatternNode:
    """Inference changes nodes in place. Finished patterns share them, and nothing changes them any more."""

    __slots__ = (
        "aliases",
        "calls",
        "changed_at",
        "checked_at",
        "children",
        "extent",
        "fragment",
        "history",
        "name",
        "name_span",
        "operator",
        "span",
        "transform",
        "types",
        "value",
    )

    def __init__(self, operator: Operator, children: list["PatternNode"], span: Span, extent: Span | None) -> None:
        self.operator = operator
        self.children = children
        self.types = operator.results
        self.value = 0
        self.name = ""
        self.aliases: tuple[ScopedName, ...] = ()
        self.calls: tuple[PredicateCall, ...] = ()
        self.transform: Record | None = None
        self.span = span
        """The operator or leaf as written; for a node from a fragment, the use of that fragment."""
        self.extent = extent
        """The whole operand with its casts, short of its name. None for the inner nodes of a fragment."""
        self.name_span: Span | None = None
        self.fragment: Record | None = None
        """The fragment, named in the pattern, that this node came from."""
        self.history: Step | None = None
        self.changed_at = 0
        self.checked_at = -1

    @property
    def kind(self) -> int:
        return self.operator.kind

    @property
    def is_leaf(self) -> bool:
        return self.operator.kind >= kinds.FIRST_LEAF

    def with_children(self, children: list["PatternNode"]) -> "PatternNode":
        copy = PatternNode(self.operator, children, self.span, self.extent)
        copy.types = self.types
        copy.value = self.value
        copy.name = self.name
        copy.aliases = self.aliases
        copy.calls = self.calls
        copy.transform = self.transform
        copy.name_span = self.name_span
        copy.fragment = self.fragment
        copy.history = self.history
        return copy

    def clone(self) -> "PatternNode":
        children = self.children
        return self.with_children([child.clone() for child in children] if children else children)

    def preorder(self) -> list["PatternNode"]:
        nodes: list[PatternNode] = []
        self.add_to(nodes)
        return nodes

    def add_to(self, nodes: list["PatternNode"]) -> None:
        nodes.append(self)
        for child in self.children:
            child.add_to(nodes)


NO_CHILDREN: Final[list[PatternNode]] = []
"""Shared by all leaves, to save memory."""


def same_types(first: PatternNode, second: PatternNode) -> bool:
    if first.types is second.types:
        return True
    if len(first.types) != len(second.types):
        return False
    return all(types.meaning is second.types[index].meaning for index, types in enumerate(first.types))


def subject(node: PatternNode) -> str:
    """Returns how messages refer to a node."""
    if node.name:
        return f"`${node.name}`"
    if node.fragment is not None and node.extent is not None:
        return f"`{node.fragment.label}`"
    return f"`{node.value if node.operator.kind == kinds.INTEGER else node.operator.label}`"
