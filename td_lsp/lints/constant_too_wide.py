"""Constants that do not fit their `bits<n>`, where a `field` hides the fault."""

from functools import partial
from typing import ClassVar, Final

from td_lsp.analysis.records.storing import cause_of
from td_lsp.backends.shared.encodings import blame, name_of
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.encoding_lint import EncodingLint, Subject, Suspicion
from td_lsp.machine.encodings.encodings import INST

_SHORT: Final = (
    KITE
    + """class Short<bits<6> opcode> : Instruction {
  field bits<16> Inst = {0b1111111111, opcode};
  let OutOperandList = (outs); let InOperandList = (ins); let Size = 2;
}
"""
)
CONSTANT_TOO_WIDE: Final = Rule(
    "constant-too-wide",
    Severity.WARNING,
    "A constant does not fit its `bits<n>`, and is encoded as 0",
    "That is an error, unless `Inst` is declared with `field`. Then the conversion stays unresolved, the emitter "
    "writes zeros for its bits, and the decoder takes any value there.",
    faulty=_SHORT + "def HALT : Short<0x44>;",
    fixed=_SHORT + "def HALT : Short<0x24>;",
)


class ConstantTooWide(EncodingLint):
    rules: ClassVar[tuple[Rule, ...]] = (CONSTANT_TOO_WIDE,)

    def suspect(self, subject: Subject) -> list[Suspicion]:
        cause = cause_of(subject.encoding.record.get(INST)) if subject.encoding.layout.expressions else None
        return [] if cause is None else [((), partial(_explain, subject, cause))]


def _explain(subject: Subject, cause: Diagnostic) -> Diagnostic:
    record, encoding = subject.instruction.record, subject.encoding
    message = f"{cause.message}, so {name_of(record, encoding.record)} is encoded with zeros in its place"
    used = Label(encoding.span_of_bit(encoding.layout.expressions[0].position), "it is encoded here")
    return blame(CONSTANT_TOO_WIDE, record, message, Label(cause.span, "the constant"), (used,))
