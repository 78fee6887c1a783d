"""What llvm-tblgen refuses while it reads and types the selection patterns."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.machine import (
    InstructionsCheck,
    IntrinsicsCheck,
    OperatorsCheck,
    RegistersCheck,
    TargetCheck,
)
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check
from td_lsp.isel.patterns.checker import SUBJECTS, PatternChecker


class PatternCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = SUBJECTS

    def check_record(self, record: Record) -> list[Diagnostic]:
        return self.target.model(PatternChecker).check(record).diagnostics

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield self.target.model(PatternChecker).check_whole()


PATTERN_CHECKS: Final[tuple[type[Check], ...]] = (
    TargetCheck,
    RegistersCheck,
    InstructionsCheck,
    IntrinsicsCheck,
    OperatorsCheck,
    PatternCheck,
)
"""The checks of every back end that reads the patterns."""
