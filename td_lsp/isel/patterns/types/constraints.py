"""Type constraints, and the log of how they narrowed a node's types."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.isel.patterns.types.typesets import TypeSet

# The type is one of `Constraint.types`.
STATED: Final = 0
CAST: Final = 1
INPUT: Final = 2
OUTPUT: Final = 3
FIXED: Final = 4

# Two results have the same type.
SAME_NAME: Final = 5
SAME_ROOT: Final = 6
SAME_AS: Final = 7
INLINED: Final = 8

# The type belongs to a family.
FIRST_RELATION: Final = 9
IS_INTEGER: Final = 9
IS_FLOAT: Final = 10
IS_VECTOR: Final = 11
HAS_ELEMENT: Final = 12

# The type stands in a relation to another.
SMALLER: Final = 13
TYPE_SMALLER: Final = 14
ELEMENT_OF: Final = 15
SUBVECTOR_OF: Final = 16
SAME_COUNT: Final = 17
SAME_SIZE: Final = 18

ARBITRARY: Final = 19
UNTYPED_OPERAND: Final = 20
"""An operand of an instruction whose record gives no type."""


class Constraint:
    """One rule on types: an SDTypeConstraint, or what a leaf, a cast, a name or an operand implies.

    Its positions count operands from 0, and results from -1 downwards.
    """

    __slots__ = ("kind", "other", "owner", "position", "source", "span", "types")

    def __init__(
        self,
        kind: int,
        types: TypeSet,
        owner: Record | None = None,
        position: int = 0,
        other: int = 0,
        source: Record | None = None,
        span: Span | None = None,
    ) -> None:
        self.kind = kind
        self.types = types
        self.owner = owner
        """The operator that asks."""
        self.position = position
        self.other = other
        """The second position of a tie or relation. For an input, which sub-operand it is, from 1."""
        self.source = source
        """The record that gives the types, such as a register class."""
        self.span = span
        """Where the rule is written, if that is outside the pattern."""


class Step:
    """One narrowing of a result. A node's steps are linked from the newest back."""

    __slots__ = ("basis", "basis_result", "constraint", "fragment", "previous", "result", "span", "subject", "types")

    def __init__(self, constraint: Constraint, subject: str, span: Span, result: int, types: TypeSet) -> None:
        self.constraint = constraint
        self.subject = subject
        self.span = span
        self.result = result
        self.types = types
        """What was left afterwards."""
        self.previous: Step | None = None
        self.basis: Step | None = None
        """The newest step of the other node in a tie or relation."""
        self.basis_result = 0
        self.fragment: Record | None = None
        """The fragment in which this was inferred."""


def steps_of(newest: Step | None, result: int) -> list[Step]:
    """Returns the steps that changed the meaning of one result, oldest first."""
    steps: list[Step] = []
    while newest is not None:
        if newest.result == result:
            if steps and steps[-1].types.meaning is newest.types.meaning:
                steps.pop()
            steps.append(newest)
        newest = newest.previous
    return steps[::-1]
