"""How evaluation gives up."""

from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.base.rules.language import INTERNAL_ERROR, LIMIT_EXCEEDED
from td_lsp.base.spans import Span


class Fault(Exception):
    """A value can't be had. If `reported`, the language check tells the user why, and nobody else should."""

    def __init__(self, diagnostic: Diagnostic, reported: bool = False) -> None:
        super().__init__(diagnostic.message)
        self.diagnostic = diagnostic
        self.reported = reported


def fault(rule: Rule, span: Span, message: str) -> Fault:
    return Fault(Diagnostic(rule, span, message))


def follow_on(span: Span) -> Fault:
    """Returns the fault of using something whose own error is reported elsewhere."""
    return Fault(Diagnostic(INTERNAL_ERROR, span, "This depends on a statement that has an error"), True)


def over_limit(span: Span, what: str, limit: int, setting: str) -> Fault:
    note = f"To allow more, raise `{setting}` under [limits] in td-lsp.toml."
    return Fault(Diagnostic(LIMIT_EXCEEDED, span, f"{what}: the limit is {limit:,}", notes=(note,)))


def unexpected(span: Span, error: Exception) -> Diagnostic:
    """Describes a bug of ours, or a stack that ran out, as the error of one statement."""
    if isinstance(error, MemoryError):
        raise error  # It says nothing about the statement, and only a new process helps.
    if isinstance(error, RecursionError):
        return Diagnostic(LIMIT_EXCEEDED, span, "Recursion is too deep here")
    return Diagnostic(INTERNAL_ERROR, span, f"Internal error in td-lsp: {type(error).__name__}: {error}")
