"""`-gen-global-isel`. It skips the patterns that it can't import, and fails only on a few."""

from typing import ClassVar, Final

from td_lsp.analysis.records.reading import read_bit, read_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.patterns import PATTERN_CHECKS
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.checks.protocol import Backend, Check
from td_lsp.isel.imports.equivalents import KEYS
from td_lsp.isel.imports.importer import OPTION_NAMES, Importer
from td_lsp.isel.imports.refusals import IMPORT_CRASH, UNMATCHED_OPERAND
from td_lsp.machine.rejection import problems_of

_TEXTS: Final = {
    "GIComplexOperandMatcher": "MatcherFn",
    "GICustomOperandRenderer": "RendererFn",
    "PatFrags": "GISelPredicateCode",
}


class EquivalentsCheck(Check):
    """The fields that are read of every such record, whether or not a pattern uses it."""

    subjects: ClassVar[tuple[str, ...]] = (*KEYS, *_TEXTS)

    def check_record(self, record: Record) -> list[Diagnostic]:
        return problems_of(_read_fields, record)


def _read_fields(record: Record) -> None:
    for base, field in KEYS.items():
        if record.derives(base):
            read_record(record, field)
    for base, field in _TEXTS.items():
        if record.derives(base):
            read_string(record, field)
    if record.derives("PatFrags") and read_string(record, "ImmediateCode"):
        read_bit(record, "IsAPInt")


class ImportCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")
    rules: ClassVar[tuple[Rule, ...]] = (UNMATCHED_OPERAND, IMPORT_CRASH)
    option_names: ClassVar[tuple[str, ...]] = OPTION_NAMES

    def check_record(self, record: Record) -> list[Diagnostic]:
        return self.target.model(Importer).errors(record, self.options)


BEFORE_IMPORT: Final = Backend("-gen-global-isel", (*PATTERN_CHECKS, EquivalentsCheck))
"""For whoever goes on to ask for all verdicts, which hold the other errors."""
GLOBAL_ISEL: Final = Backend(BEFORE_IMPORT.flag, (*BEFORE_IMPORT.checks, ImportCheck))
