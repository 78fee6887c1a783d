"""The names of the defs of some classes, kept from edit to edit so that completion need not look at every record."""

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Final, cast

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.workspace.snapshot import Snapshot

_MOST_INDEXES: Final = 32


@dataclass
class _Index:
    names: dict[str, None] = field(default_factory=dict)
    newest_serial: int = -1


def fits(record: Record, allowed: tuple[str, ...]) -> bool:
    """Tells whether a record has one of these names, or derives from a class that has."""
    return record.name in allowed or not record.shape.ancestors.keys().isdisjoint(allowed)


def likely_defs(snapshot: Snapshot, allowed: tuple[str, ...]) -> list[str]:
    """Returns the names of the defs that fit, newest first. Some may have gone, or stopped fitting, since."""
    indexes = cast(dict[tuple[str, ...], _Index], snapshot.lasting.setdefault(likely_defs, {}))
    index = indexes[allowed] = indexes.pop(allowed, _Index())
    if len(indexes) > _MOST_INDEXES:
        del indexes[next(iter(indexes))]
    # A statement that runs again makes new records, which join the table at its end.
    table = cast(dict[str, Record], symbols.global_names(snapshot.program, "def"))
    fresh = list(takewhile(lambda record: record.serial > index.newest_serial, reversed(table.values())))
    index.names |= {record.name: None for record in reversed(fresh) if fits(record, allowed)}
    index.newest_serial = fresh[0].serial if fresh else index.newest_serial
    return list(reversed(index.names))
