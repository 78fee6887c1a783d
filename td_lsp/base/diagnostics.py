"""Diagnostics as data. All their text is plain: whoever shows it escapes it."""

from dataclasses import dataclass
from enum import Enum

from td_lsp.base.spans import Span


class Severity(Enum):
    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"


@dataclass(frozen=True)
class Rule:
    """A kind of diagnostic. Its code is public and stable. The tests run both examples."""

    code: str
    severity: Severity
    summary: str
    explanation: str = ""
    faulty: str = ""
    fixed: str = ""


@dataclass(frozen=True)
class Label:
    span: Span
    message: str


@dataclass(frozen=True)
class Edit:
    span: Span
    text: str


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]
    subject: str = ""
    """The name of the record that it is meant to change, if the fault may be found in another."""
    binds_patterns: bool = False
    """Whether it must also suit every pattern that selects the subject."""


@dataclass(frozen=True)
class Diagnostic:
    rule: Rule
    span: Span
    message: str
    labels: tuple[Label, ...] = ()
    """Other places that explain the fault."""
    chain: tuple[Label, ...] = ()
    """How the text at fault came to be used, innermost first, ending at the top-level statement."""
    notes: tuple[str, ...] = ()
    fixes: tuple[Fix, ...] = ()
    instance: str = ""
    """The record in which it was found. Those with one rule and span are shown as one, with a count."""
    severity: Severity | None = None
    """Replaces the rule's."""
    backends: tuple[str, ...] = ()
    """The flags of the back ends that fail on it. An error of the language has none, and stops them all."""

    @property
    def level(self) -> Severity:
        return self.severity or self.rule.severity
