"""Bits of an operand that a later `let` replaces."""

from typing import ClassVar, Final

from td_lsp.backends.shared.encodings import blame, name_of
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.encoding_lint import Subject
from td_lsp.lints.shared.operand_lint import OperandLint, field_width
from td_lsp.machine.encodings.drawing import bit_ranges
from td_lsp.machine.encodings.layout import lowest_bit, mask_of
from td_lsp.machine.encodings.operands import EncodedOperand
from td_lsp.machine.encodings.overwriting import overwritten

_MIN: Final = KITE + 'def MIN : KiteInst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), "min $rd, $rs1, $rs2">,\n'
OVERWRITTEN_OPERAND: Final = Rule(
    "overwritten-operand",
    Severity.WARNING,
    "A later `let` overwrites an operand's bits",
    "They are encoded nowhere else, so they are lost. If some bits remain, it is reported only where two registers "
    "of the operand's class, or two numbers that its ImmLeaf accepts, now get the same word.",
    faulty=_MIN + "  ThreeRegisters<0xf0> { let Inst{23...19} = 2; }",
    fixed=_MIN + "  ThreeRegisters<0xf0> { let Inst{24...20} = 2; }",
)


class OverwrittenOperand(OperandLint):
    rules: ClassVar[tuple[Rule, ...]] = (OVERWRITTEN_OPERAND,)

    def is_suspect(self, subject: Subject, operand: EncodedOperand) -> bool:
        width = field_width(subject, operand)
        if not width or operand.mask == mask_of(width):
            return False
        matters = self.collisions.is_due_to_gaps(operand, width) if operand.mask else self.has_choice(operand)
        return (
            matters
            and not self.has_encoded_partner(subject, operand)
            and overwritten(subject.encoding, operand)[0] != 0
        )

    def explain(self, subject: Subject, operand: EncodedOperand) -> Diagnostic:
        record, encoding = subject.instruction.record, subject.encoding
        lost, indices = overwritten(encoding, operand)
        message = (
            f"Inst{{{bit_ranges(indices)}}} of {name_of(record, encoding.record)} is overwritten, "
            f"so {operand.name}{{{bit_ranges(lost)}}} is never encoded"
        )
        cause = Label(encoding.span_of_bit(encoding.position_of(lowest_bit(indices))), "overwritten here")
        return blame(OVERWRITTEN_OPERAND, record, message, cause, (Label(operand.operand.name_span, "the operand"),))
