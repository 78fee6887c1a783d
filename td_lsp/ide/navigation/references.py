"""Find references, and highlight those of one file."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.spans import Location, Span
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.navigation.includes import include_at, included_files
from td_lsp.ide.navigation.lookups import lookups_of
from td_lsp.ide.navigation.name_sets import name_set_at, name_sets_of
from td_lsp.ide.source.dag_names import dag_name_at
from td_lsp.ide.source.resolved_names import occurrences
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.ide.views.generated_records import records_named_at
from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot

_WORD: Final = re.compile(r"\w+", re.ASCII)


@dataclass(frozen=True)
class Reference:
    location: Location
    is_declaration: bool = False


def references(snapshot: Snapshot, path: str, offset: int) -> list[Reference]:
    if include := include_at(snapshot, path, offset):
        return [Reference(link.name) for link in included_files(snapshot) if link.path == include.path]
    spot = spot_at(snapshot, path, offset)
    return [] if spot is None else _distinct(_references_at(spot, snapshot.outline.pieces, with_lookups=True))


def highlights(snapshot: Snapshot, path: str, offset: int) -> list[Reference]:
    spot = spot_at(snapshot, path, offset)
    found = [] if spot is None else _references_at(spot, snapshot.outline.pieces_in(path), with_lookups=False)
    return _distinct(reference for reference in found if reference.location.path == path)


def symbol_references(snapshot: Snapshot, symbol: Symbol, pieces: Iterable[Piece]) -> list[Reference]:
    """Returns the places where a symbol's name is written and means that symbol."""
    return _distinct(_written(snapshot, pieces_that_may_use(pieces, symbol), lambda other: _is_same(symbol, other)))


def pieces_that_may_use(pieces: Iterable[Piece], symbol: Symbol) -> list[Piece]:
    mentioning = pieces_mentioning(pieces, [symbol.name])
    if symbol.kind != "template argument":
        return mentioning
    # Outside its class it can only be a named argument.
    assigns = re.compile(rf"{re.escape(symbol.name)}\s*(?:=|/[/*])").search
    return [piece for piece in mentioning if piece is symbol.span.anchor or assigns(piece.text)]


def pieces_mentioning(pieces: Iterable[Piece], names: Collection[str]) -> list[Piece]:
    """Searches the text, so that only a few statements need their names resolved."""
    if len(names) == 1:
        [name] = names
        whole_word = re.compile(rf"{re.escape(name)}(?<![\w$!]{re.escape(name)})(?!\w)", re.ASCII).search
        return [piece for piece in pieces if name in piece.text and whole_word(piece.text)]
    wanted = set(names)
    return [piece for piece in pieces if not wanted.isdisjoint(_WORD.findall(piece.text))]


def _references_at(spot: Spot, pieces: list[Piece], with_lookups: bool) -> Iterator[Reference]:
    snapshot, occurrence = spot.snapshot, spot.occurrence
    if mentions := dag_name_at(spot):
        yield from (Reference(spot.piece.locate(each.start, each.end), each is mentions[0]) for each in mentions)
        return
    if occurrence is None and (picked := name_set_at(spot)) is not None:
        yield Reference(picked.span.locate())
        yield from (Reference(makers_of(record)[0].locate()) for record in picked.records)
        return
    if occurrence is not None and occurrence.symbol.kind != "def":
        yield from symbol_references(snapshot, occurrence.symbol, pieces)
        return
    named = occurrence.symbol.definition if occurrence is not None and not occurrence.is_declaration else None
    records = {record.name: record for record in ([named] if isinstance(named, Record) else records_named_at(spot))}
    if not records:
        return
    if len(records) == 1:
        yield from (Reference(record.span.locate(), True) for record in records.values())
    mentioning = pieces_mentioning(pieces, records)
    yield from _written(snapshot, mentioning, lambda other: other.kind == "def" and other.name in records)
    if with_lookups:
        lookups: list[Span] = list(dict.fromkeys(lookups_of(snapshot.program.units, records.keys())))
        lookups += name_sets_of(snapshot, list(records.values()))
        yield from (Reference(span.locate()) for span in lookups)


def _written(snapshot: Snapshot, pieces: list[Piece], is_wanted: Callable[[Symbol], bool]) -> Iterator[Reference]:
    for piece in pieces:
        for found in occurrences(snapshot, piece):
            if is_wanted(found.symbol):
                yield Reference(piece.locate(found.start, found.end), found.is_declaration)


def _is_same(symbol: Symbol, other: Symbol) -> bool:
    """A class may be declared ahead of its definition, so it is known by its name alone."""
    if symbol.name != other.name or symbol.kind != other.kind:
        return False
    return symbol.kind == "class" or symbol.span == other.span


def _distinct(found: Iterable[Reference]) -> list[Reference]:
    """A file that is included twice has each of its statements twice."""
    return list({(each.location.path, each.location.start): each for each in found}.values())
