"""Which edited line a change comes from."""

import re
from difflib import SequenceMatcher
from typing import Final

from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Field
from td_lsp.base.spans import Location, Span
from td_lsp.base.text import SourceText
from td_lsp.syntax.outline import Outline

_WORD: Final = re.compile(r"\w+")
_MOST_SUSPECTS: Final = 16


class Hunk:
    """Lines that were edited. Either side may be empty."""

    def __init__(self, old: Location, new: Location) -> None:
        self.old = old
        self.new = new
        self.words = set(_WORD.findall(_text_of(old))) ^ set(_WORD.findall(_text_of(new)))
        """Those that came or went."""


class Causes:
    def __init__(self, old: Outline, new: Outline, old_units: list[Unit], new_units: list[Unit]) -> None:
        """The units are those within reach, in order."""
        self._by_source: dict[SourceText, list[Hunk]] = {}
        gone = [source for path, source in old.sources.items() if path not in new.sources]
        for path, source in new.sources.items():
            before = old.sources.get(path) or _take_former(source, gone)
            if before is not None and before.text != source.text:
                self._by_source[source] = self._by_source[before] = _hunks(before, source)
        self._suspects: dict[Unit, list[Hunk]] = {}
        self._at: dict[Span, list[Hunk]] = {}
        self._trace(old_units)
        self._trace(new_units)

    def of(self, records: list[Record], field_name: str, words: str) -> Location:
        """Takes the versions of a record, the newer first, and text that the edit is likely to have a word of."""
        fields = [record.shape.field(field_name) for record in records]
        layers = [assignments_of(field) for field in fields]
        written = [span for spans in layers for span in spans]
        if len(layers) == 2:
            written = [span for span in written if span not in layers[0] or span not in layers[1]]
        hunks = [hunk for span in written for hunk in self._hunks_at(span)]
        if not hunks:
            hunks = [hunk for record in records for span in statements_of(record) for hunk in self._hunks_at(span)]
            hunks += [hunk for record in records for hunk in self._suspects.get(record.unit, [])]
        if not hunks:
            return records[0].span.locate()
        clues = {field_name, *_WORD.findall(words)} if len(hunks) > 1 else {field_name}
        return next((hunk for hunk in hunks if not hunk.words.isdisjoint(clues)), hunks[0]).new

    def _trace(self, units: list[Unit]) -> None:
        """A statement's suspects are its own edits, then those of the blocks around it and of what it read."""
        definers: dict[str, Unit] = {}
        for unit in units:
            sources = [definers[name] for name in unit.reads if name in definers]
            sources.sort(key=lambda source: not source.definitions)
            suspects = list(self._hunks_at(Span(unit.piece, 0, len(unit.piece.text))))
            for source in sources if unit.block is None else [unit.block.opening, *sources]:
                suspects += self._suspects.get(source, [])
            self._suspects[unit] = list(dict.fromkeys(suspects))[:_MOST_SUSPECTS]
            for record in unit.records:
                definers[record.name] = unit
            for _, definition in unit.definitions:
                definers[definition.name] = unit

    def _hunks_at(self, span: Span) -> list[Hunk]:
        hunks = self._at.get(span)
        if hunks is None:
            place = span.locate()
            hunks = self._at[span] = [hunk for hunk in self._by_source.get(place.source, []) if _touches(hunk, place)]
        return hunks


def _take_former(source: SourceText, gone: list[SourceText]) -> SourceText | None:
    """A file that has most of the lines of one that is gone has been renamed."""
    lines = set(source.text.splitlines()) if gone else set()
    for former in gone:
        former_lines = set(former.text.splitlines())
        if 2 * len(lines & former_lines) > max(len(lines), len(former_lines)):
            gone.remove(former)
            return former
    return None


def _touches(hunk: Hunk, place: Location) -> bool:
    lines = hunk.new if hunk.new.source is place.source else hunk.old
    return lines.start < place.end and place.start < lines.end


def assignments_of(field: Field | None) -> list[Span]:
    """Returns the values that a field takes, whole or for some of its bits."""
    spans: list[Span] = []
    while field is not None:
        spans.append(field.span)
        field = field.below
    return spans


def statements_of(record: Record) -> list[Span]:
    """Returns its `def`, and each `defm` that it came through."""
    spans = [record.shape.extent or record.span]
    origin = record.origin
    while origin is not None:
        spans.append(origin.defm.span)
        origin = origin.outer
    return spans


def _text_of(place: Location) -> str:
    return place.source.text[place.start : place.end]


def _hunks(old: SourceText, new: SourceText) -> list[Hunk]:
    old_lines = [old.line_text(line) for line in range(len(old.line_starts()))]
    new_lines = [new.line_text(line) for line in range(len(new.line_starts()))]
    hunks: list[Hunk] = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if tag == "replace" and old_end - old_start == new_end - new_start:
            for old_line in range(old_start, old_end):
                new_line = old_line - old_start + new_start
                hunks.append(Hunk(_lines(old, old_line, old_line + 1), _lines(new, new_line, new_line + 1)))
        elif tag != "equal":
            hunks.append(Hunk(_lines(old, old_start, old_end), _lines(new, new_start, new_end)))
    return hunks


def _lines(source: SourceText, start: int, end: int) -> Location:
    return Location(source, source.offset(start, 0), source.offset(end, 0))
