"""Hover in a pattern: whether GlobalISel imports it."""

from typing import Final

from td_lsp.base.markup import markdown_code, markdown_prose
from td_lsp.ide.hover.section import HoverSection
from td_lsp.ide.source.pattern_instances import sample_at
from td_lsp.ide.views.import_verdicts import verdicts_if_used
from td_lsp.ide.views.work_list import by_cause, stopped_at, tally
from td_lsp.isel.imports.verdict import Verdict
from td_lsp.isel.patterns.trees.places import counted
from td_lsp.isel.patterns.trees.tree import subject
from td_lsp.workspace.snapshot import Snapshot

_MOST_CAUSES: Final = 4


def import_hover(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
    """Shows with the pattern as a whole, and on the node that stops it."""
    sample = None if snapshot.patterns is None else sample_at(snapshot, snapshot.patterns, path, offset)
    if sample is None:
        return None
    instances = [each for each in sample.instances if each.patterns]
    verdicts = verdicts_if_used(snapshot, [each.record for each in instances])
    groups = by_cause(verdicts)
    is_at_whole = any(each.hits[0].is_root if each.hits else each.is_at_whole for each in instances)
    is_at_obstacle = any(stopped_at(verdict).contains(sample.position) for group in groups for verdict in group)
    if not verdicts or not (is_at_whole or is_at_obstacle):
        return None
    statuses = {verdict.status for verdict in verdicts}
    summary = statuses.pop().value if len(statuses) == 1 else tally(verdicts)
    scope = "" if sample.is_complete else f" (the first {counted(len(instances), 'instance')})"
    rows = [_row(group[0]) for group in groups[:_MOST_CAUSES]]
    if len(groups) > _MOST_CAUSES:
        rows.append(f"- and {counted(len(groups) - _MOST_CAUSES, 'more cause')}")
    return HoverSection("\n".join([f"**GlobalISel**: {summary}{scope}", *rows]))


def _row(verdict: Verdict) -> str:
    obstacle = verdict.obstacle
    place = markdown_code(stopped_at(verdict).locate().short_name())
    if obstacle is None:
        return f"- At {place}: {markdown_prose(verdict.reason)}."
    explanation = markdown_prose(f"{obstacle.cause}. {obstacle.remedy}")
    return f"- At {markdown_prose(subject(obstacle.node))}, {place}: {explanation}"
