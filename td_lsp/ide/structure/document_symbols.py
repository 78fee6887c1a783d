"""The outline of a file."""

from dataclasses import dataclass, field
from typing import Final

from td_lsp.base.spans import Location
from td_lsp.ide.source.excerpts import excerpt
from td_lsp.ide.source.piece_memo import for_each_piece
from td_lsp.syntax import cuts, nodes
from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot

_KEYWORDS: Final = {nodes.Class: "class", nodes.Multiclass: "multiclass", nodes.Def: "def", nodes.Defm: "defm"}


@dataclass
class DocumentSymbol:
    name: str
    kind: str
    """The keyword that declares it, or `field`."""
    detail: str
    extent: Location
    selection: Location
    children: list["DocumentSymbol"] = field(default_factory=list)


@dataclass(frozen=True)
class _Entry:
    """A symbol whose places are relative to its piece."""

    name: str
    kind: str
    detail: str
    extent: tuple[int, int]
    selection: tuple[int, int]
    children: tuple["_Entry", ...] = ()


def document_symbols(snapshot: Snapshot, path: str) -> list[DocumentSymbol]:
    """`let`, `foreach` and `if` only group statements, so what they hold is listed in their place."""
    top: list[DocumentSymbol] = []
    blocks: list[tuple[DocumentSymbol | None, list[DocumentSymbol]]] = [(None, top)]
    for piece, entries in for_each_piece(snapshot, path, _entries_of_piece):
        symbols = _placed(piece, entries)
        siblings = blocks[-1][1]
        siblings += symbols
        if piece.kind == cuts.OPENING:
            blocks.append((symbols[0], symbols[0].children) if symbols else (None, siblings))
        elif piece.kind == cuts.CLOSING and len(blocks) > 1 and (defset := blocks.pop()[0]):
            defset.extent = Location(piece.source, defset.extent.start, piece.offset + len(piece.text))
    return top


def _placed(piece: Piece, entries: tuple[_Entry, ...]) -> list[DocumentSymbol]:
    symbols: list[DocumentSymbol] = []
    for entry in entries:
        extent, selection = piece.locate(*entry.extent), piece.locate(*entry.selection)
        if extent.source is selection.source is piece.source:
            children = _placed(piece, entry.children)
            symbols.append(DocumentSymbol(entry.name, entry.kind, entry.detail, extent, selection, children))
    return symbols


def _entries_of_piece(piece: Piece) -> tuple[_Entry, ...]:
    return _entries(piece.text, [piece.parse()])


def _entries(text: str, statements: list[nodes.Statement]) -> tuple[_Entry, ...]:
    return tuple(entry for statement in statements for entry in _entries_of(text, statement))


def _entries_of(text: str, statement: nodes.Statement) -> tuple[_Entry, ...]:
    def entry(kind: str, name: nodes.SyntaxNode, detail: str = "", body: list[nodes.Statement] | None = None) -> _Entry:
        extent = statement.start, statement.end
        return _Entry(_excerpt(text, name), kind, detail, extent, (name.start, name.end), _entries(text, body or []))

    match statement:
        case nodes.Class() | nodes.Multiclass() | nodes.Def() | nodes.Defm():
            keyword = _KEYWORDS[type(statement)]
            parents = ", ".join(parent.name.text for parent in statement.parents)
            body = None if isinstance(statement, nodes.Defm) else statement.body
            if statement.name is not None:
                return (entry(keyword, statement.name, parents, body),)
            if statement.parents:
                first = statement.parents[0]
                detail = _excerpt(text, first.arguments[0]) if first.arguments else ""
                return (entry(keyword, first.name, f"anonymous {detail}".rstrip(), body),)
        case nodes.FieldDeclaration():
            return (entry("field", statement.name, _excerpt(text, statement.type)),)
        case nodes.Defset() | nodes.DefsetOpening():
            members = statement.body if isinstance(statement, nodes.Defset) else None
            return (entry("defset", statement.name, _excerpt(text, statement.type), members),)
        case nodes.Defvar():
            return (entry("defvar", statement.name),)
        case nodes.Deftype():
            return (entry("deftype", statement.name, _excerpt(text, statement.type)),)
        case nodes.Let() | nodes.Foreach():
            return _entries(text, statement.body)
        case nodes.If():
            return _entries(text, statement.then + statement.otherwise)
        case nodes.Broken():
            return tuple(entry(keyword, name) for keyword, name in statement.declared[:1])
    return ()


def _excerpt(text: str, node: nodes.SyntaxNode) -> str:
    return excerpt(text, node.start, node.end)
