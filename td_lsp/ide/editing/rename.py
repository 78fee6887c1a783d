"""Rename, which refuses where changing the written names would change what the files mean."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.spans import Location, Span
from td_lsp.ide.editing.rename_dag_names import check_dag_name_is_private, check_new_dag_name
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.navigation.lookups import lookups_of
from td_lsp.ide.navigation.references import pieces_mentioning, pieces_that_may_use, symbol_references
from td_lsp.ide.source.dag_names import Mention, dag_name_at
from td_lsp.ide.source.declarations import is_written_whole, place_name
from td_lsp.ide.source.resolved_names import is_broken, occurrences
from td_lsp.ide.source.spot import Spot, spot_at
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


@dataclass(frozen=True)
class Renaming:
    name: Location
    """The name under the cursor."""
    declaration: Location
    edits: list[Location]


def prepare_rename(snapshot: Snapshot, path: str, offset: int) -> Renaming:
    """Makes the checks that need no new name and no evaluation. The result has no edits yet."""
    spot = _spot(snapshot, path, offset)
    if mentions := dag_name_at(spot):
        check_dag_name_is_private(spot, mentions[0].text)
        here = next(each for each in mentions if each.start - 1 <= spot.offset <= each.end)
        return Renaming(_locate(spot, here), _locate(spot, mentions[0]), [])
    symbol = _symbol(spot)
    assert spot.occurrence is not None
    return Renaming(spot.locate(spot.occurrence), symbol.span.locate(), [])


def rename(snapshot: Snapshot, path: str, offset: int, new_name: str, progress: Callable[[float], None]) -> Renaming:
    prepared, spot = prepare_rename(snapshot, path, offset), _spot(snapshot, path, offset)
    if mentions := dag_name_at(spot):
        check_new_dag_name(spot, mentions[0].text, new_name)
        return Renaming(prepared.name, prepared.declaration, [_locate(spot, each) for each in mentions])
    symbol = _symbol(spot)
    if new_name == "NAME" or [(token.kind, token.text) for token in tokenize(new_name)] != [("NAME", new_name)]:
        raise RenameRefused(f"'{new_name}' is not a name that TableGen accepts")
    edits = [found.location for found in symbol_references(snapshot, symbol, snapshot.outline.pieces)]
    if new_name != symbol.name:
        _check_name_is_free(snapshot, symbol, new_name, edits)
    _check_no_broken_mention(snapshot, symbol)
    if symbol.kind == "field":
        _check_no_shared_let(snapshot, symbol, edits)
    if isinstance(symbol.definition, Record):
        _check_own_name_is_not_pasted(symbol.definition)
        _check_no_lookup(snapshot, symbol.name, progress)
    return Renaming(prepared.name, prepared.declaration, edits)


def _spot(snapshot: Snapshot, path: str, offset: int) -> Spot:
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        raise RenameRefused("There is no declared name here to rename")
    return spot


def _locate(spot: Spot, mention: Mention) -> Location:
    return spot.piece.locate(mention.start, mention.end)


def _symbol(spot: Spot) -> Symbol:
    occurrence = spot.occurrence
    if occurrence is None or occurrence.symbol.kind == "def":
        _check_not_pasted_here(spot)
    if occurrence is None:
        raise RenameRefused("There is no declared name here to rename")
    symbol = occurrence.symbol
    if isinstance(symbol.definition, Record) and not is_written_whole(symbol.definition):
        maker = place_name(makers_of(symbol.definition)[0])
        raise RenameRefused(f"The name '{symbol.name}' is built by pasting, at {maker}: it is not written in one place")
    return symbol


def _check_not_pasted_here(spot: Spot) -> None:
    for node in spot.nodes:
        if isinstance(node, (nodes.Def, nodes.Defm)) and node.name is not None and node.name in spot.nodes:
            in_multiclass = any(isinstance(outer, nodes.Multiclass) for outer in spot.nodes)
            if isinstance(node, nodes.Defm) or in_multiclass or not isinstance(node.name, nodes.Name):
                raise RenameRefused("Names of records are built from this one by pasting, so their uses would break")


def _check_name_is_free(snapshot: Snapshot, symbol: Symbol, new_name: str, edits: list[Location]) -> None:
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
    if symbol.kind == "field":
        for holder in (
            *symbols.global_names(program, "class").values(),
            *symbols.global_names(program, "def").values(),
        ):
            if isinstance(holder, (Class, Record)) and holder.shape.field(new_name) and holder.shape.field(symbol.name):
                yield from (field for field in symbols.fields_of(holder) if field.name == new_name)
    for piece in _edited_pieces_mentioning(snapshot, edits, new_name):
        for found in occurrences(snapshot, piece):
            if found.symbol.name == new_name and found.symbol.kind not in ("class", "multiclass", "deftype"):
                yield found.symbol
    for edit in edits if symbol.kind != "field" else ():
        if spot := spot_at(snapshot, edit.path, edit.start):
            scope = symbols.resolve(program, spot.piece, spot.piece.parse()).scope_at(spot.offset)
            yield from (visible for visible in scope if visible.name == new_name)


def _check_no_broken_mention(snapshot: Snapshot, symbol: Symbol) -> None:
    for piece in pieces_that_may_use(snapshot.outline.pieces, symbol):
        if is_broken(piece):
            place = place_name(Span(piece, 0, 0))
            raise RenameRefused(f"The statement at {place} mentions '{symbol.name}' but does not parse: mend it first")


def _check_no_shared_let(snapshot: Snapshot, symbol: Symbol, edits: list[Location]) -> None:
    for spot in filter(None, (spot_at(snapshot, edit.path, edit.start) for edit in edits)):
        for found in occurrences(snapshot, spot.piece):
            if found.start == spot.offset and found.symbol.span != symbol.span:
                place, other = place_name(Span(spot.piece, found.start, found.end)), found.symbol.owner
                raise RenameRefused(f"The let at {place} also sets another field '{symbol.name}', that of {other}")


def _check_own_name_is_not_pasted(record: Record) -> None:
    """Catches a class that finds a def's partner with `!cast<T>(NAME # "_suffix")`."""
    record.unit.check()
    for span, names in (record.unit.lookups or {}).items():
        if partner := next((name for name in sorted(names) if record.name in name and name != record.name), None):
            raise RenameRefused(f"The name '{partner}' seems built from this one by pasting, at {place_name(span)}")


def _check_no_lookup(snapshot: Snapshot, name: str, progress: Callable[[float], None]) -> None:
    """Any field of any record may compute the name, so all of them must have been read."""
    units = snapshot.program.units
    for index, unit in enumerate(units):
        progress(index / len(units))
        unit.check()
        for span in lookups_of([unit], [name]):
            raise RenameRefused(
                f"The name '{name}' is also built from strings, by pasting or as a literal, at {place_name(span)}"
            )
