"""Records that `!cast` and `!exists` find by a computed name."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Final

from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.ide.source.spot import Spot
from td_lsp.syntax import nodes

_LOOKUP_OPERATORS: Final = ("cast", "exists")
_MOST_UNITS: Final = 8
_MOST_RECORDS_SEEN: Final = 400


def lookup_at(spot: Spot) -> nodes.Operation | None:
    operations = [node for node in spot.nodes if isinstance(node, nodes.Operation)]
    return next((node for node in reversed(operations) if node.name.text in _LOOKUP_OPERATORS), None)


def records_looked_up(spot: Spot, operation: nodes.Operation) -> list[Record]:
    """Returns what an operation finds in the first few statements that instantiate it."""
    program = spot.snapshot.program
    users = islice(program.records_using(spot.piece, spot.offset), _MOST_RECORDS_SEEN)
    units = dict.fromkeys([program.unit_of(spot.piece), *(record.unit for record in users)])
    span = Span(spot.piece, operation.start, operation.end)
    names: set[str] = set()
    for unit in islice(filter(None, units), _MOST_UNITS):
        unit.check()
        names |= (unit.lookups or {}).get(span, set())
    return sorted(filter(None, map(program.find_record, names)), key=Record.order)


def lookups_of(units: Iterable[Unit], names: Collection[str]) -> Iterator[Span]:
    """Yields the operations that have found one of these records so far. Fields that nobody read have found none."""
    for unit in units:
        for span, found in (unit.lookups or {}).items():
            if not found.isdisjoint(names):
                yield span
