"""The matcher's tables of words: mnemonic aliases, token aliases and the names of registers."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.asm_matcher.match_classes import leads_back
from td_lsp.backends.asm_matcher.parser import MatcherCheck
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.assembly.register_names import RegisterNames
from td_lsp.machine.rejection import found_in, unreported
from td_lsp.machine.strings import place_of_string
from td_lsp.machine.subtarget.assembler_predicates import has_feature_bit

INVALID_MNEMONIC_ALIAS: Final = Rule(
    "invalid-mnemonic-alias",
    Severity.ERROR,
    "A MnemonicAlias is ambiguous, or has a condition that the assembler cannot test",
    "Without Predicates, a mnemonic can lead to only one other in each variant. Predicates must be "
    "AssemblerPredicates, and the alias must then change the mnemonic.",
    faulty=KITE + 'def : MnemonicAlias<"plus", "add">;\ndef : MnemonicAlias<"plus", "addi">;',
    fixed=KITE + 'def : MnemonicAlias<"plus", "add">;\ndef : MnemonicAlias<"plusi", "addi">;',
)
INVALID_TOKEN_ALIAS: Final = Rule(
    "invalid-token-alias",
    Severity.ERROR,
    "A TokenAlias leads back to its own token",
    faulty=KITE + 'def : TokenAlias<".W", ".W">;',
    fixed=KITE + 'def : TokenAlias<".W", ".w">;',
)
AMBIGUOUS_REGISTER_NAME: Final = Rule(
    "ambiguous-register-name",
    Severity.ERROR,
    "Two registers have one name in assembly",
    "The matcher looks registers up by AsmName, and by AltNames if the AsmParser has `ShouldEmitMatchRegisterAltName`. "
    "If names are shared on purpose, set `AllowDuplicateRegisterNames` in the AsmParser.",
    faulty=KITE + 'def X16 : KiteReg<"x15", 16>;',
    fixed=KITE + 'def X16 : KiteReg<"x16", 16>;',
)
_RECORDS_A_STEP: Final = 500


class MnemonicAliasesCheck(MatcherCheck):
    subjects: ClassVar[tuple[str, ...]] = ("MnemonicAlias",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_MNEMONIC_ALIAS,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if not self._is_used(record):
            return []
        source, result = read_string(record, "FromMnemonic"), read_string(record, "ToMnemonic")
        predicates = read_records(record, "Predicates")
        found = [_untestable(record, predicate) for predicate in predicates if not has_feature_bit(predicate)]
        if predicates and result == source.lower():
            message = f"MnemonicAlias to the same string: it leaves '{result}' as it is"
            found.append(Diagnostic(INVALID_MNEMONIC_ALIAS, place_of_string(record, "ToMnemonic"), message))
        return found

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        found: list[Diagnostic] = []
        firsts: dict[tuple[str, str], Record] = {}
        for record in self.program.derived("MnemonicAlias"):
            try:
                if not self._is_used(record) or read_records(record, "Predicates"):
                    continue
                source, result = read_string(record, "FromMnemonic"), read_string(record, "ToMnemonic")
            except Fault:
                continue
            first = firsts.setdefault((read_string(record, "AsmVariantName"), source.lower()), record)
            earlier = read_string(first, "ToMnemonic")
            if earlier != result:
                message = f"There are two different MnemonicAliases with the same 'from' mnemonic, '{source}'"
                labels = (Label(place_of_string(first, "ToMnemonic"), f"the other leads to '{earlier}'"),)
                span = place_of_string(record, "FromMnemonic")
                found.append(found_in(record, Diagnostic(INVALID_MNEMONIC_ALIAS, span, message, labels)))
        yield found

    def _is_used(self, record: Record) -> bool:
        if self.prefix:
            return False
        wanted = read_string(record, "AsmVariantName")
        return not wanted or any(variant.name == wanted for variant in self.parser().variants)


def _untestable(record: Record, predicate: Record) -> Diagnostic:
    message = f"Predicate '{predicate.label}' is not marked as an AssemblerPredicate, or has an empty CondString"
    labels = (Label(predicate.span, "the predicate is defined here"),)
    return Diagnostic(INVALID_MNEMONIC_ALIAS, record.span_of("Predicates"), message, labels)


class TokenAliasesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("TokenAlias",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_TOKEN_ALIAS,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if read_string(record, "FromToken") != read_string(record, "ToToken"):
            return []
        message = "Destination value identical to source value: this TokenAlias changes nothing"
        return [Diagnostic(INVALID_TOKEN_ALIAS, record.span, message)]

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        firsts: dict[str, Record] = {}
        for record in self.program.by_name(self.program.derived("TokenAlias")):
            try:
                if not self.check_record(record):
                    firsts.setdefault(read_string(record, "FromToken"), record)
            except Fault:
                continue
        # Added in the order of the text, the alias that closes a cycle is the last of it.
        successors: dict[str, str] = {}
        for record in sorted(firsts.values(), key=Record.order):
            token = read_string(record, "FromToken")
            successors[token] = read_string(record, "ToToken")
            if leads_back(token, successors.get):
                message = f"TokenAliases lead from '{token}' back to it, on which llvm-tblgen hangs"
                yield [found_in(record, Diagnostic(INVALID_TOKEN_ALIAS, record.span, message))]


class RegisterNamesCheck(MatcherCheck):
    rules: ClassVar[tuple[Rule, ...]] = (AMBIGUOUS_REGISTER_NAME,)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        parser = self.parser()
        registers = self.target.model(RegisterNames)
        if parser.needs_distinct_names and parser.matches_names:
            yield from self._repeats(registers.names, "AsmName")
        if parser.needs_distinct_names and parser.matches_by_index:
            for index in self.program.derived("RegAltNameIndex"):
                yield from self._repeats(partial(registers.names_under, index), "AltNames")
        elif parser.needs_distinct_names and parser.matches_alt_names:
            yield from self._repeats(registers.alternative_names, "AltNames")

    def _repeats(self, names_of: Callable[[Record], list[str]], field: str) -> Iterator[list[Diagnostic]]:
        firsts: dict[str, Record] = {}
        for count, owner in enumerate(self.target.model(RegisterNames).owners(), 1):
            try:
                names = [name for name in names_of(owner) if name]
            except Fault as fault:
                yield unreported(fault)
                continue
            repeated: list[Diagnostic] = []
            for name in names:
                if name in firsts and not repeated:
                    repeated.append(_ambiguous(owner, firsts[name], name, field))
                firsts.setdefault(name, owner)
            if repeated or count % _RECORDS_A_STEP == 0:
                yield repeated


def _ambiguous(owner: Record, first: Record, name: str, field: str) -> Diagnostic:
    message = f"The matcher had duplicate keys to match on: '{name}' already names '{first.label}'"
    labels = () if first is owner else (Label(first.span, "the other register"),)
    notes = ["Rename one, or set AllowDuplicateRegisterNames in the AsmParser."]
    if field == "AltNames" and owner.derives("RegisterTuples"):
        notes.append("A tuple has the AltNames of its first register.")
    return found_in(owner, Diagnostic(AMBIGUOUS_REGISTER_NAME, owner.span, message, labels, notes=tuple(notes)))
