"""Hover that computes: what a def means for the machine, and what an `instregex` or a `sequence` matches."""

import textwrap
from collections.abc import Callable
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_block, markdown_text
from td_lsp.ide.hover.registers import as_ranges, class_facts
from td_lsp.ide.hover.scheduling import read_write_costs
from td_lsp.ide.hover.section import HoverSection
from td_lsp.ide.hover.subtarget import feature_facts, predicate_facts, processor_facts
from td_lsp.ide.hover.words import codes, paragraphs
from td_lsp.ide.navigation.name_sets import name_set_at
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.isel.patterns.trees.places import counted
from td_lsp.machine.target import Target
from td_lsp.workspace.snapshot import Snapshot

_FACTS: Final[dict[str, Callable[[Target, Record], str]]] = {
    "RegisterClass": class_facts,
    "RegisterOperand": class_facts,
    "RegClassByHwMode": class_facts,
    "SubtargetFeature": feature_facts,
    "Predicate": predicate_facts,
    "Processor": processor_facts,
    "SchedReadWrite": read_write_costs,
}
_MOST_MATCHES: Final = 40
_MOST_DESCRIPTION_LINES: Final = 14


def facts_hover(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
    spot = spot_at(snapshot, path, offset)
    if spot is None:
        return None
    record = spot.occurrence.symbol.definition if spot.occurrence else None
    try:
        facts = _of_record(snapshot.target, record) if isinstance(record, Record) else ""
    except Fault:
        return None  # A diagnostic says what is wrong with it.
    return HoverSection(facts, spot.locate(spot.occurrence)) if facts and spot.occurrence else _matches(spot)


def _of_record(target: Target | None, record: Record) -> str:
    describe = next((function for name, function in _FACTS.items() if record.derives(name)), None)
    return describe(target, record) if describe and target else _own_description(record)


def _own_description(record: Record) -> str:
    """MLIR documents operations, types, attributes and passes in two fields."""
    summary, description = (record.get(name) if record.has(name) else None for name in ("summary", "description"))
    heading = markdown_text(" ".join(summary.split())) if isinstance(summary, str) else ""
    first, _, rest = description.partition("\n") if isinstance(description, str) else ("", "", "")
    lines = f"{first.strip()}\n{textwrap.dedent(rest)}".strip().splitlines()
    if len(lines) > _MOST_DESCRIPTION_LINES:
        lines[_MOST_DESCRIPTION_LINES:] = [f"... and {counted(len(lines) - _MOST_DESCRIPTION_LINES, 'more line')}"]
    return paragraphs(heading and f"**{heading}**", markdown_block("\n".join(lines), "text") if lines else "")


def _matches(spot: Spot) -> HoverSection | None:
    found = name_set_at(spot)
    if found is None:
        return None
    names = [record.label for record in found.records]
    scope = "" if found.is_complete else " in the first statements that use it"
    heading = f"Matches {counted(len(names), 'instruction' if found.is_regex else 'def')}{scope}"
    listed = codes(names if found.is_regex else as_ranges(names), _MOST_MATCHES)
    return HoverSection(f"{heading}: {listed}" if names else heading, found.span.locate())
