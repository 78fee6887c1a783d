"""Search among the global names of a root, generated ones included."""

from dataclasses import dataclass
from itertools import islice
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.base.spans import Location
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.search.mnemonics import Mnemonics
from td_lsp.ide.search.results import Skipped
from td_lsp.ide.source.name_search import matching
from td_lsp.workspace.snapshot import Snapshot

_MOST_OF_KIND: Final = {"class": 50, "multiclass": 50, "def": 100, "variable": 20, "deftype": 20}
_MOST_MNEMONICS: Final = 50


@dataclass(frozen=True)
class WorkspaceSymbol:
    name: str
    kind: str
    location: Location
    container: str = ""
    """What it belongs to, if that says more than its file."""


def workspace_symbols(snapshot: Snapshot, query: str) -> list[WorkspaceSymbol]:
    found: list[WorkspaceSymbol] = []
    for kind, most in _MOST_OF_KIND.items():
        table = symbols.global_names(snapshot.program, kind)
        for name in islice(matching(table, query), most):
            definition = table[name]
            span = makers_of(definition)[0] if isinstance(definition, Record) else definition.span
            found.append(WorkspaceSymbol(name, kind, span.locate()))
    found += _mnemonics(snapshot, query)
    wanted = query.lower()
    return sorted(found, key=lambda each: (not each.name.lower().startswith(wanted), wanted not in each.name.lower()))


def _mnemonics(snapshot: Snapshot, query: str) -> list[WorkspaceSymbol]:
    target = snapshot.target
    if target is None or not query:
        return []
    index = snapshot.remember(Mnemonics, lambda: target.model(Mnemonics).index(Skipped()))
    spellings = (each for mnemonic in matching(index, query.lower()) for each in index[mnemonic])
    return [
        WorkspaceSymbol(each.mnemonic, "mnemonic", makers_of(each.record)[0].locate(), each.record.label)
        for each in islice(spellings, _MOST_MNEMONICS)
    ]
