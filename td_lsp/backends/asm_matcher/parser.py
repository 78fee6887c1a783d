"""The AsmParser that a run of the matcher is for."""

from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import read_bit, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.target import INVALID_TARGET
from td_lsp.checks.protocol import Check, Options
from td_lsp.machine.assembly.dialects import parser_of, variants_of
from td_lsp.machine.fields import read_fields
from td_lsp.machine.rejection import rejection
from td_lsp.machine.subtarget.assembler_predicates import has_feature_bit
from td_lsp.machine.target import Target

_BY_INDEX: Final = "ShouldEmitMatchRegisterAltNameWithIndex"
_PREFERS_FEATURES: Final = "PrioritizeFeatureInMultiMismatchFallback"
# Each release reads those that its Target.td has.
_OTHERS: Final = "CallCustomParserForAllOperands PreferSmallerInstructions AsmParserClassName AsmParserInstCleanup"


class Parser:
    def __init__(self, target: Record, number: str) -> None:
        record = self.record = parser_of(target, number)
        self.variants = variants_of(target)
        self.has_mnemonic_first = read_bit(record, "HasMnemonicFirst")
        self.checks_ties = not read_bit(record, "ReportMultipleNearMisses")
        self.matches_names = read_bit(record, "ShouldEmitMatchRegisterName")
        self.matches_by_index = record.has(_BY_INDEX) and read_bit(record, _BY_INDEX)
        self.matches_alt_names = self.matches_by_index or read_bit(record, "ShouldEmitMatchRegisterAltName")
        matches_any = self.matches_names or self.matches_alt_names
        self.needs_distinct_names = matches_any and not read_bit(record, "AllowDuplicateRegisterNames")
        read_fields(record, _OTHERS)
        if record.has(_PREFERS_FEATURES) and read_bit(record, _PREFERS_FEATURES) and self.checks_ties:
            message = f"'{_PREFERS_FEATURES}' requires 'ReportMultipleNearMisses' to be set"
            raise rejection(INVALID_TARGET, record, record.span_of(_PREFERS_FEATURES), message)


class MatcherCheck(Check):
    """A check that depends on the parser, and is silent while that is faulty."""

    option_names: ClassVar[tuple[str, ...]] = ("asmparsernum", "match-prefix")

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self.prefix = options.get("match-prefix", "")
        self._parser: Once[Parser] = Once(self.program, self.read_parser)

    def read_parser(self) -> Parser:
        return Parser(self.target.records()[0], self.options.get("asmparsernum", "0"))

    def parser(self) -> Parser:
        try:
            return self._parser.get()
        except Fault as fault:
            raise follow_on(fault.diagnostic.span) from None


class ParserCheck(MatcherCheck):
    subjects: ClassVar[tuple[str, ...]] = ("Target",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record is self.target.records()[0]:
            self.read_parser()
        return []


class PredicateNamesCheck(Check):
    """The assembler names a feature that an instruction needs."""

    subjects: ClassVar[tuple[str, ...]] = ("Predicate",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.get("PredicateName") is UNSET and has_feature_bit(record):
            read_string(record, "PredicateName")
        return []
