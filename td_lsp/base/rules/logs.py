"""Faults in the logs that `select` and `graph` read."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

UNREADABLE_LOG: Final = Rule(
    "unreadable-log",
    Severity.WARNING,
    "A line of a DAG log can't be read.",
    "The rest of the log is still used. A node whose line is lost counts as unknown: it could be any node.",
)
