"""The C++ functions of the subtarget: the choice of a HwMode, and the STIPredicates."""

from typing import ClassVar

from td_lsp.analysis.records.reading import read_record, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Check
from td_lsp.machine.fields import read_fields
from td_lsp.machine.rejection import problems_of
from td_lsp.machine.scheduling.mc_predicates import check_predicate
from td_lsp.machine.subtarget.assembler_predicates import (
    AssemblerPredicates,
    is_for_assembler,
)


class HelpersCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("HwMode", "HwModePredicateProlog", "PredicateProlog", "STIPredicate")

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("STIPredicate"):
            _check_function(record)
        elif not record.derives("HwMode"):
            read_string(record, "Code")
        elif not self.target.hw_modes().have_features:
            tests = self.target.hw_modes().described.get(record).predicates
            return [each for test in tests for each in problems_of(self._check_test, test)]
        return []

    def _check_test(self, predicate: Record) -> None:
        read_string(predicate, "CondString")
        if is_for_assembler(predicate):
            self.target.model(AssemblerPredicates).condition(predicate)


def _check_function(function: Record) -> None:
    declaration = read_record(function, "Declaration")
    read_fields(declaration, "OverridesBaseClassMember ExpandForMC UpdatesOpcodeMask Delegates")
    check_predicate(declaration, read_record(declaration, "DefaultReturnValue"))
    for equivalents in read_records(function, "Classes"):
        predicate = equivalents.get("Predicate")
        if isinstance(predicate, Record):
            check_predicate(equivalents if equivalents.instance is None else function, predicate)
