"""`-gen-dag-isel`, the only back end whose output td-lsp also writes."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.patterns import PATTERN_CHECKS
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Backend, Check
from td_lsp.isel.matcher.matchable import MatchablePatterns


class MatcherCheck(Check):
    """What llvm-tblgen refuses only while it turns a typed pattern into steps of the matcher."""

    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")

    def check_record(self, record: Record) -> list[Diagnostic]:
        objections = self.target.model(MatchablePatterns).objections(record)
        return [] if objections is None else objections.diagnostics


DAG_ISEL: Final = Backend("-gen-dag-isel", (*PATTERN_CHECKS, MatcherCheck))
