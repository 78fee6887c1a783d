"""Strings that name a class, a record or a field."""

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.base.spans import Span
from td_lsp.machine.strings import misspelt_in, span_of_item


class QuotedName:
    """A string that the record's field is or lists. `place` serves where no literal holds it."""

    __slots__ = ("_field", "_place", "_record", "text")

    def __init__(self, text: str, place: Span, record: Record | None = None, field: str = "") -> None:
        self.text = text
        self._place = place
        self._record = record
        self._field = field

    @property
    def span(self) -> Span:
        return self._literal() or self._place

    def unknown(self, rule: Rule, message: str, candidates: list[str]) -> Diagnostic:
        """Describes it as naming nothing, and suggests the closest candidates."""
        literal = self._literal()
        return misspelt_in(self._record, rule, literal or self._place, literal, message, self.text, candidates)

    def _literal(self) -> Span | None:
        return None if self._record is None else span_of_item(self._record, self._field, self.text)


def quoted_in(record: Record, field: str, text: str) -> QuotedName:
    return QuotedName(text, record.span_of(field), record, field)
