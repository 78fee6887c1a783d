"""Finds the patterns that the text at a position helped to make, and their nodes there."""

from dataclasses import dataclass
from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import place_of, whole_of
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.syntax import nodes
from td_lsp.workspace.snapshot import Snapshot

# A class may have thousands of instances. A hover samples them.
_MOST_INSTANCES: Final = 12
_MOST_RECORDS: Final = 300


@dataclass(frozen=True)
class Hit:
    """The innermost node at the position. A `set` destination stands for one result of the instruction."""

    node: PatternNode
    written: PatternNode
    results: range
    is_root: bool


@dataclass(frozen=True)
class PatternInstance:
    record: Record
    patterns: list[SelectionPattern]
    hits: list[Hit]
    """One for each alternative. Empty if the position is at no node."""
    is_faulty: bool
    is_at_whole: bool
    """Whether the position stands for the pattern as a whole."""


@dataclass(frozen=True)
class Sample:
    instances: list[PatternInstance]
    position: Span
    is_complete: bool


def sample_at(snapshot: Snapshot, checker: PatternChecker, path: str, offset: int) -> Sample | None:
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        return None
    position = Span(spot.piece, spot.offset, spot.offset + 1)
    is_in_dag = any(isinstance(node, nodes.DagLiteral) for node in spot.nodes)
    if not is_in_dag and _is_about_something_else(spot):
        return None
    records = iter(snapshot.program.records_using(spot.piece, spot.offset))
    instances = []
    for record in islice(records, _MOST_RECORDS):
        instance = _instance(checker, record, position) if is_in_dag or _is_at_head(record, position) else None
        if instance is not None:
            instances.append(instance)
            if len(instances) == _MOST_INSTANCES:
                break
    return Sample(instances, position, next(records, None) is None) if instances else None


def _is_about_something_else(spot: Spot) -> bool:
    """Outside dags, only the heads of a `def`, a `defm` and a class of Pats stand for patterns."""
    if spot.occurrence is not None and spot.occurrence.symbol.kind not in ("class", "multiclass", "def"):
        return True
    statement = next((node for node in reversed(spot.nodes) if isinstance(node, nodes.Statement)), None)
    if isinstance(statement, nodes.Class):
        template = spot.snapshot.program.find_class(statement.name.text)
        return template is None or "Pattern" not in template.lineage()
    return not isinstance(statement, (nodes.Def, nodes.Defm))


def _is_at_head(record: Record, position: Span) -> bool:
    """An instruction's name has a hover of its own, which lists its patterns."""
    return record.derives("Pattern") or any(label.span.contains(position) for label in record.chain()[1:])


def _instance(checker: PatternChecker, record: Record, position: Span) -> PatternInstance | None:
    try:
        if record.derives("PatFrags"):
            fragments = checker.context.fragments
            trees = fragments.resolved(fragments.written(record))
            return PatternInstance(record, [], _hits(trees, position, False), False, False)
        if not record.derives("Pattern") and not record.derives("Instruction"):
            return None
        traced = checker.trace(record)
    except Fault:
        return None
    if not traced.sources:
        return None
    hits = [
        Hit(traced.results[0], written, range(index, index + 1), False)
        for index, written in enumerate(traced.destinations)
        if traced.results and whole_of(written).contains(position)
    ]
    hits = hits or _hits(traced.sources, position, True) or _hits(traced.results, position, False)
    is_at_whole = _is_at_head(record, position) or (traced.top is not None and whole_of(traced.top).contains(position))
    return PatternInstance(record, traced.checked.patterns, hits, traced.checked.is_faulty, is_at_whole)


def _hits(trees: list[PatternNode], position: Span, is_source: bool) -> list[Hit]:
    hits = []
    for tree in trees:
        node = _innermost(tree, position)
        if node is not None:
            hits.append(Hit(node, node, range(len(node.types)), is_source and node is tree))
    return hits


def _innermost(node: PatternNode, position: Span) -> PatternNode | None:
    """A dag that was passed as an argument lies outside its parent's text, so every child is searched."""
    for child in node.children:
        found = _innermost(child, position)
        if found is not None:
            return found
    if node.extent is not None and (place_of(node).contains(position) or whole_of(node).contains(position)):
        return node
    return None
