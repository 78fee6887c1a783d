"""Colours names by what they resolve to, and dims what the preprocessor skips."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from td_lsp.base.text import SourceText
from td_lsp.ide.source.piece_memo import distinct_pieces
from td_lsp.ide.source.resolved_names import occurrences
from td_lsp.workspace.snapshot import Snapshot

INACTIVE: Final = "inactive"
_LINE_CONTENT: Final = re.compile(r"\S[^\r\n]*")


class SemanticToken(NamedTuple):
    """It lies on one line. Its kind is a symbol's, or `INACTIVE`."""

    start: int
    end: int
    kind: str
    is_declaration: bool = False


def semantic_tokens(snapshot: Snapshot, source: SourceText, start: int, end: int) -> list[SemanticToken]:
    """Returns the tokens that touch a range, in order."""
    tokens = {token.start: token for token in (*_names(snapshot, source, start, end), *_inactive(snapshot, source))}
    return sorted(token for token in tokens.values() if token.end > start and token.start < end)


def _names(snapshot: Snapshot, source: SourceText, start: int, end: int) -> Iterator[SemanticToken]:
    for piece in distinct_pieces(snapshot, source.path):
        if piece.offset < end and piece.offset + len(piece.text) > start:
            for found in occurrences(snapshot, piece):
                place = piece.locate(found.start, found.end)
                if place.source is source:
                    yield SemanticToken(place.start, place.end, found.symbol.kind, found.is_declaration)


def _inactive(snapshot: Snapshot, source: SourceText) -> Iterator[SemanticToken]:
    for start, end in snapshot.outline.inactive.get(source.path, []):
        for line in _LINE_CONTENT.finditer(source.text, start, end):
            yield SemanticToken(line.start(), line.end(), INACTIVE)
