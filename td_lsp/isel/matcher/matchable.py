"""The typed patterns that the matcher can take, and why it refuses the others."""

from td_lsp.analysis.program.memos import ByRecord, Once
from td_lsp.analysis.records.record import Record
from td_lsp.isel.matcher.matchability import check_result, check_source
from td_lsp.isel.matcher.predicate_code import PredicateCodes
from td_lsp.isel.matcher.type_checks import check_testable
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.machine.target import Target


class MatchablePatterns:
    """Get it by `Target.model`. Its errors are those of `-gen-dag-isel` alone."""

    def __init__(self, target: Target) -> None:
        program = target.program
        self._target = target
        self._typed = target.model(PatternChecker)
        self._keeps_modes = target.release.patterns.matcher_keeps_modes
        self._codes: Once[PredicateCodes] = Once(program, self._make_codes)
        self._objections: ByRecord[RecordPatterns | None] = ByRecord(program, self._object)

    @property
    def predicate_codes(self) -> PredicateCodes:
        return self._codes.get()

    def objections(self, record: Record) -> RecordPatterns | None:
        """Returns the matcher's own errors and warnings, if it has any."""
        return self._objections.get(record) if self._typed.check(record).patterns else None

    def check(self, record: Record) -> RecordPatterns:
        """Returns the typed patterns, or a faulty entry without any if the matcher refuses one."""
        objections = self.objections(record)
        return objections if objections is not None and objections.is_faulty else self._typed.check(record)

    def expand(self, records: list[Record]) -> list[SelectionPattern]:
        """Returns what the table would hold if these were the only records with patterns."""
        return self._typed.expand([record for record in records if self.check(record).patterns], self._keeps_modes)

    def all_patterns(self) -> list[SelectionPattern]:
        """Returns the patterns of the whole table, in the order in which llvm-tblgen collects them."""
        patterns = self._typed.all_patterns(self._keeps_modes)
        return [pattern for pattern in patterns if self.check(pattern.record).patterns]

    def _make_codes(self) -> PredicateCodes:
        self._typed.watch()
        return PredicateCodes(self._target)

    def _object(self, record: Record) -> RecordPatterns | None:
        outcome = RecordPatterns()
        try:
            for pattern in self._typed.check(record).patterns:
                if pattern.reaches_table:
                    outcome.diagnostics += check_source(pattern.source, self.predicate_codes)
                    check_result(pattern.result, self._typed.context.traits)
                    for predicate in pattern.origin.predicates:
                        self._target.condition(predicate)
                    check_testable(self._typed.context, pattern)
        except Exception as error:
            outcome.fail(record, error)
        if not outcome.diagnostics and not outcome.is_faulty:
            return None
        outcome.finish(record, self._target.release.patterns)
        return outcome
