"""Withholds each quick fix that would change a record that is not at fault. No check has to think of that."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label, Severity
from td_lsp.base.spans import Span
from td_lsp.changes.makers import Makers, Text, words_of
from td_lsp.syntax.outline import Outline
from td_lsp.syntax.piece import Piece

Edits = tuple[Edit, ...]
Identity = tuple[str, tuple[Label, ...]]
"""All that a diagnostic tells of its record. The anonymous defs of one loop share theirs."""


@dataclass(frozen=True)
class Surroundings:
    """What lies beyond the program."""

    is_header: Callable[[str], bool]
    unread_texts: Callable[[str], list[str]]
    """Those that other runs and roots may read along with a file."""


def with_safe_fixes(
    program: Program, outline: Outline, surroundings: Surroundings, diagnostics: list[Diagnostic]
) -> list[Diagnostic]:
    """A fix stays if its text makes one record, or if every record that it makes asks for the very same edits,
    and no other record takes the value from these.

    Of a diagnostic's fixes with one title, only the first safe one stays.
    """
    with_fixes = {id(each): each for each in diagnostics if each.fixes}
    if not with_fixes:
        return diagnostics
    askers: dict[Edits, list[tuple[Diagnostic, Fix]]] = {}
    for diagnostic in with_fixes.values():
        for fix in diagnostic.fixes:
            askers.setdefault(fix.edits, []).append((diagnostic, fix))
    judge = _Judge(program, outline, surroundings)
    safe = {edits for edits, asking in askers.items() if program.is_settled and judge.is_safe(edits, asking)}
    vetted = {key: _with_only(diagnostic, safe) for key, diagnostic in with_fixes.items()}
    return [vetted.get(id(each), each) for each in diagnostics]


def _with_only(diagnostic: Diagnostic, safe: set[Edits]) -> Diagnostic:
    by_title: dict[str, Fix] = {}
    for fix in diagnostic.fixes:
        if fix.edits in safe:
            by_title.setdefault(fix.title, fix)
    return diagnostic if len(by_title) == len(diagnostic.fixes) else replace(diagnostic, fixes=tuple(by_title.values()))


class _Judge:
    def __init__(self, program: Program, outline: Outline, surroundings: Surroundings) -> None:
        self._program = program
        self._outline = outline
        self._surroundings = surroundings
        self._unread: dict[str, set[str]] = {}
        self._makers = Makers(program)

    def is_safe(self, edits: Edits, asking: list[tuple[Diagnostic, Fix]]) -> bool:
        for edit in edits:
            unit, span = self._statement_of(edit)
            if unit is None or _is_wrong_for_all(unit, asking[0][0]):
                continue
            if unit.definitions and self._has_unseen_users(unit, span.anchor.source.path):
                return False
            text = Text(unit, span)
            made = unit.records if _makes_one_record(unit) else self._makers.made_by(text)
            if len(made) > 1 and _harms_others(text, made, asking):
                return False
            if any(text.is_reused_in(record) or self._makers.is_borrowed(text, edit.text, record) for record in made):
                return False
            if asking[0][1].binds_patterns and self._has_content_patterns(asking):
                return False
        return True

    def _has_unseen_users(self, unit: Unit, path: str) -> bool:
        """Whether other targets, other roots, skipped text or a statement with an error may make records of it."""
        if self._surroundings.is_header(path):
            return True
        if path not in self._unread:
            broken = [each.piece.text for each in self._program.units if _is_broken(each)]
            self._unread[path] = words_of([*broken, *self._surroundings.unread_texts(path)])
        return not self._unread[path].isdisjoint(self._makers.names_made_of(unit))

    def _has_content_patterns(self, asking: list[tuple[Diagnostic, Fix]]) -> bool:
        """Whether a pattern that selects one of the subjects finds no fault with it."""
        subjects = {fix.subject for _, fix in asking}
        return bool(_split_by_fault(self._makers.patterns_selecting(subjects), asking, set())[1])

    def _statement_of(self, edit: Edit) -> tuple[Unit | None, Span]:
        """Returns no unit for an edit between statements, such as one that adds a line."""
        span = edit.span
        piece = span.anchor
        if not isinstance(piece, Piece):
            place = span.locate()
            found = self._outline.piece_at(place.path, place.start)
            start = None if found is None else found.relative(place.path, place.start)
            if found is None or start is None:
                return None, span
            piece, span = found, Span(found, start, start + place.end - place.start)
        is_after = span.start >= len(piece.text.rstrip())
        is_before = span.end == 0 and edit.text.endswith("\n")
        return None if is_after or is_before else self._program.unit_of(piece), span


def _is_wrong_for_all(unit: Unit, diagnostic: Diagnostic) -> bool:
    """Whether the statement does not even compile, whatever record it is to make."""
    if diagnostic.chain or diagnostic.instance:
        return False
    own = unit.diagnostics + unit.piece.problems()
    return any(each.rule is diagnostic.rule and each.span == diagnostic.span for each in own)


def _is_broken(unit: Unit) -> bool:
    return any(each.level is Severity.ERROR for each in unit.diagnostics + unit.piece.problems())


def _makes_one_record(unit: Unit) -> bool:
    return len(unit.records) == 1 and not unit.definitions


def _harms_others(text: Text, made: list[Record], asking: list[tuple[Diagnostic, Fix]]) -> bool:
    at_fault, others = _split_by_fault(made, asking, {fix.subject for _, fix in asking})
    if not others:
        return False
    # The others are spared only where it can be seen who takes the text, and they don't.
    return not any(text.shows_in(record) for record in at_fault) or any(text.may_shape(record) for record in others)


def _split_by_fault(
    records: list[Record], asking: list[tuple[Diagnostic, Fix]], subjects: set[str]
) -> tuple[list[Record], list[Record]]:
    """Returns the subjects and those in which a diagnostic was found, and then the others."""
    excuses = _instances_at_fault([diagnostic for diagnostic, _ in asking])
    labels = {label for label, _ in excuses}
    at_fault: list[Record] = []
    others: list[Record] = []
    for record in records:
        is_at_fault = record.name in subjects
        if record.label in labels:
            identity = record.label, record.chain()
            excuses[identity] = excuses.get(identity, 0) - 1
            is_at_fault = is_at_fault or excuses[identity] >= 0
        (at_fault if is_at_fault else others).append(record)
    return at_fault, others


def _instances_at_fault(diagnostics: list[Diagnostic]) -> dict[Identity, int]:
    """Several checks may each find a fault in the same records."""
    by_check: dict[tuple[Identity, object], int] = {}
    counts: dict[Identity, int] = {}
    for each in diagnostics:
        identity = each.instance, each.chain
        key = identity, (each.rule.code, each.span, each.backends)
        by_check[key] = by_check.get(key, 0) + 1
        counts[identity] = max(counts.get(identity, 0), by_check[key])
    return counts
