"""What llvm-tblgen refuses while it reads and types the selection patterns."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.extensions import ExtensionsCheck
from td_lsp.backends.shared.machine import (
    InstructionsCheck,
    IntrinsicsCheck,
    NodesCheck,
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
        checked = self.target.model(PatternChecker).check(record)
        if checked.blocker is not None and not checked.diagnostics:
            raise Fault(checked.blocker, reported=True)
        return checked.diagnostics

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield self.target.model(PatternChecker).check_whole()

    def paused(self) -> str:
        context = self.target.model(PatternChecker).context
        if not context.knows_legal_types:
            return "Patterns are checked only in part, since a faulty register class leaves the legal types open."
        if not context.has_integers:
            return "Patterns are not checked until some register class has an integer type."
        return ""


MACHINE_CHECKS: Final[tuple[type[Check], ...]] = (
    TargetCheck,
    RegistersCheck,
    InstructionsCheck,
    IntrinsicsCheck,
    NodesCheck,
    OperatorsCheck,
    ExtensionsCheck,
)
PATTERN_CHECKS: Final[tuple[type[Check], ...]] = (*MACHINE_CHECKS, PatternCheck)
"""The checks of every back end that reads the patterns."""
