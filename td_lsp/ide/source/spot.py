"""A place in a statement, with what is written there."""

from dataclasses import dataclass
from functools import cached_property

from td_lsp.analysis.symbols.occurrences import Occurrence
from td_lsp.base.spans import Location
from td_lsp.ide.source.resolved_names import occurrences
from td_lsp.syntax.nodes import SyntaxNode
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import path_to
from td_lsp.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Spot:
    snapshot: Snapshot
    piece: Piece
    offset: int
    """In the piece."""

    @cached_property
    def nodes(self) -> list[SyntaxNode]:
        """The nodes that hold it, outermost first."""
        return path_to(self.piece.parse(), self.offset)

    @cached_property
    def occurrence(self) -> Occurrence | None:
        found = occurrences(self.snapshot, self.piece)
        return next((each for each in found if each.start <= self.offset <= each.end), None)

    def locate(self, part: SyntaxNode | Occurrence) -> Location:
        return self.piece.locate(part.start, part.end)


def spot_at(snapshot: Snapshot, path: str, offset: int) -> Spot | None:
    piece = snapshot.outline.piece_at(path, offset)
    inside = None if piece is None else piece.relative(path, offset)
    return None if piece is None or inside is None else Spot(snapshot, piece, inside)
