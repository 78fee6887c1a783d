"""Pseudos that promise less than the instruction that they become."""

from typing import ClassVar, Final

from td_lsp.analysis.records.reading import read_int, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.name_lists import few_of
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.record_lint import RecordLint
from td_lsp.machine.assembly.expansions import Expansion, Expansions, has_expansion
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.registers.relations import class_of, with_subregisters

_TEST: Final = """ in
def TEST : KiteInst<(outs), (ins GPR:$rs), "">, PseudoInstExpansion<(CMP GPR:$rs, X0)>;"""
UNDERSTATED_PSEUDO: Final = Rule(
    "understated-pseudo",
    Severity.WARNING,
    "A pseudo has a smaller Size or fewer Defs than its expansion",
    "It is expanded after all passes have run. Branch relaxation has then counted too few bytes, or a live value is in "
    "the register that gets overwritten. A Size of 0 counts as left to the target's C++. Fewer Defs are a hint, "
    "since a pseudo may stand for a use of the instruction that clobbers less.",
    faulty=KITE + "let isCodeGenOnly = true, hasSideEffects = false" + _TEST,
    fixed=KITE + "let isCodeGenOnly = true, hasSideEffects = false, Defs = [FLAGS]" + _TEST,
)


class UnderstatedPseudo(RecordLint):
    subjects: ClassVar[tuple[str, ...]] = ("PseudoInstExpansion",)
    rules: ClassVar[tuple[Rule, ...]] = (UNDERSTATED_PSEUDO,)

    def lint(self, record: Record) -> list[Diagnostic]:
        if not has_expansion(record):
            return []
        expansion = self.target.model(Expansions).get(record)
        return [] if expansion.problems else _check_size(record, expansion.real.record) + self._check_defs(expansion)

    def _check_defs(self, expansion: Expansion) -> list[Diagnostic]:
        pseudo, real = expansion.pseudo, expansion.real.record
        # Nothing is live after a return, and a call's register mask says what it clobbers.
        if pseudo.flag("isReturn") or pseudo.flag("isCall"):
            return []
        stated = with_subregisters(pseudo.implicit_defs() + self._possible_results(pseudo))
        lacking = few_of([each.label for each in read_records(real, "Defs") if each not in stated])
        if not lacking:
            return []
        message = f"'{pseudo.record.label}' becomes '{real.label}', which clobbers {lacking}, but lacks that in Defs"
        labels = (Label(real.span_of("Defs"), f"the Defs of '{real.label}'"),)
        return [Diagnostic(UNDERSTATED_PSEUDO, pseudo.record.span, message, labels, severity=Severity.HINT)]

    def _possible_results(self, pseudo: Instruction) -> list[Record]:
        """A pseudo often exists to make a fixed register an operand, of a class that holds just that one."""
        classes = [class_of(operand.record) for operand in pseudo.operands[: pseudo.num_defs]]
        members = self.target.bank().sets.members
        held = [members.get(each) for each in classes if each is not None and each.derives("RegisterClass")]
        return [registers[0].record for registers in held if len(registers) == 1 and not registers[0].sub_registers]


def _check_size(pseudo: Record, real: Record) -> list[Diagnostic]:
    stated, actual = read_int(pseudo, "Size"), read_int(real, "Size")
    if not 0 < stated < actual:
        return []
    message = f"'{pseudo.label}' has a Size of {stated}, but becomes '{real.label}', which takes {actual} bytes"
    return [Diagnostic(UNDERSTATED_PSEUDO, pseudo.span, message, (Label(pseudo.span_of("Size"), "Size is set here"),))]
