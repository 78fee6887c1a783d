"""What GlobalISel makes of one pattern."""

from enum import Enum

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode


class Status(Enum):
    IMPORTED = "imported"
    SKIPPED = "skipped"
    IGNORED = "ignored"
    """Passed over on purpose, so that not even `-warn-on-skipped-patterns` names it."""
    REFUSED = "refused"
    """It makes the whole run fail."""


class Obstacle(Exception):
    """The first thing that keeps a pattern from being imported. In its texts, backquotes mark code.

    All patterns that one change would let through have the same `cause`.
    """

    def __init__(self, node: PatternNode, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.node = node
        self.cause = cause
        self.remedy = remedy


class Verdict:
    __slots__ = ("errors", "obstacle", "pattern", "status")

    def __init__(
        self,
        pattern: SelectionPattern,
        status: Status,
        obstacle: Obstacle | None = None,
        errors: tuple[Diagnostic, ...] = (),
    ) -> None:
        self.pattern = pattern
        self.status = status
        self.obstacle = obstacle
        """Set if it is skipped or ignored."""
        self.errors = errors
        """Why it is refused."""

    @property
    def reason(self) -> str:
        if self.obstacle is not None:
            return self.obstacle.cause
        return self.errors[0].message if self.errors else ""
