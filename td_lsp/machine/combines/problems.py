"""Collects all faults of one rule or fragment."""

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule
from td_lsp.base.spans import Span
from td_lsp.machine.combines.patterns import Name
from td_lsp.machine.rejection import found_in
from td_lsp.machine.strings import misspelt_in


class Problems:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._found: dict[tuple[Rule, Span], Diagnostic] = {}

    def all(self) -> list[Diagnostic]:
        return list(self._found.values())

    def count(self) -> int:
        return len(self._found)

    def add(self, rule: Rule, span: Span, message: str, label: Label | None = None) -> None:
        self.take([Diagnostic(rule, span, message, () if label is None else (label,))])

    def take(self, diagnostics: list[Diagnostic]) -> None:
        for each in diagnostics:
            self._found.setdefault((each.rule, each.span), found_in(self._record, each))

    def add_unknown(self, rule: Rule, name: Name, message: str, candidates: list[str]) -> None:
        """Suggests the closest candidates."""
        self.take([misspelt_in(self._record, rule, name.span, name.bare_span, message, name.text, candidates)])
