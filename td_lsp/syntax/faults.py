"""Syntax errors, before they know which piece they are in."""

from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label, Rule
from td_lsp.base.rules.syntax import SYNTAX_ERROR
from td_lsp.base.spans import Anchor, Span


class SyntaxFault:
    def __init__(self, start: int, end: int, message: str, rule: Rule = SYNTAX_ERROR) -> None:
        self.start = start
        self.end = end
        self.message = message
        self.rule = rule
        self.label: tuple[int, int, str] | None = None
        self.fix: tuple[str, int, int, str] | None = None
        """A title, and the range to replace with a text."""

    def at(self, anchor: Anchor) -> Diagnostic:
        labels: tuple[Label, ...] = ()
        fixes: tuple[Fix, ...] = ()
        if self.label is not None:
            start, end, message = self.label
            labels = (Label(Span(anchor, start, end), message),)
        if self.fix is not None:
            title, start, end, text = self.fix
            fixes = (Fix(title, (Edit(Span(anchor, start, end), text),)),)
        return Diagnostic(self.rule, Span(anchor, self.start, self.end), self.message, labels=labels, fixes=fixes)


class ParseFailed(Exception):
    def __init__(self, fault: SyntaxFault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def failure(start: int, end: int, message: str, rule: Rule = SYNTAX_ERROR) -> ParseFailed:
    return ParseFailed(SyntaxFault(start, end, message, rule))
