"""What unsaved edits do to the matcher, as a diff of its patterns."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.base.spans import Location
from td_lsp.base.storage import Files
from td_lsp.base.text import SourceText
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.ide.views.matcher_text import describe_pattern, location_of
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.ordering import in_matcher_order
from td_lsp.isel.matcher.roots import root_keys
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.snapshot import Snapshot
from td_lsp.workspace.storage.files import DiskFiles

_CONTEXT_LINES: Final = 2
_KINDS_OF_CHANGE: Final = ("added", "removed", "retyped", "reordered")


@dataclass(frozen=True)
class _Entry:
    text: str
    untyped: str
    location: Location


_Ranking = dict[str, list[_Entry]]
"""For each root opcode or intrinsic, its patterns in the order of preference."""


class _SavedThenEdited:
    """Shows the files as they are on disk, until `is_edited` is set."""

    def __init__(self, saved: Files, edited: Files) -> None:
        self._saved = saved
        self._edited = edited
        self.is_edited = False

    def read(self, path: str) -> SourceText | None:
        saved = self._saved.read(path)
        if not self.is_edited:
            return saved
        edited = self._edited.read(path)
        return saved if saved is not None and edited is not None and saved.text == edited.text else edited


def matcher_changes(snapshot: Snapshot, progress: Callable[[str, float], None]) -> LinkedText:
    """Analyses the saved files, and then applies the edits to that."""
    document = LinkedText()
    project = snapshot.project
    disk = DiskFiles(project.limits)
    sources = snapshot.outline.sources
    if all((saved := disk.read(path)) is not None and saved.text == source.text for path, source in sources.items()):
        document.add("No file of this target has unsaved edits.")
        return document
    files = _SavedThenEdited(disk, snapshot.files)
    checker = Checker(replace(project, extension=None), files, snapshot.cache)
    before, faulty_before = _rank(checker, lambda fraction: progress("Checking the saved patterns", 0.7 * fraction))
    files.is_edited = True
    checker.update()
    after, faulty_after = _rank(checker, lambda fraction: progress("Checking the edits", 0.7 + 0.3 * fraction))
    _write(document, before, after, faulty_after > faulty_before)
    return document


def _rank(checker: Checker, report: Callable[[float], None]) -> tuple[_Ranking, int]:
    """Returns the ranking, and how many faults may have kept patterns out of it."""
    while not checker.is_settled:
        checker.step()
    patterns = checker.target.model(PatternChecker)
    units = checker.program.units
    faulty = len(checker.outline.diagnostics) + sum(bool(unit.diagnostics) for unit in units)
    if not checker.target.exists():
        return {}, faulty
    for position, unit in enumerate(units):
        report(position / len(units))
        faulty += sum(patterns.target.model(MatchablePatterns).check(record).is_faulty for record in unit.records)
    try:
        return _ranking(patterns), faulty
    except Fault:
        return {}, faulty + 1


def _ranking(patterns: PatternChecker) -> _Ranking:
    ranking: _Ranking = {}
    context = MatcherContext(patterns)
    for pattern in in_matcher_order(context.matchable.all_patterns(), context):
        entry = _Entry(describe_pattern(pattern), describe_pattern(pattern, with_types=False), location_of(pattern))
        for key in root_keys(pattern.source, context):
            ranking.setdefault(key, []).append(entry)
    return ranking


def _write(document: LinkedText, before: _Ranking, after: _Ranking, has_new_errors: bool) -> None:
    counts: Counter[str] = Counter()
    lines = [
        line
        for key in sorted(before.keys() | after.keys())
        for line in _diff(key, before.get(key, []), after.get(key, []), counts)
    ]
    summary = ", ".join(f"{counts[kind]} {kind}" for kind in _KINDS_OF_CHANGE if counts[kind])
    document.add(
        f"Patterns: {summary}." if summary else "The unsaved edits add, remove, retype and reorder no pattern."
    )
    if has_new_errors:
        document.add("The edits have errors. A pattern with an error counts as removed.")
    if lines:
        document.add("\n--- saved\n+++ edited")
    for text, location in lines:
        document.add(text, location)


def _diff(
    key: str, old: list[_Entry], new: list[_Entry], counts: Counter[str]
) -> Iterator[tuple[str, Location | None]]:
    """Yields the hunks for one opcode, and counts their changes. Only lines of the edited text have a place."""
    old_texts, new_texts = [entry.text for entry in old], [entry.text for entry in new]
    if old_texts == new_texts:
        return
    hunks = list(SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_grouped_opcodes(_CONTEXT_LINES))
    changes = [change for hunk in hunks for change in hunk if change[0] != "equal"]
    gone = [entry for _, start, end, _, _ in changes for entry in old[start:end]]
    come = [entry for _, _, _, start, end in changes for entry in new[start:end]]
    gone_kinds, come_kinds = _classify(gone, come, "removed"), _classify(come, gone, "added")
    counts.update([*come_kinds, *(kind for kind in gone_kinds if kind == "removed")])
    gone_labels, come_labels = iter(gone_kinds), iter(come_kinds)
    for hunk in hunks:
        (_, old_first, _, new_first, _), (_, _, old_last, _, new_last) = hunk[0], hunk[-1]
        yield f"@@ -{old_first + 1},{old_last - old_first} +{new_first + 1},{new_last - new_first} @@ {key}", None
        for tag, old_start, old_end, new_start, new_end in hunk:
            if tag == "equal":
                yield from ((f"  {entry.text}", entry.location) for entry in new[new_start:new_end])
            else:
                yield from ((f"- {entry.text}  [{next(gone_labels)}]", None) for entry in old[old_start:old_end])
                yield from (
                    (f"+ {entry.text}  [{next(come_labels)}]", entry.location) for entry in new[new_start:new_end]
                )


def _classify(entries: list[_Entry], others: list[_Entry], unmatched: str) -> list[str]:
    """Pairs each changed line with one on the other side: an equal one if there is any, else one with other types."""
    equal = Counter(entry.text for entry in entries) & Counter(other.text for other in others)
    spare = equal.copy()
    alike: Counter[str] = Counter(other.untyped for other in others if not _take(spare, other.text))
    return [
        "reordered" if _take(equal, entry.text) else "retyped" if _take(alike, entry.untyped) else unmatched
        for entry in entries
    ]


def _take(stock: Counter[str], text: str) -> bool:
    stock[text] -= 1
    return stock[text] >= 0
