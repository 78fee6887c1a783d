"""A comparison for people to read: one entry for each edited line, however many records it reaches."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Final

from td_lsp.base.markup import terminal_line
from td_lsp.base.spans import Location
from td_lsp.changes.comparison import Comparison, Error
from td_lsp.changes.orders import OrderChange, Rival
from td_lsp.changes.patterns import REORDERED, RETYPED, PatternHunk, changed_patterns
from td_lsp.changes.records import ADDED, CHANGED, REMOVED, FieldChange, RecordChange
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.machine.encodings.drawing import draw
from td_lsp.machine.encodings.layout import layout_of

_MOST_NAMES: Final = 6
_MOST_VALUES: Final = 3
_MOST_ERRORS: Final = 5
_LONGEST_VALUE: Final = 200

Line = tuple[str, Location | None]
NamePlace = Callable[[Location], str]


@dataclass(frozen=True)
class Entry:
    title: str
    location: Location | None
    lines: list[Line]
    """In the form of a diff."""


@dataclass
class _Effects:
    """All that comes from one edit."""

    cause: Location
    records: dict[str, list[RecordChange]] = field(default_factory=dict)
    """By what happened to them as a whole."""
    fields: dict[str, list[tuple[RecordChange, FieldChange]]] = field(default_factory=dict)


def headlines(comparison: Comparison, name_place: NamePlace) -> list[Line]:
    """Returns the summary, and then why it may be incomplete."""
    records = _counts("Records", [each.change for each in comparison.records])
    patterns = _counts("Patterns", [each.change for each in changed_patterns(comparison.patterns)])
    order = f"Order: {len(comparison.order):,} changed." if comparison.order else ""
    nothing = "No change in meaning." if comparison.is_same else "No change was found, but errors may hide some."
    lines: list[Line] = [(" ".join(filter(None, (records, patterns, order))) or nothing, None)]
    lines += _error_lines("new", comparison.new_errors, "removed", name_place)
    return lines + _error_lines("old", comparison.old_errors, "added", name_place)


def entries(comparison: Comparison, name_place: NamePlace) -> list[Entry]:
    by_cause = [_cause_entry(effects, name_place) for effects in _by_cause(comparison.records)]
    by_root = [_pattern_entry(hunk) for hunk in comparison.patterns]
    return by_cause + by_root + list(_order_entries(comparison.order, name_place))


def changes_document(comparison: Comparison, name_place: NamePlace) -> LinkedText:
    document = LinkedText()
    lines = headlines(comparison, name_place)
    for entry in entries(comparison, name_place):
        lines += [("", None), (f"@@ {entry.title}", entry.location), *entry.lines]
    for text, location in lines:
        document.add(terminal_line(text), location)
    return document


def _counts(noun: str, changes: list[str]) -> str:
    counts = Counter(changes)
    parts = [f"{counts[kind]:,} {kind}" for kind in (ADDED, REMOVED, CHANGED, RETYPED, REORDERED) if counts[kind]]
    return f"{noun}: {', '.join(parts)}." if parts else ""


def _error_lines(side: str, errors: list[Error], seeming: str, name_place: NamePlace) -> list[Line]:
    if not errors:
        return []
    lines: list[Line] = [(f"The {side} version has errors. What has one may count as {seeming}.", None)]
    for error in errors[:_MOST_ERRORS]:
        lines.append((f"  {name_place(error.location)}: {error.message}", error.location if side == "new" else None))
    more = len(errors) - _MOST_ERRORS
    return lines + ([(f"  and {more:,} more", None)] if more > 0 else [])


def _by_cause(records: list[RecordChange]) -> list[_Effects]:
    by_place: dict[tuple[str, int], _Effects] = {}

    def effects_of(cause: Location) -> _Effects:
        return by_place.setdefault((cause.path, cause.line), _Effects(cause))

    for record in records:
        happenings = [] if record.change == CHANGED else [record.change]
        happenings += [f"gained the class {name}" for name in record.gained_classes]
        happenings += [f"lost the class {name}" for name in record.lost_classes]
        for happening in happenings:
            effects_of(record.cause).records.setdefault(happening, []).append(record)
        for change in record.fields:
            effects_of(change.cause).fields.setdefault(change.name, []).append((record, change))
    return [by_place[place] for place in sorted(by_place)]


def _cause_entry(effects: _Effects, name_place: NamePlace) -> Entry:
    lines: list[Line] = []
    for happening, records in effects.records.items():
        sign = "+" if happening.startswith((ADDED, "gained")) else "-"
        lines.append((f"{sign} {happening}: {_names(records)}", None if happening == REMOVED else records[0].location))
    for name, changes in effects.fields.items():
        lines += _field_lines(name, changes)
    return Entry(name_place(effects.cause), effects.cause, lines)


def _field_lines(name: str, changes: list[tuple[RecordChange, FieldChange]]) -> Iterator[Line]:
    alike: dict[tuple[str | None, str | None], list[tuple[RecordChange, FieldChange]]] = {}
    for record, change in changes:
        alike.setdefault((change.old, change.new), []).append((record, change))
    groups = sorted(alike.values(), key=len, reverse=True)
    shown = len(groups) if len(groups) <= _MOST_VALUES else 1
    for group in groups[:shown]:
        record, change = group[0]
        yield f"  {name} of {_names([each for each, _ in group])}", record.location
        yield from ((line, None) for line in _drawing(change) or _values(change))
    if rest := [record for group in groups[shown:] for record, _ in group]:
        yield f"  {name}, with other values, of {_names(rest)}", rest[0].location


def _drawing(change: FieldChange) -> list[str]:
    if change.old_encoding is None or change.new_encoding is None:
        return []
    drawn = draw([("-", layout_of(change.old_encoding)), ("+", layout_of(change.new_encoding))])
    return drawn.split("\n") if drawn else []


def _values(change: FieldChange) -> list[str]:
    old, new = short_values(change, _LONGEST_VALUE)
    return [f"{sign}   {value}" for sign, value in (("-", old), ("+", new)) if value is not None]


def short_values(change: FieldChange, length: int) -> list[str | None]:
    """Returns the old and the new. Long ones are cut to where they begin to differ."""
    old, new = change.old or "", change.new or ""
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
    start = max(0, shared - length // 3) if max(len(old), len(new)) > length else 0
    end = start + length
    return [
        value and "..." * (start > 0) + value[start:end] + "..." * (len(value) > end)
        for value in (change.old, change.new)
    ]


def _names(records: Sequence[RecordChange]) -> str:
    counts = Counter(record.label for record in records)
    shown = list(counts.items())[:_MOST_NAMES]
    names = ", ".join(label if count == 1 else f"{label} ({count:,})" for label, count in shown)
    more = len(records) - sum(count for _, count in shown)
    return f"{names} and {more:,} more" if more else names


def _order_entries(changes: list[OrderChange], name_place: NamePlace) -> Iterator[Entry]:
    by_first: dict[Rival, dict[str, list[Rival]]] = {}
    for change in changes:
        by_first.setdefault(change.first, {}).setdefault(change.decision, []).append(change.second)
    for first, by_decision in by_first.items():
        lines: list[Line] = []
        for decision, passed in by_decision.items():
            place = passed[0].location
            more = f" and {len(passed) - 1:,} more" if len(passed) > 1 else ""
            lines.append((f"+ {first.label} now comes before {passed[0].label} at {name_place(place)}{more}", place))
            lines.append((f"  That decides {decision}.", None))
        yield Entry(name_place(first.location), first.location, lines)


def _pattern_entry(hunk: PatternHunk) -> Entry:
    lines: list[Line] = [
        (
            f"{line.sign} {line.entry.text}" + (f"  [{line.change}]" if line.change else ""),
            None if line.sign == "-" else line.entry.span.locate(),
        )
        for line in hunk.lines
    ]
    (old_first, old_count), (new_first, new_count) = hunk.old_ranks, hunk.new_ranks
    return Entry(f"-{old_first},{old_count} +{new_first},{new_count} @@ {hunk.root}", None, lines)
