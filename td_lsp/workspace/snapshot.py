"""What a feature may know about one root."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar, cast

from td_lsp.base.storage import Cache, Files

if TYPE_CHECKING:
    from td_lsp.analysis.program import Program
    from td_lsp.syntax.outline import Outline
    from td_lsp.workspace.project import Project

Remembered = TypeVar("Remembered")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One root, from one edit to the next. Its records and patterns are evaluated on demand."""

    project: "Project"
    files: Files
    cache: Cache | None
    outline: "Outline"
    program: "Program"
    patterns: object | None
    """None if the root defines no target."""
    _remembered: dict[Hashable, object] = field(default_factory=dict)

    def remember(self, key: Hashable, compute: Callable[[], Remembered]) -> Remembered:
        """Computes something once, and keeps it until the next edit."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(Remembered, self._remembered[key])
