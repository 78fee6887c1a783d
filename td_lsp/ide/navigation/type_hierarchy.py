"""What a class, multiclass or def derives from, and what derives from it."""

from itertools import islice
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class, Multiclass, Template
from td_lsp.analysis.symbols import occurrences as symbols
from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.ide.source.spot import spot_at
from td_lsp.workspace.snapshot import Snapshot

KINDS: Final = ("class", "multiclass", "def")
_MOST_DEFS: Final = 200


def type_at(snapshot: Snapshot, path: str, offset: int) -> Symbol | None:
    spot = spot_at(snapshot, path, offset)
    symbol = spot.occurrence.symbol if spot and spot.occurrence else None
    return symbol if symbol and symbol.kind in KINDS else None


def supertypes(snapshot: Snapshot, kind: str, name: str) -> list[Symbol]:
    return [symbols.symbol_of(parent) for parent in _parents(symbols.global_names(snapshot.program, kind).get(name))]


def subtypes(snapshot: Snapshot, kind: str, name: str) -> list[Symbol]:
    """Returns the direct heirs: every class or multiclass, and the first named defs."""
    if kind == "def":
        return []
    program = snapshot.program
    heirs = [each for each in symbols.global_names(program, kind).values() if _has_parent(each, name)]
    if kind == "class":
        records = symbols.global_names(program, "def").values()
        derived = (each for each in records if isinstance(each, Record) and each.derives(name))
        heirs += islice((record for record in derived if _has_parent(record, name)), _MOST_DEFS)
    return [symbols.symbol_of(heir) for heir in heirs]


def _parents(definition: object) -> list[Template]:
    return symbols.parents_of(definition) if isinstance(definition, (Class, Multiclass, Record)) else []


def _has_parent(definition: object, name: str) -> bool:
    return any(parent.name == name for parent in _parents(definition))
