"""Finds the patterns that a question to the debugger is about."""

from collections.abc import Iterable
from itertools import islice
from typing import Final

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger.pattern_views import patterns_to_dot
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.snapshot import Snapshot

_MOST_DRAWN: Final = 4


def records_at(outline: Outline, program: Program, path: str, offset: int) -> Iterable[Record]:
    piece = outline.piece_at(path, offset)
    relative = None if piece is None else piece.relative(path, offset)
    return () if piece is None or relative is None else program.records_using(piece, relative)


def pattern_drawing(snapshot: Snapshot, path: str, offset: int) -> str | None:
    """Returns DOT for the first patterns that the text at an offset helps to make."""
    checker = snapshot.patterns
    if checker is None:
        return None
    records = records_at(snapshot.outline, snapshot.program, path, offset)
    matchable = checker.target.model(MatchablePatterns)
    patterns = list(islice((each for record in records for each in matchable.check(record).patterns), _MOST_DRAWN))
    return patterns_to_dot(patterns, checker.context) if patterns else None
