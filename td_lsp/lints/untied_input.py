"""Register inputs that leave no trace in the instruction."""

from typing import ClassVar, Final

from td_lsp.backends.shared.encodings import blame
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.encoding_lint import Subject
from td_lsp.lints.shared.operand_lint import OperandLint, field_width, is_printed
from td_lsp.machine.encodings.operands import EncodedOperand

_ADDTO: Final = 'def ADDTO : KiteInst<(outs GPR:$rd), (ins GPR:$old, GPR:$rs1), "addto $rd, $rs1">, Encoding<0xf0>;'
UNTIED_INPUT: Final = Rule(
    "untied-input",
    Severity.HINT,
    "A register input is not encoded, printed or tied",
    "The register allocator may put it anywhere, and the instruction will never learn where. Most often a "
    "`Constraints` string is missing. A class with one register, and a field that is a `bits<0>`, are not reported.",
    faulty=KITE + _ADDTO,
    fixed=KITE + 'let Constraints = "$rd = $old" in\n' + _ADDTO,
)


class UntiedInput(OperandLint):
    rules: ClassVar[tuple[Rule, ...]] = (UNTIED_INPUT,)

    def is_suspect(self, subject: Subject, operand: EncodedOperand) -> bool:
        number = operand.numbers.start
        if operand.mask or number < subject.instruction.num_machine_defs or len(self.registers.of(operand.kind)) < 2:
            return False
        is_tied = number in self.target.constraints(subject.instruction.record).ties
        return not (is_tied or field_width(subject, operand) == 0 or is_printed(subject, operand))

    def explain(self, subject: Subject, operand: EncodedOperand) -> Diagnostic:
        record = subject.instruction.record
        message = f"${operand.name} of '{record.label}' is not encoded, printed or tied, so it may be in any register"
        tied = self.target.constraints(record).ties.values()
        results = subject.instruction.operands[: subject.instruction.num_defs]
        free = [each for each in results if each.record is operand.kind and each.number not in tied]
        advice = " or ".join([f'"${each.name} = ${operand.name}"' for each in free])
        notes = (f"If it is a result's old value, add the constraint {advice}.",) if free else ()
        return blame(UNTIED_INPUT, record, message, Label(operand.operand.name_span, "the input"), notes=notes)
