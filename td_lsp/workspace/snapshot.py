"""What a feature may know about one root."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeVar, cast

from td_lsp.analysis.program.program import Program
from td_lsp.base.storage import Cache, Files
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.machine.target import Target
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.project import Project

Remembered = TypeVar("Remembered")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One root, from one edit to the next. Its records and patterns are evaluated on demand."""

    project: Project
    files: Files
    cache: Cache | None
    outline: Outline
    program: Program
    target: Target | None
    """None if the root defines no target, and so is `patterns`."""
    patterns: PatternChecker | None
    findings: Callable[[], list[Finding]]
    """Returns the diagnostics that have been found so far, as users see them."""
    is_checked: Callable[[], bool]
    """Tells whether every record has been checked by now."""
    lasting: dict[Hashable, object]
    """The same for all snapshots of a root. Whoever keeps something here drops it when it is out of date."""
    checker: Checker
    """For trying an edit, which ends the snapshot."""
    _remembered: dict[Hashable, object] = field(default_factory=dict)

    def remember(self, key: Hashable, compute: Callable[[], Remembered]) -> Remembered:
        """Computes something once, and keeps it until the next edit."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(Remembered, self._remembered[key])
