"""Operands that the assembler accepts and the encoding forgets."""

from typing import ClassVar, Final

from td_lsp.backends.shared.encodings import blame, name_of
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.encoding_lint import Subject
from td_lsp.lints.shared.operand_lint import OperandLint, field_width, is_printed
from td_lsp.machine.encodings.operands import EncodedOperand
from td_lsp.machine.encodings.overwriting import overwritten

_MIN: Final = KITE + 'def MIN : KiteInst<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), "min $rd, $rs1, $rs2">,\n'
UNENCODED_OPERAND: Final = Rule(
    "unencoded-operand",
    Severity.HINT,
    "An operand is printed, but never encoded",
    "Whatever is written for it, the word is the same. It is reported if it is one of several registers, or has a "
    "field that `Inst` does not use. A field that is a `bits<0>` says that this is meant.",
    faulty=_MIN + '  Encoding<0xf0> { let DecoderMethod = "decodeMin"; }',
    fixed=_MIN + "  ThreeRegisters<0xf0>;",
)


class UnencodedOperand(OperandLint):
    rules: ClassVar[tuple[Rule, ...]] = (UNENCODED_OPERAND,)

    def is_suspect(self, subject: Subject, operand: EncodedOperand) -> bool:
        width = 0 if operand.mask else field_width(subject, operand)
        # A word without any operand is often a placeholder, in a pseudo that is not marked as one.
        if width == 0 or (width is None and not (self.registers.of(operand.kind) and subject.encoding.layout.runs)):
            return False
        if self.has_encoded_partner(subject, operand) or not self.has_choice(operand):
            return False
        return is_printed(subject, operand) and not overwritten(subject.encoding, operand)[0]

    def explain(self, subject: Subject, operand: EncodedOperand) -> Diagnostic:
        record, source = subject.instruction.record, subject.encoding.record
        field = source.shape.field(operand.name)
        reason = "it has no field" if field is None else f"`Inst' does not use the field '{operand.name}'"
        message = f"${operand.name} of {name_of(record, source)} is never encoded: {reason}"
        labels = () if field is None else (Label(field.span, "its field"),)
        return blame(UNENCODED_OPERAND, record, message, Label(operand.operand.name_span, "the operand"), labels)
