"""The ranges that an editor can fold. They come from tokens, so a broken statement folds too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from td_lsp.base.text import SourceText
from td_lsp.ide.source.piece_memo import for_each_piece
from td_lsp.syntax import cuts
from td_lsp.syntax.lexer import STATEMENT_KEYWORDS, tokenize
from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot

_CLOSERS: Final = {"{": "}", "[": "]", "(": ")"}
_LINE_START: Final = r"(?<![^\r\n])[ \t]*"
_RUNS: Final = (
    ("comment", re.compile(rf"{_LINE_START}//[^\r\n]*(?:(?:\r\n|\r|\n)[ \t]*//[^\r\n]*)+")),
    ("imports", re.compile(rf'{_LINE_START}include\s*"[^\r\n]*(?:\s+include\s*"[^\r\n]*)+')),
)
_CONDITIONAL: Final = re.compile(rf"{_LINE_START}#(ifdef|ifndef|else|endif)\b")
_ONLY_CLOSES: Final = re.compile(r"\s*[\]})]")


@dataclass(frozen=True)
class Fold:
    first_line: int
    last_line: int
    kind: str | None
    """`comment`, `imports` or `region`, as in LSP."""


@dataclass(frozen=True)
class _Extent:
    start: int
    end: int
    kind: str | None = None


def folds(snapshot: Snapshot, source: SourceText) -> list[Fold]:
    """Returns the longest fold that starts on each line. A line that starts with the closing bracket stays in view."""
    by_first_line: dict[int, Fold] = {}
    for extent in (*_extents_of_statements(snapshot, source), *_extents_of_lines(source.text)):
        first, last = source.position(extent.start)[0], source.position(extent.end)[0]
        if extent.kind == "region" or (extent.kind is None and _ONLY_CLOSES.match(source.line_text(last))):
            last -= 1
        if last > (by_first_line[first].last_line if first in by_first_line else first):
            by_first_line[first] = Fold(first, last, extent.kind)
    return [by_first_line[line] for line in sorted(by_first_line)]


def _extents_of_statements(snapshot: Snapshot, source: SourceText) -> Iterator[_Extent]:
    openings: list[int] = []
    previous_end = 0
    for piece, extents in for_each_piece(snapshot, source.path, _extents_of_piece):
        yield from _block_comments(source.text, previous_end, piece.offset)
        previous_end = piece.locate(len(piece.text), len(piece.text)).end
        for extent in extents:
            place = piece.locate(extent.start, extent.end)
            if place.source is source:
                yield _Extent(place.start, place.end, extent.kind)
        if piece.kind == cuts.OPENING:
            openings.append(piece.offset)
        elif piece.kind == cuts.CLOSING and openings:
            yield _Extent(openings.pop(), piece.offset)
    yield from _block_comments(source.text, previous_end, len(source.text))


def _block_comments(text: str, start: int, end: int) -> Iterator[_Extent]:
    if text.find("/*", start, end) >= 0:
        for token in tokenize(text[start:end]):
            if token.kind == "COMMENT":
                yield _Extent(start + token.start, start + token.end, "comment")


def _extents_of_piece(piece: Piece) -> tuple[_Extent, ...]:
    """A statement folds from its first line, and so does each bracket, code block and comment."""
    extents: list[_Extent] = []
    brackets: list[tuple[str, int, int | None]] = []
    statement: int | None = None
    for token in tokenize(piece.text):
        if token.kind in STATEMENT_KEYWORDS:
            statement = token.start
        elif token.kind in _CLOSERS:
            brackets.append((_CLOSERS[token.kind], token.start, statement))
        elif brackets and token.kind == brackets[-1][0]:
            _, start, statement = brackets.pop()
            extents.append(_Extent(start, token.end))
        elif token.kind in ("CODE", "COMMENT"):
            extents.append(_Extent(token.start, token.end, "comment" if token.kind == "COMMENT" else None))
        if token.kind in (";", "}") and statement is not None and (not brackets or brackets[-1][1] < statement):
            extents.append(_Extent(statement, token.end))
            statement = None if token.kind == ";" else statement
    return tuple(extent for extent in extents if any(end in piece.text[extent.start : extent.end] for end in "\r\n"))


def _extents_of_lines(text: str) -> Iterator[_Extent]:
    for kind, pattern in _RUNS:
        yield from (_Extent(run.start(), run.end(), kind) for run in pattern.finditer(text))
    branches: list[int] = []
    for directive in _CONDITIONAL.finditer(text) if "#if" in text else ():
        if directive[1] in ("else", "endif") and branches:
            yield _Extent(branches.pop(), directive.start(), "region")
        if directive[1] != "endif":
            branches.append(directive.start())
