"""GlobalISel's verdicts in the editor: beside a preview, and as a work list for a file."""

import os

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.ide.views.work_list import by_cause, stopped_at, tally, work_list
from td_lsp.isel.imports.importer import Importer
from td_lsp.isel.imports.verdict import Verdict
from td_lsp.isel.patterns.trees.places import counted
from td_lsp.workspace.imports import global_isel_run
from td_lsp.workspace.snapshot import Snapshot


def verdicts_if_used(snapshot: Snapshot, records: list[Record]) -> list[Verdict]:
    """Returns none for a target without GlobalISel. Where the build's runs are unknown, a register bank tells."""
    target, run = snapshot.target, global_isel_run(snapshot.project)
    if target is None:
        return []
    if run is None and (snapshot.project.backends or not snapshot.program.derived("RegisterBank")):
        return []
    try:
        return target.model(Importer).verdicts(records, {} if run is None else run.options)
    except Fault:
        return []  # What a verdict needs has an error of its own.


def add_verdicts(document: LinkedText, snapshot: Snapshot, records: list[Record]) -> None:
    verdicts = verdicts_if_used(snapshot, records)
    if verdicts:
        document.add(f"\n// GlobalISel: {tally(verdicts)}")
    for group in by_cause(verdicts):
        first = group[0]
        remedy = "" if first.obstacle is None else f" {first.obstacle.remedy}"
        line = f"//   {len(group)} {first.status.value}: {first.reason}.{remedy}"
        document.add(" ".join(line.splitlines()), stopped_at(first).locate())


def skipped_patterns(snapshot: Snapshot, path: str) -> LinkedText:
    """Lists the patterns that the statements of a file make. It is asked for, so it judges any target."""
    patterns, run = snapshot.patterns, global_isel_run(snapshot.project)
    if patterns is None:
        return _message(f"{os.path.basename(snapshot.project.root)} describes no target, so it has no patterns.")
    units = (snapshot.program.unit_of(piece) for piece in snapshot.outline.pieces_in(path))
    records = [record for unit in units if unit is not None for record in unit.records]
    try:
        verdicts = patterns.target.model(Importer).verdicts(records, {} if run is None else run.options)
    except Fault as fault:
        return _message(
            "No verdicts, since they depend on something that has an error.", fault.diagnostic.span.locate()
        )
    document = work_list(verdicts, Location.short_name, None)
    faulty = [record for record in records if patterns.check(record).is_faulty]
    if faulty:
        document.add(f"\n{counted(len(faulty), 'record')} left out for errors:")
    for record in faulty:
        location = record.span.locate()
        document.add(f"    {location.short_name()}: {record.label}", location)
    return document


def _message(text: str, location: Location | None = None) -> LinkedText:
    document = LinkedText()
    document.add(text, location)
    return document
