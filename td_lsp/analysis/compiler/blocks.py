"""Top-level `let` and `defset` blocks, which span many units."""

from typing import TYPE_CHECKING

from td_lsp.analysis.evaluation.inheritance import Let
from td_lsp.analysis.state.definitions import Definition
from td_lsp.analysis.values.types import ListType
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit


class Defset:
    def __init__(self, name: str, span: Span, list_type: ListType) -> None:
        self.name = name
        self.span = span
        self.type = list_type


class Block:
    def __init__(self, opening: "Unit", lets: list[Let], has_scope: bool, defset: Defset | None) -> None:
        self.opening = opening
        self.outer: Block | None = opening.block
        self.lets = lets
        """Its own and those of the blocks around it."""
        self.variables: dict[str, Definition] | None = {} if has_scope else None
        self.defset = defset
