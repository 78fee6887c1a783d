"""Records that the instruction tables and the assembly matcher write out, whether or not anything uses them."""

from typing import ClassVar

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.checks.protocol import Check
from td_lsp.machine.rejection import problems_of
from td_lsp.machine.subtarget.assembler_predicates import (
    INVALID_ASSEMBLER_PREDICATE,
    AssemblerPredicates,
    has_feature_bit,
)


class FeatureBitsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Predicate",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_ASSEMBLER_PREDICATE,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if not has_feature_bit(record):
            return []
        if not record.name:
            return [
                Diagnostic(INVALID_ASSEMBLER_PREDICATE, record.span, "Predicate has no name to give its feature bit")
            ]
        self.target.model(AssemblerPredicates).condition(record)
        return []


class ClassesByModeCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("RegClassByHwMode",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        modes = self.target.hw_modes()
        if not problems_of(modes.pairs, record):  # The check of HwModes reports those.
            for chosen in dict(reversed(modes.pairs(record))).values():
                self.target.bank().require_known(chosen)
        return []
