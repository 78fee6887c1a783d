"""The ever larger ranges that "expand selection" steps through."""

from typing import Final

from td_lsp.base.spans import Location
from td_lsp.base.text import SourceText
from td_lsp.ide.source.piece_memo import distinct_pieces
from td_lsp.syntax import cuts
from td_lsp.syntax.lexer import tokenize
from td_lsp.syntax.walk import path_to
from td_lsp.workspace.snapshot import Snapshot

# Each step nests the answer one level deeper, and JSON readers have limits.
_MOST_STEPS: Final = 50


def selection_ranges(snapshot: Snapshot, source: SourceText, offset: int) -> list[Location]:
    """Returns ranges around an offset, outermost first, each inside the one before."""
    candidates = [*_blocks_around(snapshot, source, offset), *_syntax_around(snapshot, source.path, offset)]
    ranges = [Location(source, 0, len(source.text))]
    for place in candidates:
        outer = ranges[-1]
        is_inside = place.source is source and outer.start <= place.start <= offset <= place.end <= outer.end
        if is_inside and (place.start, place.end) != (outer.start, outer.end):
            ranges.append(place)
    return ranges[-_MOST_STEPS:]


def _blocks_around(snapshot: Snapshot, source: SourceText, offset: int) -> list[Location]:
    openings: list[int] = []
    blocks: list[Location] = []
    for piece in distinct_pieces(snapshot, source.path):
        if piece.kind == cuts.OPENING:
            openings.append(piece.offset)
        elif piece.kind == cuts.CLOSING and openings and (start := openings.pop()) <= offset <= piece.offset:
            blocks.append(Location(source, start, piece.offset + len(piece.text)))
    return blocks[::-1]


def _syntax_around(snapshot: Snapshot, path: str, offset: int) -> list[Location]:
    piece = snapshot.outline.piece_at(path, offset)
    inside = piece.relative(path, offset) if piece else None
    if piece is None or inside is None:
        return []
    tokens = [token for token in tokenize(piece.text) if token.start <= inside < token.end]
    ranges = [(node.start, node.end) for node in path_to(piece.parse(), inside)]
    return [piece.locate(*each) for each in ranges + [(token.start, token.end) for token in tokens]]
