"""When a `$name` can be renamed: nothing outside its statement may know it."""

import re
from collections.abc import Iterator

from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.base.spans import Span
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.source.dag_names import mentions_in, statement_of
from td_lsp.ide.source.declarations import declaring_node, place_name
from td_lsp.ide.source.resolved_names import occurrences
from td_lsp.ide.source.spot import Spot
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece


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
        raise RenameRefused(f"The name '${name}' must agree with its use at {place_name(use)}")


def _is_closed_pattern_class(spot: Spot, statement: nodes.Class) -> bool:
    """A pattern class that takes no dag has all its names to itself."""
    found = spot.snapshot.program.find_class(statement.name.text)
    if found is None or "Pattern" not in found.lineage():
        return False
    return not any("dag" in str(parameter.type) for parameter in symbols.parameters_of(found))


def _outside_uses(spot: Spot, name: str) -> Iterator[Span]:
    """Yields what the statement builds on that knows the name too: a dag, a string, or a field of an encoding."""
    node = statement_of(spot)
    statement = Span(spot.piece, node.start, node.end)
    pending = [statement, *(span for span in _contributions(spot) if not statement.contains(span))]
    seen = set(pending)
    for span in pending:
        piece = span.anchor
        if not isinstance(piece, Piece):
            continue
        if span is not statement and any(each.text == name for each in mentions_in(piece.text, span.start, span.end)):
            yield span
        for symbol in (
            found.symbol for found in occurrences(spot.snapshot, piece) if span.start <= found.start < span.end
        ):
            if symbol.kind == "field" and symbol.name == name:
                yield symbol.span
            elif symbol.kind in ("class", "multiclass", "variable") and symbol.span not in seen:
                seen.add(symbol.span)
                whole = _statement_around(symbol.span)
                pending += [] if whole.contains(statement) or statement.contains(whole) else [whole]


def _contributions(spot: Spot) -> list[Span]:
    """Returns the values that the statement's records end up with, such as an outer `let`'s, and their `defm`s."""
    records = list(spot.snapshot.program.records_using(spot.piece, spot.offset))
    of_each_shape = {record.shape: record for record in records}.values()
    values = dict.fromkeys(record.span_of(field) for record in of_each_shape for field in record.field_names())
    defms = dict.fromkeys(label.span for record in records for label in record.chain()[1:])
    return [*values, *map(_statement_around, defms)]


def _statement_around(span: Span) -> Span:
    piece, node = declaring_node(span)
    return span if piece is None or node is None else Span(piece, node.start, node.end)
