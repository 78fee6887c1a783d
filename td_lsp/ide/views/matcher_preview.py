"""The matcher of a few patterns, as if they were the only ones, and where they stand among all others."""

import os
from collections.abc import Iterable
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location
from td_lsp.ide.views.debugger_patterns import records_at
from td_lsp.ide.views.import_verdicts import add_verdicts
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.ide.views.matcher_rivals import add_rivals
from td_lsp.ide.views.matcher_text import describe_pattern, location_of
from td_lsp.isel.matcher.include_file import callback_methods
from td_lsp.isel.matcher.listing import Listing
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.isel.matcher.pipeline import build_table
from td_lsp.isel.matcher.steps import Block
from td_lsp.isel.matcher.table import Table
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.workspace.snapshot import Snapshot

MOST_RECORDS_AT_A_PLACE: Final = 100
MOST_RECORDS_OF_A_FILE: Final = 3_000
_OPTIONS: Final = MatcherOptions(numbers_classes=False)


def preview_matcher(snapshot: Snapshot, path: str, offset: int | None) -> LinkedText:
    """Shows the patterns that the text at an offset helps to make, or without an offset those of the file."""
    document = LinkedText()
    checker = snapshot.patterns
    if checker is None:
        document.add(f"// {os.path.basename(snapshot.project.root)} describes no target, so it has no matcher.")
        return document
    limit = MOST_RECORDS_OF_A_FILE if offset is None else MOST_RECORDS_AT_A_PLACE
    records, faulty, is_cut = _choose(
        _candidates(snapshot, path, offset), checker.target.model(MatchablePatterns), limit
    )
    for record in faulty:
        document.add(f"// Left out for its errors: {record.label}", record.span.locate())
    try:
        patterns = checker.target.model(MatchablePatterns).expand(records)
        table = build_table(patterns, checker, _OPTIONS)
    except Fault as fault:
        document.add("// No matcher: " + " ".join(fault.diagnostic.message.split()), fault.diagnostic.span.locate())
        return document
    if not patterns:
        document.add(f"// No pattern {'of this file' if offset is None else 'here'} reaches the matcher.")
        return document
    document.add(f"// The matcher of {len(patterns)} pattern{'s' * (len(patterns) != 1)}, as if there were no others.")
    document.add("// In the whole table, indexes and the numbers of predicates differ, and a class may be a number.")
    if is_cut:
        document.add(f"// These come from the first {limit} records. There are more.")
    _add_table(document, table)
    if offset is not None:
        _add_variants(document, patterns, table)
        add_rivals(document, snapshot, checker, patterns)
    add_verdicts(document, snapshot, records)
    if methods := callback_methods(table):
        document.add("\n" + methods.rstrip())
    return document


def may_make_patterns(snapshot: Snapshot, path: str) -> bool:
    """Says whether a preview of the file is worth offering, without checking any pattern."""
    records = () if snapshot.patterns is None else _candidates(snapshot, path, None)
    return any(record.derives("Pattern") or record.derives("Instruction") for record in records)


def _candidates(snapshot: Snapshot, path: str, offset: int | None) -> Iterable[Record]:
    program = snapshot.program
    if offset is None:
        units = (program.unit_of(piece) for piece in snapshot.outline.pieces_in(path))
        return (record for unit in units if unit is not None for record in unit.records)
    return records_at(snapshot.outline, program, path, offset)


def _choose(
    candidates: Iterable[Record], matchable: MatchablePatterns, limit: int
) -> tuple[list[Record], list[Record], bool]:
    """Returns the records that make patterns, those that would but for an error, and whether there are more."""
    sound: list[Record] = []
    faulty: list[Record] = []
    for record in candidates:
        checked = matchable.check(record)
        if checked.patterns or checked.is_faulty:
            if len(sound) + len(faulty) == limit:
                return sound, faulty, True
            (faulty if checked.is_faulty else sound).append(record)
    return sound, faulty, False


def _add_table(document: LinkedText, table: Table) -> None:
    """A line that several patterns share leads to the first."""
    document.add()
    listing = Listing(table, trace=True)
    lines = "".join(iter(listing.next_chunk, "")).split("\n")
    locations: dict[Block, Location] = {}
    for line, block in zip(lines, listing.owners, strict=False):
        if block not in locations:
            locations[block] = location_of(block.first_pattern())
        document.add(line, locations[block])


def _add_variants(document: LinkedText, patterns: list[SelectionPattern], table: Table) -> None:
    if len(patterns) == 1:
        return
    in_table = set(table.root.patterns())
    document.add("\n// Variants:")
    for pattern in patterns:
        notes = ["commuted or reassociated" if pattern.is_variant else "as written"]
        if pattern.mode is not None:
            notes.append(f"HwMode {pattern.mode.name}")
        if pattern not in in_table:
            notes.append("left out, since an earlier one does the same")
        document.add(f"//   {describe_pattern(pattern)}  [{', '.join(notes)}]", location_of(pattern))
