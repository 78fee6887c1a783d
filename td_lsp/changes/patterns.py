"""The patterns that were added, removed, retyped and reordered, as a diff for each root opcode."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Final

from td_lsp.changes.rankings import Entry, Ranking
from td_lsp.changes.records import ADDED, REMOVED

RETYPED: Final = "retyped"
REORDERED: Final = "reordered"
_CONTEXT_LINES: Final = 2


@dataclass(frozen=True)
class PatternLine:
    sign: str
    """`+`, `-`, or a space for a competitor that has not changed."""
    entry: Entry
    change: str


@dataclass(frozen=True)
class PatternHunk:
    root: str
    old_ranks: tuple[int, int]
    """The first, from 1, and how many."""
    new_ranks: tuple[int, int]
    lines: list[PatternLine]


def pattern_hunks(old: Ranking, new: Ranking) -> list[PatternHunk]:
    return [hunk for root in sorted(old | new) for hunk in _hunks(root, old.get(root, []), new.get(root, []))]


def changed_patterns(hunks: list[PatternHunk]) -> list[PatternLine]:
    """Has each once: as it is now, unless it was removed."""
    lines = [line for hunk in hunks for line in hunk.lines if line.sign == "+" or line.change == REMOVED]
    return list({(line.entry.span, line.entry.text, line.change): line for line in lines}.values())


def _hunks(root: str, old: list[Entry], new: list[Entry]) -> list[PatternHunk]:
    old_texts, new_texts = [entry.text for entry in old], [entry.text for entry in new]
    if old_texts == new_texts:
        return []
    groups = list(SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_grouped_opcodes(_CONTEXT_LINES))
    edits = [edit for group in groups for edit in group if edit[0] != "equal"]
    gone = [entry for _, start, end, _, _ in edits for entry in old[start:end]]
    come = [entry for _, _, _, start, end in edits for entry in new[start:end]]
    kinds = _classified(gone, come, REMOVED) | _classified(come, gone, ADDED)
    hunks: list[PatternHunk] = []
    for group in groups:
        lines: list[PatternLine] = []
        for tag, old_start, old_end, new_start, new_end in group:
            if tag == "equal":
                lines += [PatternLine(" ", entry, "") for entry in new[new_start:new_end]]
            else:
                lines += [PatternLine("-", entry, kinds[entry]) for entry in old[old_start:old_end]]
                lines += [PatternLine("+", entry, kinds[entry]) for entry in new[new_start:new_end]]
        first, last = group[0], group[-1]
        hunks.append(PatternHunk(root, (first[1] + 1, last[2] - first[1]), (first[3] + 1, last[4] - first[3]), lines))
    return hunks


def _classified(entries: list[Entry], others: list[Entry], unmatched: str) -> dict[Entry, str]:
    """Pairs each changed line with one on the other side: an equal one if there is any, else one with other types."""
    spare: dict[str, list[Entry]] = {}
    for other in others:
        spare.setdefault(other.text, []).append(other)
    kinds: dict[Entry, str] = {}
    for entry in entries:
        if spare.get(entry.text):
            spare[entry.text].pop()
            kinds[entry] = REORDERED
    alike: dict[str, int] = {}
    for rest in spare.values():
        for other in rest:
            alike[other.untyped] = alike.get(other.untyped, 0) + 1
    for entry in entries:
        if entry not in kinds:
            alike[entry.untyped] = alike.get(entry.untyped, 0) - 1
            kinds[entry] = RETYPED if alike[entry.untyped] >= 0 else unmatched
    return kinds
