"""Keeps what was computed from a piece's text alone, since editors ask for whole files after every keystroke."""

from collections.abc import Callable
from typing import TypeVar, cast

from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot

Result = TypeVar("Result")


def distinct_pieces(snapshot: Snapshot, path: str) -> list[Piece]:
    """Returns a file's pieces in order, once each even if the file is included twice."""
    return list({(piece.offset, piece.kind): piece for piece in snapshot.outline.pieces_in(path)}.values())


def for_each_piece(snapshot: Snapshot, path: str, compute: Callable[[Piece], Result]) -> list[tuple[Piece, Result]]:
    """Computes a result for each piece of a file, except those whose text had one the last time."""
    known = cast(dict[str, Result], snapshot.lasting.get((compute, path), {}))
    pieces = distinct_pieces(snapshot, path)
    results = {piece.text: known[piece.text] if piece.text in known else compute(piece) for piece in pieces}
    snapshot.lasting[compute, path] = results
    return [(piece, results[piece.text]) for piece in pieces]
