"""Search among the global names of a root, generated ones included."""

from dataclasses import dataclass
from itertools import islice
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.base.spans import Location
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.source.name_search import matching
from td_lsp.workspace.snapshot import Snapshot

_MOST_OF_KIND: Final = {"class": 50, "multiclass": 50, "def": 100, "variable": 20, "deftype": 20}


@dataclass(frozen=True)
class WorkspaceSymbol:
    name: str
    kind: str
    location: Location


def workspace_symbols(snapshot: Snapshot, query: str) -> list[WorkspaceSymbol]:
    found: list[WorkspaceSymbol] = []
    for kind, most in _MOST_OF_KIND.items():
        table = symbols.global_names(snapshot.program, kind)
        for name in islice(matching(table, query), most):
            definition = table[name]
            span = makers_of(definition)[0] if isinstance(definition, Record) else definition.span
            found.append(WorkspaceSymbol(name, kind, span.locate()))
    wanted = query.lower()
    return sorted(found, key=lambda each: (not each.name.lower().startswith(wanted), wanted not in each.name.lower()))
