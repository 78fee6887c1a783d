"""The patterns that compete for a node, in the order that the matcher prefers them."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.ide.views.matcher_text import describe_pattern, location_of
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.exclusion import types_differ
from td_lsp.isel.matcher.ordering import in_matcher_order, result_cost
from td_lsp.isel.matcher.roots import records_by_root, root_keys
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.machine.value_types import ValueType
from td_lsp.workspace.snapshot import Snapshot

_MOST_GROUPS: Final = 4
_SHOWN_BEFORE: Final = 25
_SHOWN_AFTER: Final = 15


def add_rivals(document: LinkedText, snapshot: Snapshot, checker: PatternChecker, own: list[SelectionPattern]) -> None:
    """Lists, for each root opcode and type among `own`, all patterns of the target that have them."""
    context = MatcherContext(checker)
    groups = list(
        dict.fromkeys((key, _root_type(pattern)) for pattern in own for key in root_keys(pattern.source, context))
    )
    records = {pattern.record for pattern in own}
    is_complete = snapshot.is_checked()
    index = snapshot.remember("roots", lambda: records_by_root(context)) if is_complete else records_by_root(context)
    for key, root_type in groups[:_MOST_GROUPS]:
        rivals = in_matcher_order(_rivals(index.get(key, []), key, root_type, context), context)
        typed = "" if root_type is None else f" of type {root_type.name}"
        so_far = "" if is_complete else " (among those checked so far)"
        document.add(f"\n// Patterns for {key}{typed}, in order{so_far}. The first that matches wins.")
        _add_ranking(document, rivals, records, context)
    if len(groups) > _MOST_GROUPS:
        document.add(f"// Not shown: {len(groups) - _MOST_GROUPS} more opcodes or types.")


def _root_type(pattern: SelectionPattern) -> ValueType | None:
    """Returns None for a root with no result, and for one whose type still depends on the HwMode."""
    return pattern.source.types[0].only if pattern.source.types else None


def _may_compete(pattern: SelectionPattern, root_type: ValueType | None) -> bool:
    own_type = _root_type(pattern)
    return own_type is None or root_type is None or not types_differ(own_type, root_type)


def _rivals(
    rooted: list[Record], key: str, root_type: ValueType | None, context: MatcherContext
) -> list[SelectionPattern]:
    checker = context.checker
    records = [
        record
        for record in rooted
        if any(_may_compete(pattern, root_type) for pattern in checker.check(record).patterns)
    ]
    return [
        pattern
        for pattern in context.matchable.expand(records)
        if _may_compete(pattern, root_type) and key in root_keys(pattern.source, context)
    ]


def _add_ranking(
    document: LinkedText, rivals: list[SelectionPattern], own: set[Record], context: MatcherContext
) -> None:
    """Shows the user's patterns with their neighbours, and counts the rest."""
    shown: set[int] = set()
    for rank, pattern in enumerate(rivals):
        if pattern.record in own:
            shown.update(range(max(rank - _SHOWN_BEFORE, 0), min(rank + _SHOWN_AFTER + 1, len(rivals))))
    reached = 0
    for rank in [*sorted(shown), len(rivals)]:
        if rank > reached:
            document.add(f"//         ... {rank - reached} more")
        reached = rank + 1
        if rank < len(rivals):
            pattern = rivals[rank]
            location = location_of(pattern)
            mark = ">" if pattern.record in own else " "
            figures = f"complexity {pattern.complexity}, cost {result_cost(pattern.result, context)[0]}"
            place = location.short_name()
            document.add(f"// {mark} {rank + 1:4}. {describe_pattern(pattern)}  [{figures}, {place}]", location)
