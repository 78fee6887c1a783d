"""A SelectionDAG, as far as its printed form tells."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Final, NamedTuple

UNKNOWN_TYPE: Final = "?"
CHAIN: Final = "ch"
GLUE: Final = "glue"
ENTRY_TOKEN: Final = "EntryToken"

_PRINTED_TYPES: Final = {"Other": CHAIN, "Glue": GLUE, "untyped": "Untyped"} | dict.fromkeys(
    ("iPTR", "cPTR", "pAny", "iPTRAny", "iAny", "fAny", "vAny", "Any"), UNKNOWN_TYPE
)


@dataclass(eq=False, repr=False)
class DagNode:
    id: str
    """`t5` or a pointer. A leaf that is printed inside its users has its whole text as its id."""
    name: str
    """The operation as printed, or empty for a node that the log mentions but does not show."""
    types: tuple[str, ...] = ()
    operands: list["Value"] = field(default_factory=list)
    flags: tuple[str, ...] = ()
    details: str = ""
    """What follows the name and flags: a constant's `<7>`, a register, a memory operand."""
    divergent: bool | None = None
    is_open: bool = False
    """The log does not show all of its operands."""
    opcode: str = ""
    """The key of its opcode, once it is bound to a target. Empty if that is not known."""
    pointer_digits: int = 0
    """How many of a pointer's last digits tell it from the others in its DAG."""

    @property
    def short_id(self) -> str:
        return f"0x{self.id[2:][-self.pointer_digits :]}" if self.id.startswith("0x") else self.id

    @property
    def is_inline(self) -> bool:
        """Whether LLVM prints it inside its users."""
        return not self.operands and not self.is_open and self.name != ENTRY_TOKEN

    @property
    def operation(self) -> str:
        return " ".join((self.name or "unknown", *self.flags)) + self.details

    @property
    def leaf_text(self) -> str:
        return " ".join((f"{self.name}:{','.join(self.types)}", *self.flags)) + self.details

    @property
    def label(self) -> str:
        """How messages name it."""
        return self.leaf_text if self.is_inline else self.short_id

    def __str__(self) -> str:
        operands = [str(operand) for operand in self.operands] + ["..."] * self.is_open
        text = f"{self.short_id}: {','.join(self.types) or UNKNOWN_TYPE} = {self.operation} {', '.join(operands)}"
        return self.id if self.id == self.leaf_text else text.rstrip()


class Value(NamedTuple):
    """One result of a node."""

    node: DagNode
    result: int = 0

    @property
    def type(self) -> str:
        return self.node.types[self.result] if self.result < len(self.node.types) else UNKNOWN_TYPE

    def __str__(self) -> str:
        return f"{self.node.label}:{self.result}" if self.result else self.node.label


def unseen(identifier: str, types: tuple[str, ...] = ()) -> DagNode:
    """Returns a node that the log does not show."""
    return DagNode(identifier, "", types, is_open=True)


def leaf(name: str, value_type: str, details: str, opcode: str = "") -> Value:
    node = DagNode("", name, (value_type,), details=details, opcode=opcode)
    node.id = node.leaf_text
    return Value(node)


def printed_type(name: str) -> str:
    """Returns how dumps spell one of the types of `ValueTypes.td`."""
    return _PRINTED_TYPES.get(name, name)


def is_same_type(first: str, second: str) -> bool | None:
    return None if UNKNOWN_TYPE in (first, second) else first.lower() == second.lower()


@dataclass(eq=False)
class Dag:
    nodes: list[DagNode]
    """Operands come before their users."""
    stage: str
    block: str = ""
    shows_all_uses: bool = True

    @property
    def title(self) -> str:
        return f"{self.block} ({self.stage})" if self.block else self.stage

    def roots(self) -> list[DagNode]:
        """Returns the nodes without users, the DAG's own root first."""
        used = {operand.node for node in self.nodes for operand in node.operands}
        return [node for node in reversed(self.nodes) if node not in used]

    def __str__(self) -> str:
        roots = set(self.roots())
        return "\n".join(str(node) for node in self.nodes if node.name and (node in roots or not node.is_inline))


def operands_first(roots: Iterable[DagNode], on_cycle: Callable[[DagNode, int], None] | None = None) -> list[DagNode]:
    """Orders all that the roots reach. `on_cycle` hears of each operand that leads back to its user."""
    order: list[DagNode] = []
    finished: dict[DagNode, bool] = {}
    for root in roots:
        stack = [] if root in finished else [(root, 0)]
        while stack:
            node, position = stack.pop()
            finished[node] = position == len(node.operands)
            if finished[node]:
                order.append(node)
                continue
            stack.append((node, position + 1))
            operand = node.operands[position].node
            if operand not in finished:
                stack.append((operand, 0))
            elif not finished[operand] and on_cycle:
                on_cycle(node, position)
    return order
