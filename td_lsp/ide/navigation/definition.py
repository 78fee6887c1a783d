"""Go to definition."""

import re
from typing import Final

from td_lsp.analysis.program.usage import outermost_defm
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location, Span
from td_lsp.ide.navigation.includes import include_at
from td_lsp.ide.navigation.lookups import lookup_at, records_looked_up
from td_lsp.ide.navigation.name_sets import name_set_at
from td_lsp.ide.source.dag_names import dag_name_at
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot

_MOST_TARGETS: Final = 50
_NAME_OF_DEFM: Final = re.compile(r"defm\s+([^\s:]+)")


def definitions(snapshot: Snapshot, path: str, offset: int) -> list[Location]:
    if (include := include_at(snapshot, path, offset)) and (source := snapshot.files.read(include.path)):
        return [Location(source, 0, 0)]
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        return []
    if mentions := dag_name_at(spot):
        return [spot.piece.locate(mentions[0].start, mentions[0].end)]
    return [span.locate() for span in dict.fromkeys(_declarations(spot))][:_MOST_TARGETS]


def makers_of(record: Record) -> list[Span]:
    """Returns the names of the outermost `defm` that made a record, if any did, and of its `def`."""
    defm = outermost_defm(record)
    if defm is None or not isinstance(defm.anchor, Piece):
        return [record.span]
    name = _NAME_OF_DEFM.match(defm.anchor.text, defm.start)
    return [defm if name is None else Span(defm.anchor, *name.span(1)), record.span]


def _declarations(spot: Spot) -> list[Span]:
    if (picked := name_set_at(spot)) is not None:
        return [makers_of(record)[0] for record in picked.records]
    if spot.occurrence is not None:
        symbol = spot.occurrence.symbol
        return makers_of(symbol.definition) if isinstance(symbol.definition, Record) else [symbol.span]
    operation = lookup_at(spot)
    records = [] if operation is None else records_looked_up(spot, operation)[:_MOST_TARGETS]
    return [makers_of(record)[0] for record in records] + [record.span for record in records]
