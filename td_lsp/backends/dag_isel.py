"""`-gen-dag-isel`, the only back end whose output td-lsp also writes."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.program.memos import RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.patterns import PATTERN_CHECKS
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Backend, Check, Options
from td_lsp.isel.matcher.context import MatcherContext, has_code_size
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.ordering import priority
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.machine.rejection import problems_of
from td_lsp.machine.target import Target


class MatcherCheck(Check):
    """What llvm-tblgen refuses only while it turns a typed pattern into steps of the matcher."""

    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")

    def check_record(self, record: Record) -> list[Diagnostic]:
        objections = self.target.model(MatchablePatterns).objections(record)
        return [] if objections is None else objections.diagnostics


class CodeSizeCheck(Check):
    """CodeSize is read only to order patterns that are equal in all that counts before it."""

    subjects: ClassVar[tuple[str, ...]] = ("Instruction",)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._unset: RecordMap[bool] = RecordMap(self.program)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if not has_code_size(record):
            self._unset.put(record, True)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        if not self._unset.entries:
            return
        context = MatcherContext(self.target.model(PatternChecker))
        ties: dict[tuple[bool, bool, int, int], list[SelectionPattern]] = {}
        for pattern in context.matchable.all_patterns():
            ties.setdefault(priority(pattern, context)[:4], []).append(pattern)
        results = [pattern.result for tied in ties.values() if len(tied) > 1 for pattern in tied]
        compared = {node.operator.record for result in results for node in result.preorder() if not node.is_leaf}
        for record in sorted(self._unset.entries, key=Record.order):
            if record in compared:
                yield problems_of(lambda each: self.target.instruction(each).code_size(), record)


DAG_ISEL: Final = Backend("-gen-dag-isel", (*PATTERN_CHECKS, MatcherCheck, CodeSizeCheck))
