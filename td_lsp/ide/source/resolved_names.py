"""Remembers what the names of a statement stand for, until something that it read changes."""

from typing import cast

from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Occurrence
from td_lsp.syntax import cuts, nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.unfinished import parse_unfinished
from td_lsp.workspace.snapshot import Snapshot


def occurrences(snapshot: Snapshot, piece: Piece) -> list[Occurrence]:
    """Returns the names in order. One after a `let ... in` comes once for each field that it sets."""
    unit = snapshot.program.unit_of(piece)
    # What a block's `let` sets depends on the statements after it, which its unit does not read.
    if unit is None or piece.kind == cuts.OPENING:
        return _resolved(snapshot, piece)
    known = snapshot.remember(occurrences, lambda: _still_valid(snapshot))
    if unit not in known:
        known[unit] = _resolved(snapshot, piece)
    return known[unit]


def is_broken(piece: Piece) -> bool:
    return bool(piece.problems()) and isinstance(piece.parse(), (nodes.Broken, nodes.BrokenOpening))


def _resolved(snapshot: Snapshot, piece: Piece) -> list[Occurrence]:
    """A statement that does not parse is read as far as it goes, so its names keep their meaning during typing."""
    statement = parse_unfinished(piece, len(piece.text) + 1) if is_broken(piece) else piece.parse()
    found = symbols.resolve(snapshot.program, piece, statement).occurrences
    return [each for each in found if each.end <= len(piece.text)]


def _still_valid(snapshot: Snapshot) -> dict[Unit, list[Occurrence]]:
    before = cast(dict[Unit, list[Occurrence]], snapshot.lasting.get(occurrences, {}))
    valid = snapshot.lasting[occurrences] = {unit: found for unit, found in before.items() if unit.alive}
    return valid
