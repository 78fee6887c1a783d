"""When a `$name` can be renamed: nothing outside its statement may know it."""

import re
from collections.abc import Iterator

from td_lsp.analysis import symbols
from td_lsp.analysis.symbols import Symbol
from td_lsp.base.spans import Span
from td_lsp.ide.dag_names import mentions_in, statement_of
from td_lsp.ide.declarations import declaring_node, place_name
from td_lsp.ide.rename_refusal import RenameRefused
from td_lsp.ide.resolved_names import occurrences
from td_lsp.ide.spot import Spot
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot


def check_new_dag_name(spot: Spot, old_name: str, new_name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*", new_name, re.ASCII):
        raise RenameRefused(f"'${new_name}' is not a name that TableGen accepts")
    statement = statement_of(spot)
    taken = {each.text for each in mentions_in(spot.piece.text, statement.start, statement.end)}
    if new_name != old_name and (new_name in taken or next(_outside_uses(spot, new_name), None)):
        raise RenameRefused(f"The name '${new_name}' is taken in this statement or in what it inherits")


def check_dag_name_is_private(spot: Spot, name: str) -> None:
    statement = statement_of(spot)
    is_whole_pattern = isinstance(statement, nodes.Class) and _is_closed_pattern_class(spot, statement)
    if not isinstance(statement, (nodes.Def, nodes.Defm)) and not is_whole_pattern:
        raise RenameRefused(f"Other statements may rely on the name '${name}': it can only be renamed inside a def")
    if (use := next(_outside_uses(spot, name), None)) is not None:
        raise RenameRefused(f"The name '${name}' must agree with the {use.kind} {use.name} at {place_name(use.span)}")


def _is_closed_pattern_class(spot: Spot, statement: nodes.Class) -> bool:
    """A pattern class that takes no dag has all its names to itself."""
    found = spot.snapshot.program.find_class(statement.name.text)
    if found is None or "Pattern" not in found.lineage():
        return False
    return not any("dag" in str(parameter.type) for parameter in symbols.parameters_of(found))


def _outside_uses(spot: Spot, name: str) -> Iterator[Symbol]:
    """Yields what the statement builds on that knows the name too: a dag, a string, or a field of an encoding."""
    statement = statement_of(spot)
    pending = _symbols_in(spot.snapshot, spot.piece, statement)
    seen: set[Span] = set()
    while pending:
        symbol = pending.pop()
        if symbol.kind == "field" and symbol.name == name:
            yield symbol
        if symbol.span in seen or symbol.kind not in ("class", "multiclass", "variable"):
            continue
        seen.add(symbol.span)
        piece, node = declaring_node(symbol.span)
        if piece is None or node is None or (piece is spot.piece and node.start <= statement.start < node.end):
            continue
        if any(each.text == name for each in mentions_in(piece.text, node.start, node.end)):
            yield symbol
        pending += _symbols_in(spot.snapshot, piece, node)


def _symbols_in(snapshot: Snapshot, piece: Piece, node: nodes.Node) -> list[Symbol]:
    return [found.symbol for found in occurrences(snapshot, piece) if node.start <= found.start < node.end]
