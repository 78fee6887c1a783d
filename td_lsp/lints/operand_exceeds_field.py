"""Operands with more values than their bits in the encoding can hold."""

from typing import ClassVar, Final

from td_lsp.backends.shared.encodings import blame, name_of
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.encoding_lint import ANY_REGISTER, Peers, Subject
from td_lsp.lints.shared.operand_lint import OperandLint, field_width
from td_lsp.machine.encodings.drawing import bit_ranges
from td_lsp.machine.encodings.operands import EncodedOperand
from td_lsp.machine.encodings.overwriting import overwritten

_TRIM: Final = (
    'def TRIM : KiteInst<(outs GPR:$rd), (ins GPR:$rs, {}:$width), "trim $rd, $rs, $width">, ClampWord<0xf0>;'
)
OPERAND_EXCEEDS_FIELD: Final = Rule(
    "operand-exceeds-field",
    Severity.WARNING,
    "An operand may exceed its field",
    "Two registers of its class, or two numbers that its ImmLeaf accepts, get the same word. Nothing is reported for "
    "an operand that many instructions cut in this way, since the target's C++ then renumbers it.",
    faulty=KITE + _TRIM.format("simm12"),
    fixed=KITE + _TRIM.format("uimm5"),
)


class OperandExceedsField(OperandLint):
    rules: ClassVar[tuple[Rule, ...]] = (OPERAND_EXCEEDS_FIELD,)

    def is_suspect(self, subject: Subject, operand: EncodedOperand) -> bool:
        if not operand.mask or subject.encoding.is_variable_length or not self.collisions.of(operand, operand.mask):
            return False
        # Overwriting has a rule of its own.
        has_gaps = self.collisions.is_due_to_gaps(operand, field_width(subject, operand) or 0)
        return not (has_gaps and overwritten(subject.encoding, operand)[0])

    def peers_of(self, subject: Subject, operand: EncodedOperand) -> Peers:
        """Some targets keep flags in HWEncoding, and then cut nearly every register."""
        peers = subject.peers_of(operand)
        return (*peers, ANY_REGISTER) if self.registers.of(operand.kind) else peers

    def explain(self, subject: Subject, operand: EncodedOperand) -> Diagnostic:
        record, encoding = subject.instruction.record, subject.encoding
        message = (
            f"{operand.kind.label}:${operand.name} of {name_of(record, encoding.record)} may exceed its field: only "
            f"{operand.name}{{{bit_ranges(operand.mask)}}} is encoded, "
            f"so {self.collisions.of(operand, operand.mask)} get the same bits"
        )
        position = next(run.position for run in encoding.layout.runs if run.name.partition(".")[0] == operand.name)
        encoded = Label(encoding.span_of_bit(position), "encoded here")
        return blame(OPERAND_EXCEEDS_FIELD, record, message, Label(operand.operand.span, "the operand"), (encoded,))
