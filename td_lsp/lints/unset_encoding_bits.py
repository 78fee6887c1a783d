"""Bits of `Inst` that nothing assigns."""

from functools import partial
from typing import ClassVar, Final

from td_lsp.analysis.records.bit_fields import plan_of
from td_lsp.analysis.records.reading import read_int, read_string
from td_lsp.backends.shared.encodings import name_of
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.encoding_lint import EncodingLint, Subject, Suspicion
from td_lsp.machine.encodings.drawing import bit_ranges
from td_lsp.machine.encodings.encodings import INST, Encoding
from td_lsp.machine.encodings.layout import mask_of

_HALT: Final = KITE + 'def HALT : KiteInst<(outs), (ins), "halt"> { let Inst{7...0} = 0xf0; '
UNSET_ENCODING_BITS: Final = Rule(
    "unset-encoding-bits",
    Severity.HINT,
    "Some bits of `Inst` are never assigned",
    "The emitter writes 0 there, and the decoder takes any value. Assign `?` to say that this is meant. Nothing is "
    "reported for an instruction with a `PostEncoderMethod`, or where many of its size and namespace leave bits unset.",
    faulty=_HALT + "let Inst{30...8} = 0; }",
    fixed=_HALT + "let Inst{31...8} = 0; }",
)


class UnsetEncodingBits(EncodingLint):
    rules: ClassVar[tuple[Rule, ...]] = (UNSET_ENCODING_BITS,)

    def suspect(self, subject: Subject) -> list[Suspicion]:
        encoding = subject.encoding
        unset = encoding.layout.unset
        size = read_int(encoding.record, "Size") if unset else 0
        if size > 0:
            unset &= mask_of(min(8 * size, encoding.layout.width))
        unset = _never_assigned(encoding, unset) if unset else 0
        if not unset or read_string(subject.instruction.record, "PostEncoderMethod"):
            return []
        return [(subject.peers(), partial(_explain, subject, unset))]


def _explain(subject: Subject, unset: int) -> Diagnostic:
    record, source = subject.instruction.record, subject.encoding.record
    bits = f"Bit {bit_ranges(unset)} is" if unset.bit_count() == 1 else f"Bits {bit_ranges(unset)} are"
    message = f"{bits} never assigned in the encoding of {name_of(record, source)}, so any value decodes there"
    declared = source.shape.field(INST)
    labels = () if declared is None else (Label(declared.declaration.span, "`Inst' is declared here"),)
    return Diagnostic(UNSET_ENCODING_BITS, record.span, message, labels)


def _never_assigned(encoding: Encoding, unset: int) -> int:
    """Leaves out the bits that were given a `?`. The lowest layer is the declaration, or a value for all bits."""
    field = encoding.record.shape.field(INST)
    if field is None or field.below is None:
        return 0
    for index, layer in enumerate(plan_of(field).layers):
        if layer is not None and (layer.below is not None or not layer.is_constant):
            unset &= ~(1 << encoding.position_of(index))
    return unset
