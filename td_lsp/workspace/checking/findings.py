"""Diagnostics as users see them: placed in today's text, grouped, and with the severity that they chose."""

from collections.abc import Iterable
from dataclasses import dataclass

from td_lsp.base.diagnostics import Fix, Rule, Severity
from td_lsp.base.spans import Location


@dataclass(frozen=True)
class Related:
    location: Location
    message: str


@dataclass(frozen=True)
class Finding:
    rule: Rule
    severity: Severity
    location: Location
    message: str
    related: tuple[Related, ...] = ()
    notes: tuple[str, ...] = ()
    fixes: tuple[Fix, ...] = ()
    count: int = 1
    """The number of instances in which it was found."""
    backends: tuple[str, ...] = ()
    """The flags of the back ends that fail on it. An error of the language has none, and stops them all."""

    def order(self) -> tuple[str, int, int, str, str]:
        return self.location.path, self.location.start, self.location.end, self.rule.code, self.message


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Sorts them by place. Of those that read alike one stays, which is an error if any is."""
    errors_last = sorted(findings, key=lambda finding: finding.severity is Severity.ERROR)
    by_order = {finding.order(): finding for finding in errors_last}
    return [by_order[order] for order in sorted(by_order)]


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity is Severity.ERROR for finding in findings)
