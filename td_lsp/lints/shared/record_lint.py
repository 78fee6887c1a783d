"""The base of the lints that look at one record at a time."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check


class RecordLint(Check):
    def lint(self, record: Record) -> list[Diagnostic]:
        raise NotImplementedError

    def check_record(self, record: Record) -> list[Diagnostic]:
        try:
            return self.lint(record)
        except Fault:
            return []  # The back ends report it.
