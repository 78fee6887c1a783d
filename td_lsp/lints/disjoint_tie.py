"""Ties that no register can satisfy."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.record_lint import RecordLint
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import NamedOperand
from td_lsp.machine.registers.relations import Overlaps, class_of

_TIED: Final = (
    KITE
    + """let Constraints = "$rd = $old", hasSideEffects = false in
def INC : KiteInst<(outs GPR:$rd), (ins %s:$old), "inc $rd">;"""
)
DISJOINT_TIE: Final = Rule(
    "disjoint-tie",
    Severity.WARNING,
    "Tied operands have classes that share no register",
    "Both operands must get the same register, so code with this instruction fails the machine verifier.",
    faulty=_TIED % "FPR",
    fixed=_TIED % "GPR",
)


class DisjointTie(RecordLint):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction",)
    rules: ClassVar[tuple[Rule, ...]] = (DISJOINT_TIE,)

    def lint(self, record: Record) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        instruction = self.target.instruction(record)
        for source_number, result_number in self.target.constraints(record).ties.items():
            source, result = _slot(instruction, source_number), _slot(instruction, result_number)
            first, second = class_of(source.record), class_of(result.record)
            if first is None or second is None or self.target.model(Overlaps).share_register(first, second):
                continue
            message = (
                f"${source.operand.name} is tied to ${result.operand.name}, but their classes {first.label} and "
                f"{second.label} share no register"
            )
            labels = (Label(result.operand.span, "the result"), Label(record.span_of("Constraints"), "the tie"))
            found.append(Diagnostic(DISJOINT_TIE, source.operand.span, message, labels))
        return found


def _slot(instruction: Instruction, number: int) -> NamedOperand:
    operand = instruction.operand_at(number)
    return NamedOperand(operand, number - operand.number if operand.sub_operands else None)
