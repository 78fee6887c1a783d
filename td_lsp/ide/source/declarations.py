"""Declarations as they are written, for hover, completion and signature help."""

from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.program.usage import outermost_defm
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.spans import Span
from td_lsp.ide.source.excerpts import excerpt
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import path_to

_LONGEST_LINE: Final = 80


@dataclass(frozen=True)
class Parameter:
    symbol: Symbol
    text: str


def place_name(span: Span) -> str:
    return span.locate().short_name()


def declaring_node(name: Span) -> tuple[Piece | None, nodes.SyntaxNode | None]:
    """Returns the innermost statement or parameter that holds a span."""
    piece = name.anchor
    if not isinstance(piece, Piece):
        return None, None
    holders = path_to(piece.parse(), name.start)
    return piece, next(node for node in reversed(holders) if isinstance(node, (nodes.Statement, nodes.Parameter)))


def is_written_whole(record: Record) -> bool:
    """Tells a name that stands after `def` from one that is built by pasting."""
    place = record.span.locate()
    return outermost_defm(record) is None and place.source.text[place.start : place.end] == record.name


def parameters(template: Class | Multiclass) -> list[Parameter]:
    piece, node = declaring_node(template.span)
    if piece is None or not isinstance(node, (nodes.Class, nodes.Multiclass)):
        return []
    written = {each.name.text: excerpt(piece.text, each.start, each.end) for each in node.parameters}
    return [Parameter(symbol, written.get(symbol.name, symbol.name)) for symbol in symbols.parameters_of(template)]


def declaration(symbol: Symbol) -> str:
    """Returns a symbol's declaration in TableGen's syntax, without its body."""
    definition = symbol.definition
    if isinstance(definition, (Class, Multiclass)):
        texts = [parameter.text for parameter in parameters(definition)]
        head = f"{symbol.kind} {symbol.name}"
        if len(head) + sum(len(text) + 2 for text in texts) > _LONGEST_LINE:
            return head + "<\n" + ",\n".join(f"    {text}" for text in texts) + ">" + _parents(definition)
        return head + (f"<{', '.join(texts)}>" if texts else "") + _parents(definition)
    piece, node = declaring_node(symbol.span)
    if isinstance(definition, Record):
        # In a multiclass or a loop, the arguments as written are not this record's.
        if piece and isinstance(node, nodes.Def) and node.parents and is_written_whole(definition):
            return excerpt(piece.text, node.start, node.parents[-1].end)
        return f"def {definition.label}{_parents(definition)}"
    if piece and isinstance(node, (nodes.Defvar, nodes.Deftype, nodes.Parameter)) and node.name.text == symbol.name:
        return excerpt(piece.text, node.start, node.end).removesuffix(";")
    return f"{symbol.type} {symbol.name}" if symbol.type else symbol.name


def _parents(definition: Class | Multiclass | Record) -> str:
    names = [parent.name for parent in symbols.parents_of(definition)]
    return f" : {', '.join(names)}" if names else ""
