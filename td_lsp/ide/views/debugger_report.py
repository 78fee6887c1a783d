"""The debugger's findings as text whose lines lead to the patterns, and as JSON."""

from collections.abc import Sequence
from typing import Final

from td_lsp.base.markup import terminal_line, valid_unicode
from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.isel.debugger.indexes import Annotation, Spot
from td_lsp.isel.debugger.logs.stages import FAILURE, SNIPPET
from td_lsp.isel.debugger.pattern_views import PatternAt
from td_lsp.isel.debugger.results import Explanation, Selection

_MOST_CANDIDATES: Final = 12
_MOST_ANSWERS: Final = 30
_MOST_PATTERNS: Final = 20


def _notes_on(selection: Selection) -> list[str]:
    replays = selection.replays
    notes = [*dict.fromkeys(remark for replay in replays for remark in replay.remarks), *selection.feature_notes]
    if any(replay.dag.stage == SNIPPET and replay.dag.shows_all_uses for replay in replays):
        notes.append("A snippet is taken to show every use of its inner nodes.")
    return [*notes, "The target's hand-written Select() sees each node before the table does, and is not modelled."]


def _begin_report(selection: Selection) -> LinkedText:
    document = LinkedText()
    if selection.warning:
        _add(document, f"warning: {selection.warning}")
    return document


def replay_text(selection: Selection) -> LinkedText:
    document = _begin_report(selection)
    for replay in selection.replays:
        _add(document, f"== {selection.target}: {replay.dag.title}")
        document.add()
        for explanation in replay.explanations:
            _add_explanation(document, explanation)
        if replay.dag.stage != FAILURE:
            document.add("Selected DAG, with the first candidate of each node:")
            for line in str(replay.selected).split("\n"):
                _add(document, f"  {line}")
            document.add()
        for line in replay.trace:
            _add(document, line)
    for note in _notes_on(selection):
        _add(document, f"note: {note}")
    return document


def _add_explanation(document: LinkedText, explanation: Explanation) -> None:
    _add(document, str(explanation.node))
    _add(document, f"  {explanation.summary}")
    if explanation.advice:
        _add(document, f"  help: {explanation.advice}")
    candidates = explanation.candidates
    for rank, candidate in enumerate(candidates, 1):
        if rank < _MOST_CANDIDATES or rank == len(candidates):
            _add_pattern(document, f"  {rank}. ", candidate.at, [f"assumes: {each}" for each in candidate.assumes])
        elif rank == _MOST_CANDIDATES:
            document.add(f"  ... {len(candidates) - _MOST_CANDIDATES} more, which the JSON format lists")
    for miss in explanation.near_misses:
        _add_pattern(document, "  not ", miss.at, [f"failed: {miss.failed}"])
    document.add()


def _add_pattern(document: LinkedText, lead: str, at: PatternAt, details: Sequence[str] = ()) -> None:
    instantiation = at.instantiation
    origin = f", instantiated at {instantiation.short_name()}" if instantiation else ""
    mode = f", HwMode {at.pattern.mode.name}" if at.pattern.mode and at.pattern.mode.number else ""
    location = at.location
    document.add(terminal_line(f"{lead}{at.instruction}  {at.place}{origin}{mode}, index {at.index}"), location)
    for line in (at.text, *details):
        document.add(terminal_line(" " * max(len(lead), 4) + line), location)


def answers_text(selection: Selection) -> LinkedText:
    """Answers "why not this pattern?", nearest first."""
    document = _begin_report(selection)
    answers = sorted((answer for replay in selection.replays for answer in replay.answers), key=lambda each: each.rank)
    for answer in answers[:_MOST_ANSWERS]:
        _add(document, str(answer.node))
        _add_pattern(document, "  ", answer.at, [f"{answer.verdict.value}: {answer.reason}"])
        document.add()
    if len(answers) > _MOST_ANSWERS:
        document.add(f"... {len(answers) - _MOST_ANSWERS} more that are no nearer\n")
    if not answers:
        document.add("No node that reaches the table has the opcode of the pattern's root.\n")
    for note in _notes_on(selection):
        _add(document, f"note: {note}")
    return document


def spots_text(spots: Sequence[Spot]) -> LinkedText:
    document = LinkedText()
    for spot in spots:
        inside = f" (inside the step at {spot.start})" if spot.start != spot.index else ""
        _add(document, f"{spot.index}{inside}: {spot.opcode}: {spot.check}")
        for at in spot.patterns[:_MOST_PATTERNS]:
            _add_pattern(document, "  ", at)
        if spot.pattern_count > _MOST_PATTERNS:
            document.add(f"  ... {spot.pattern_count - _MOST_PATTERNS} more")
        document.add()
    return document


def annotated_text(annotations: Sequence[Annotation]) -> LinkedText:
    """Keeps the log's lines in place. If it is from another table, any annotation would mislead."""
    document = LinkedText()
    fits = all(annotation.fits for annotation in annotations)
    for annotation in annotations:
        line, spot = annotation.line.text, annotation.spot
        if not annotation.fits:
            _add(document, f"{line}  <- does not fit this table")
        elif spot is None or not fits:
            _add(document, line)
        elif spot.patterns:
            first = spot.patterns[0]
            others = f" and {spot.pattern_count - 1} more" * (spot.pattern_count > 1)
            remark = f"{spot.check}; {first.instruction} {first.place}{others}"
            document.add(terminal_line(f"{line}  <- {remark}"), first.location)
        else:
            _add(document, f"{line}  <- {spot.check}")
    return document


def _add(document: LinkedText, line: str) -> None:
    document.add(terminal_line(line))


def pattern_json(at: PatternAt) -> dict[str, object]:
    return {
        "instruction": at.instruction,
        "instructions": at.instructions,
        "file": valid_unicode(at.location.path),
        "line": at.location.line,
        "index": at.index,
        "pattern": at.text,
    }


def replay_json(selection: Selection) -> dict[str, object]:
    replays = selection.replays
    nodes = [
        {
            "id": each.node.id,
            "block": replay.dag.block,
            "node": str(each.node),
            "summary": each.summary,
            "advice": each.advice,
            "candidates": [{**pattern_json(found.at), "assumes": found.assumes} for found in each.candidates],
            "near_misses": [{**pattern_json(miss.at), "failed": miss.failed} for miss in each.near_misses],
        }
        for replay in replays
        for each in replay.explanations
    ]
    verdicts = [
        {**pattern_json(answer.at), "node": answer.node.id, "verdict": answer.verdict.value, "reason": answer.reason}
        for replay in replays
        for answer in sorted(replay.answers, key=lambda each: each.rank)
    ]
    return {
        "target": selection.target,
        "nodes": nodes,
        "verdicts": verdicts,
        "selected": [str(replay.selected) for replay in replays],
        "trace": [line for replay in replays for line in replay.trace],
        "notes": _notes_on(selection),
        "warnings": [selection.warning] if selection.warning else [],
    }
