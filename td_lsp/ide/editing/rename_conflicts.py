"""Why a new name cannot stand where the old one does, as far as the scopes tell."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.spans import Location, Span
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.navigation.references import pieces_mentioning, pieces_that_may_use
from td_lsp.ide.source.declarations import place_name
from td_lsp.ide.source.resolved_names import is_broken, occurrences
from td_lsp.ide.source.spot import spot_at
from td_lsp.syntax import nodes
from td_lsp.syntax.lexer import tokenize
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import walk
from td_lsp.workspace.snapshot import Snapshot

_GLOBAL_KINDS: Final = {
    "class": ("class", "deftype"),
    "deftype": ("class", "deftype"),
    "multiclass": ("multiclass",),
    "def": ("def", "variable"),
    "variable": ("def", "variable"),
}


def check_new_name(new_name: str) -> None:
    if new_name == "NAME" or [(token.kind, token.text) for token in tokenize(new_name)] != [("NAME", new_name)]:
        raise RenameRefused(f"'{new_name}' is not a name that TableGen accepts")


def check_new_operand_name(new_name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*", new_name, re.ASCII):
        raise RenameRefused(f"'${new_name}' is not a name that TableGen accepts")


def check_name_is_free(snapshot: Snapshot, symbol: Symbol, new_name: str, edits: list[Location]) -> None:
    clash = next(_namesakes(snapshot, symbol, new_name, edits), None)
    if clash is not None:
        raise RenameRefused(f"The name '{new_name}' is taken by the {clash.kind} at {place_name(clash.span)}")
    if symbol.kind in ("variable", "template argument", "field"):
        for piece in _edited_pieces_mentioning(snapshot, edits, new_name):
            _check_is_not_text(snapshot, piece, new_name)


def _edited_pieces_mentioning(snapshot: Snapshot, edits: list[Location], name: str) -> Iterable[Piece]:
    edited = dict.fromkeys(filter(None, (snapshot.outline.piece_at(edit.path, edit.start) for edit in edits)))
    return pieces_mentioning(edited, [name])


def _check_is_not_text(snapshot: Snapshot, piece: Piece, name: str) -> None:
    """In a def's name and right of `#`, a word stands for itself only while no variable has it."""
    resolved = {found.start for found in occurrences(snapshot, piece)}
    for node in walk(piece.parse()):
        is_word = isinstance(node, nodes.Name) and node.text == name and piece.text[node.start] not in "$!"
        if is_word and node.start not in resolved:
            place = place_name(Span(piece, node.start, node.end))
            raise RenameRefused(f"The name '{name}' is taken: it is pasted as text at {place}")


def _namesakes(snapshot: Snapshot, symbol: Symbol, new_name: str, edits: list[Location]) -> Iterator[Symbol]:
    """Yields what the new name would collide with, hide, or be hidden by."""
    program = snapshot.program
    for kind in _GLOBAL_KINDS.get(symbol.kind, ()):
        if (definition := symbols.global_names(program, kind).get(new_name)) is not None:
            yield symbols.symbol_of(definition)
    if symbol.kind in ("class", "multiclass", "deftype"):
        return
    pieces = list(_edited_pieces_mentioning(snapshot, edits, new_name))
    if symbol.kind == "field":
        for holder in (
            *symbols.global_names(program, "class").values(),
            *symbols.global_names(program, "def").values(),
        ):
            if isinstance(holder, (Class, Record)) and holder.shape.field(symbol.name):
                if holder.shape.field(new_name):
                    yield from (field for field in symbols.fields_of(holder) if field.name == new_name)
                # A class may have no def yet, in which the trial would see that the field hides something.
                if isinstance(holder, Class):
                    pieces += pieces_mentioning([holder.unit.piece], [new_name])
    for piece in pieces:
        for found in occurrences(snapshot, piece):
            if found.symbol.name == new_name and found.symbol.kind not in ("class", "multiclass", "deftype"):
                yield found.symbol
    for edit in edits if symbol.kind != "field" else ():
        if spot := spot_at(snapshot, edit.path, edit.start):
            scope = symbols.resolve(program, spot.piece, spot.piece.parse()).scope_at(spot.offset)
            yield from (visible for visible in scope if visible.name == new_name)


def check_no_broken_mention(snapshot: Snapshot, symbol: Symbol) -> None:
    for piece in pieces_that_may_use(snapshot.outline.pieces, symbol):
        if is_broken(piece):
            place = place_name(Span(piece, 0, 0))
            raise RenameRefused(f"The statement at {place} mentions '{symbol.name}' but does not parse: mend it first")
