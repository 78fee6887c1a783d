"""Aliases that the assembler accepts on processors that lack their instruction."""

from typing import ClassVar, Final

from td_lsp.analysis.records.reading import read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.name_lists import few_of
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.record_lint import RecordLint
from td_lsp.machine.assembly.aliases import Aliases
from td_lsp.machine.assembly.dialects import variants_of
from td_lsp.machine.subtarget.requirements import Gap, Requirements

_ALIAS: Final = (
    KITE
    + """def CanMul : Predicate<"Subtarget->hasMul()">, AssemblerPredicate<(all_of FeatureMul)>;
let Predicates = [CanMul], hasSideEffects = false in
def SQUARE : KiteInst<(outs GPR:$rd), (ins GPR:$rs1), "square $rd, $rs1">, Encoding<0xd0>;
def : InstAlias<"square $rd", (SQUARE GPR:$rd, GPR:$rd)>"""
)
ALIAS_LACKS_FEATURE: Final = Rule(
    "alias-lacks-feature",
    Severity.WARNING,
    "An alias is accepted without a feature that its instruction needs",
    "An InstAlias does not inherit the Predicates of its instruction, so the assembler encodes it for processors that "
    "cannot run it. A feature that implies the needed one will do. It is a hint if the target has three "
    "processors or more, and either none of them shows the fault, or none has the feature, as with a 64-bit mode.",
    faulty=_ALIAS + ";",
    fixed=_ALIAS + ", Requires<[CanMul]>;",
)


class AliasLacksFeature(RecordLint):
    subjects: ClassVar[tuple[str, ...]] = ("InstAlias",)
    rules: ClassVar[tuple[Rule, ...]] = (ALIAS_LACKS_FEATURE,)

    def lint(self, record: Record) -> list[Diagnostic]:
        requirements = self.target.model(Requirements)
        instruction = self.target.model(Aliases).get(record).instruction.record
        given = read_records(record, "Predicates")
        gaps = {each: requirements.gap_in_assembly(given, each) for each in read_records(instruction, "Predicates")}
        lacking = {predicate: gap for predicate, gap in gaps.items() if gap is not None}
        if not lacking or not self._is_parsed(record):
            return []
        is_doubtful = all(gap.is_theoretical or requirements.is_mode(each) for each, gap in lacking.items())
        return [_finding(record, instruction, lacking, Severity.HINT if is_doubtful else None)]

    def _is_parsed(self, alias: Record) -> bool:
        wanted = read_string(alias, "AsmVariantName")
        return not wanted or any(variant.name == wanted for variant in variants_of(self.target.records()[0]))


def _finding(alias: Record, instruction: Record, lacking: dict[Record, Gap], severity: Severity | None) -> Diagnostic:
    names = few_of([each.label for each in lacking])
    message = f"This alias lacks a feature of its instruction: '{instruction.label}' needs {names}"
    labels = (Label(instruction.span, "the instruction"),)
    processors = [gap.processor for gap in lacking.values() if gap.processor is not None]
    notes = tuple([f"It assembles for -mcpu={read_string(each, 'Name')}." for each in processors[:1]])
    return Diagnostic(ALIAS_LACKS_FEATURE, alias.span, message, labels, notes=notes, severity=severity)
