"""Finds where a part of a string field was written.

Values don't remember their literals, which would cost every record time and memory. So this looks, nearest first, at
the text that made the record, for a literal that holds the part and agrees with the value on both sides of it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.types import STRING, RecordType
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.base.spans import Span, text_of
from td_lsp.base.spelling import misspelt
from td_lsp.syntax.lexer import CODE_PATTERN, FLAT_COMMENT_PATTERN, LINE_COMMENT_PATTERN, STRING_PATTERN
from td_lsp.syntax.literals import unescaped
from td_lsp.syntax.piece import Piece

_LITERAL_OR_END: Final = re.compile(
    rf"({STRING_PATTERN}|{CODE_PATTERN})|(;)|{LINE_COMMENT_PATTERN}|{FLAT_COMMENT_PATTERN}", re.DOTALL
)
_CHARACTER: Final = re.compile(r"\\.|.")
_DEPTH_OF_ARGUMENTS: Final = 2


class _Literal:
    """`span` leaves out the quotes."""

    def __init__(self, span: Span, written: str, has_escapes: bool) -> None:
        self._span = span
        self._written = written
        self._has_escapes = has_escapes
        self.text = unescaped(written) if has_escapes else written

    def span_of(self, start: int, end: int) -> Span:
        if self._has_escapes:
            offsets = [each.start() for each in _CHARACTER.finditer(self._written)] + [len(self._written)]
            start, end = offsets[start], offsets[end]
        return Span(self._span.anchor, self._span.start + start, self._span.start + end)


def span_in_string(record: Record, field: str, start: int, end: int) -> Span | None:
    """Returns None if no single literal holds that part of the field's value. It is too slow to ask of every record."""
    return _span_of_part(record, field, read_string(record, field), start, end)


def span_of_item(record: Record, field: str, item: str) -> Span | None:
    """Like `span_in_string`, for all of one string that the field is or lists."""
    return _span_of_part(record, field, item, 0, len(item))


def _span_of_part(record: Record, field: str, value: str, start: int, end: int) -> Span | None:
    part = value[start:end]
    if not part:
        return None
    for literals in _literals_by_nearness(record, field, _DEPTH_OF_ARGUMENTS):
        for literal in sorted(literals, key=lambda each: -len(each.text)):
            offset = literal.text.find(part)
            while 0 <= offset <= start:
                if value.startswith(literal.text, start - offset):
                    return literal.span_of(offset, offset + len(part))
                offset = literal.text.find(part, offset + 1)
    return None


def place_in_string(record: Record, field: str, start: int, end: int) -> Span:
    """Like `span_in_string`, but settles for the whole value."""
    return span_in_string(record, field, start, end) or record.span_of(field)


def place_of_string(record: Record, field: str) -> Span:
    """Returns the literal that is the field's whole value, even if it came as an argument, or else the assignment."""
    return place_in_string(record, field, 0, len(read_string(record, field)))


def bare_name(span: Span, name: str) -> Span:
    """Leaves out the `$`, if the span has one."""
    return Span(span.anchor, max(span.start, span.end - len(name)), span.end)


def is_in_statement(record: Record, span: Span) -> bool:
    """Whether it lies in the `def` that makes the record, as opposed to a class or an outer `let`."""
    extent = record.shape.extent
    return extent is not None and extent.contains(span)


def is_own_text(record: Record, span: Span) -> bool:
    """Whether the text helps to make this record and no other, so that a fix of it can harm no other."""
    return record.origin is None and len(record.unit.records) == 1 and is_in_statement(record, span)


def misspelt_in(
    record: Record | None, rule: Rule, span: Span, name_span: Span | None, message: str, name: str, known: list[str]
) -> Diagnostic:
    """Suggests the closest known names. There is a fix only if `name_span` is the name, and the record's own text."""
    found = misspelt(rule, name_span or span, message, name, known)
    is_own = record is not None and name_span is not None and is_own_text(record, name_span)
    can_mend = is_own and name_span is not None and text_of(name_span) == name
    return replace(found, span=span, fixes=found.fixes if can_mend else ())


def _literals_by_nearness(record: Record, field: str, depth: int) -> Iterator[list[_Literal]]:
    yield _literals_in(record.span_of(field)) if field else []
    shape = record.shape
    near = _literals_in(shape.extent or record.span)
    enclosing = [record.span]
    origin = record.origin
    while origin is not None:
        near += _literals_in(_rest_of_statement(origin.use.span), stops_at_semicolon=True)
        enclosing.append(origin.use.span)
        origin = origin.outer
    for each in shape.fields().values():
        if each.type is STRING:
            near += _literals_in(each.span)
    yield near
    for ancestor in reversed(shape.ancestors.values()):
        yield _literals_in(_rest_of_statement(ancestor.span))
    for span in enclosing:
        yield _literals_in(_rest_of_statement(Span(span.anchor, 0, 0)))
    for argument in _records_passed_to(record) if depth else []:
        yield from _literals_by_nearness(argument, "", depth - 1)


def _records_passed_to(record: Record) -> list[Record]:
    """A real instruction often takes its text from the pseudo that its class is given."""
    found: dict[Record, None] = {}
    for index, level in enumerate(record.shape.levels):
        for position, argument in enumerate([] if level.call is None else level.call.arguments):
            if isinstance(argument.type, RecordType):
                try:
                    value = argument.evaluate(record.frame(index).scope_of_argument(position))
                except Fault:
                    continue
                if isinstance(value, Record):
                    found[value] = None
    return list(found)


def _rest_of_statement(span: Span) -> Span:
    piece = span.anchor
    return Span(piece, span.start, len(piece.text)) if isinstance(piece, Piece) else span


def _literals_in(span: Span, stops_at_semicolon: bool = False) -> list[_Literal]:
    piece = span.anchor
    literals: list[_Literal] = []
    for found in _LITERAL_OR_END.finditer(piece.text if isinstance(piece, Piece) else "", span.start, span.end):
        if found[2] and stops_at_semicolon:
            break
        if found[1]:
            margin = 1 if found[1].startswith('"') else 2
            inside = Span(piece, found.start() + margin, found.end() - margin)
            literals.append(_Literal(inside, found[1][margin:-margin], margin == 1 and "\\" in found[1]))
    return literals
