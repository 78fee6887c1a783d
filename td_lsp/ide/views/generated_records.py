"""What a `defm` or a `foreach` generates: the count for a code lens, and the records themselves."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.usage import outermost_defm
from td_lsp.analysis.records.printing import show_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location, Span
from td_lsp.ide.source.piece_memo import distinct_pieces, for_each_piece
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.syntax import nodes
from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot

_MAY_GENERATE: Final = re.compile(r"\b(?:defm|foreach)\b")
_MOST_SHOWN_IN_FULL: Final = 300
_MOST_LISTED: Final = 5_000


@dataclass(frozen=True)
class Generator:
    location: Location
    count: int


def generators(snapshot: Snapshot, path: str) -> list[Generator]:
    """Returns each outermost `defm` and `foreach` of a file. Those in a multiclass generate nothing by themselves."""
    found: list[Generator] = []
    for piece, statements in for_each_piece(snapshot, path, _generating_statements):
        for start, end in statements:
            count = len(_made_within(snapshot, piece, start, end))
            found.append(Generator(piece.locate(start, start), count))
    return [generator for generator in found if generator.location.path == path]


def records_named_at(spot: Spot) -> list[Record]:
    """Returns the records that a `def` or `defm` makes, if the spot is on its name."""
    for node in reversed(spot.nodes):
        if isinstance(node, (nodes.Def, nodes.Defm)) and node.name is not None and node.name in spot.nodes:
            return [record for record in islice(_made_by(spot, node), _MOST_LISTED) if not record.is_anonymous]
    return []


def show_records(snapshot: Snapshot, path: str, offset: int | None) -> LinkedText:
    """Prints the records of the statement at an offset, or of the whole file, as `td-lsp records` does."""
    records = list(islice(_records_at(snapshot, path, offset), _MOST_LISTED + 1))
    document = LinkedText()
    count = f"More than {_MOST_LISTED:,} records" if len(records) > _MOST_LISTED else records_count(len(records))
    document.add(f"// {count}" + (f"; the first {_MOST_SHOWN_IN_FULL} in full" * (len(records) > _MOST_SHOWN_IN_FULL)))
    for record in records[:_MOST_SHOWN_IN_FULL]:
        document.add()
        _add_record(document, record)
    for record in records[_MOST_SHOWN_IN_FULL:_MOST_LISTED]:
        document.add(f"def {record.name};", record.span.locate())
    return document


def records_count(count: int) -> str:
    return "1 record" if count == 1 else f"{count:,} records"


def _add_record(document: LinkedText, record: Record) -> None:
    """Each field leads to the `let` or the declaration that gave it its value."""
    try:
        text = f"def {show_record(record)}"
    except Fault:
        document.add(f"def {record.name};  // A field has an error, so it can't be shown.", record.span.locate())
        return
    start, span = 0, record.span
    for field in sorted(record.shape.fields().values(), key=lambda field: not field.is_open):
        end = _end_of_entry(text, start, f" {field.name} = ")
        document.add(text[start:end], span.locate())
        start, span = end + 1, field.span
    document.add(text[start:].removesuffix("\n}\n"), span.locate())
    document.add("}", record.span.locate())


def _end_of_entry(text: str, start: int, following: str) -> int:
    """A value may run over several lines, which can look like the next field."""
    opening = text.find(" = [{", start, text.index("\n", start))
    end = text.index("\n", max(start, -1 if opening < 0 else text.find("}]", opening)))
    return text.rfind("\n", 0, max(text.find(following, end), end + 1))


def _records_at(snapshot: Snapshot, path: str, offset: int | None) -> Iterable[Record]:
    if offset is None:
        return (record for piece in distinct_pieces(snapshot, path) for record in _defs_of(snapshot, piece))
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        return []
    makers = (nodes.Def, nodes.Defm, nodes.Foreach, nodes.Class, nodes.Multiclass)
    return _made_by(spot, next((node for node in reversed(spot.nodes) if isinstance(node, makers)), spot.nodes[0]))


def _made_by(spot: Spot, statement: nodes.SyntaxNode) -> Iterable[Record]:
    program = spot.snapshot.program
    if any(isinstance(node, (nodes.Class, nodes.Multiclass)) for node in spot.nodes):
        return program.records_using(spot.piece, spot.offset)
    return _made_within(spot.snapshot, spot.piece, statement.start, statement.end)


def _defs_of(snapshot: Snapshot, piece: Piece) -> list[Record]:
    unit = snapshot.program.unit_of(piece)
    return [] if unit is None else unit.records


def _made_within(snapshot: Snapshot, piece: Piece, start: int, end: int) -> list[Record]:
    records, statement = _defs_of(snapshot, piece), Span(piece, start, end)
    if start == 0:
        return records
    return [record for record in records if statement.contains(outermost_defm(record) or record.span)]


def _generating_statements(piece: Piece) -> list[tuple[int, int]]:
    if piece.text.startswith(("class", "multiclass")) or not _MAY_GENERATE.search(piece.text):
        return []
    return _outermost_generators([piece.parse()])


def _outermost_generators(statements: list[nodes.Statement]) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    for statement in statements:
        if isinstance(statement, (nodes.Defm, nodes.Foreach)):
            found.append((statement.start, statement.end))
        elif isinstance(statement, (nodes.Let, nodes.Defset)):
            found += _outermost_generators(statement.body)
        elif isinstance(statement, nodes.If):
            found += _outermost_generators(statement.then + statement.otherwise)
    return found
