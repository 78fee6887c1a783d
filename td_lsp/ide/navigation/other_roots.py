"""References in a root that includes a name's declaration, but perhaps not the file in which the user asks."""

from dataclasses import dataclass

from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.navigation.lookups import lookups_of
from td_lsp.ide.navigation.references import pieces_mentioning, references
from td_lsp.ide.source.resolved_names import occurrences
from td_lsp.ide.source.spot import spot_at
from td_lsp.ide.views.generated_records import records_named_at
from td_lsp.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Sought:
    path: str
    offset: int
    """That of the declaration. For defs, that of the statement that makes the first."""
    names: list[str]
    are_defs: bool


def sought_at(snapshot: Snapshot, path: str, offset: int) -> Sought | None:
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        return None
    found = spot.occurrence
    if found is not None and found.symbol.kind != "def":
        declaration = found.symbol.span.locate()
        return Sought(declaration.path, declaration.start, [found.symbol.name], False)
    named = None if found is None or found.is_declaration else found.symbol.definition
    records = [named] if isinstance(named, Record) else records_named_at(spot)
    if not records:
        return None
    maker = makers_of(records[0])[0].locate()
    return Sought(maker.path, maker.start, [record.name for record in records], True)


def uses_of(snapshot: Snapshot, sought: Sought) -> list[Location]:
    """Leaves out the declaration, which the first root has found."""
    if not sought.are_defs:
        return [each.location for each in references(snapshot, sought.path, sought.offset) if not each.is_declaration]
    names = set(sought.names)
    written = [
        piece.locate(found.start, found.end)
        for piece in pieces_mentioning(snapshot.outline.pieces, names)
        for found in occurrences(snapshot, piece)
        if found.symbol.kind == "def" and found.symbol.name in names and not found.is_declaration
    ]
    return written + [span.locate() for span in dict.fromkeys(lookups_of(snapshot.program.units, names))]
