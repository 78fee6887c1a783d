"""The patterns that GlobalISel does not import, by cause. The cause that stops the most comes first."""

from collections import Counter
from collections.abc import Callable
from typing import Final

from td_lsp.base.spans import Location, Span
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.isel.imports.verdict import Status, Verdict
from td_lsp.isel.patterns.trees.places import counted, place_of
from td_lsp.isel.patterns.trees.printing import sketch

_WIDEST_SKETCH: Final = 100


def tally(verdicts: list[Verdict]) -> str:
    """Returns, say, `5 imported, 2 skipped`."""
    counts = Counter(verdict.status for verdict in verdicts)
    return ", ".join(f"{counts[status]} {status.value}" for status in Status if counts[status])


def by_cause(verdicts: list[Verdict]) -> list[list[Verdict]]:
    """Groups those that are not imported. The ignored ones come last, since they are no work to be done."""
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        if verdict.status is not Status.IMPORTED:
            groups.setdefault(verdict.reason, []).append(verdict)
    return sorted(groups.values(), key=lambda group: (group[0].status is Status.IGNORED, -len(group), group[0].reason))


def stopped_at(verdict: Verdict) -> Span:
    """For a pattern that is not imported."""
    return verdict.errors[0].span if verdict.obstacle is None else place_of(verdict.obstacle.node)


def work_list(verdicts: list[Verdict], name_place: Callable[[Location], str], most_places: int | None) -> LinkedText:
    document = LinkedText()
    document.add(f"{counted(len(verdicts), 'pattern')} for GlobalISel{': ' if verdicts else ''}{tally(verdicts)}")
    for group in by_cause(verdicts):
        first = group[0]
        document.add(f"\n{len(group)} {first.status.value}: {first.reason}")
        if first.obstacle is not None:
            document.add(f"  {first.obstacle.remedy}")
        places = _by_place(group)
        for location, alike in places[:most_places]:
            document.add(f"    {name_place(location)}: {_describe(alike)}", location)
        if most_places is not None and len(places) > most_places:
            document.add(f"    and {counted(len(places) - most_places, 'more place')}")
    return document


def _by_place(group: list[Verdict]) -> list[tuple[Location, list[Verdict]]]:
    places: dict[Span, list[Verdict]] = {}
    for verdict in group:
        places.setdefault(stopped_at(verdict), []).append(verdict)
    located = [(span.locate(), alike) for span, alike in places.items()]
    return sorted(located, key=lambda place: (-len(place[1]), place[0].path, place[0].start))


def _describe(alike: list[Verdict]) -> str:
    pattern = alike[0].pattern
    source = sketch(pattern.source)
    if len(source) > _WIDEST_SKETCH:
        source = f"{source[:_WIDEST_SKETCH]}..."
    name = "" if pattern.record.is_anonymous else f"{pattern.record.label} "
    return f"{name}{source}" + (f" and {len(alike) - 1} more" if len(alike) > 1 else "")
