"""An encoding as the decoder sees it: the bits that a word must have."""

from typing import Final

from td_lsp.analysis.records.reading import read_int, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.encodings import blame, name_of
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.machine.encodings.encodings import INST, SOFT_FAIL, Encoding, instruction_of, soft_fail_of, span_of_bit
from td_lsp.machine.encodings.layout import lowest_bit, mask_of
from td_lsp.releases.encodings import EncodingTraits

_UNSIGNED: Final = mask_of(32)
_HALT: Final = KITE + 'def HALT : KiteInst<(outs), (ins), "halt">, Word<0xf0> { '
_SKIP: Final = KITE + 'def SKIP : KiteInst<(outs), (ins brtarget:$target), "skip $target">, JumpWord<0xf0> { '
ENCODING_SIZE: Final = Rule(
    "encoding-size",
    Severity.ERROR,
    "An encoding does not fit its `Size`",
    "`Size` counts bytes. From LLVM 22, `Inst` must have at least that many bits, and any further ones must be 0 or "
    "unset. An instruction with a `Size` of 0 is not decoded.",
    faulty=_HALT + "let Size = 8; }",
    fixed=_HALT + "let Size = 4; }",
)
INVALID_SOFT_FAIL: Final = Rule(
    "invalid-soft-fail",
    Severity.ERROR,
    "`SoftFail` does not fit `Inst`",
    "`SoftFail` marks fixed bits in which a word may differ and still decode, with a warning. It has the type of "
    "`Inst`, and from LLVM 22 marks no bit that is unset or an operand's.",
    faulty=_SKIP + "bits<32> SoftFail = 0x100; }",
    fixed=_SKIP + "bits<32> SoftFail = 0x1; }",
)


class Candidate:
    """`owner` is the instruction, or its AdditionalEncoding. A word matches if `word & fixed == ones`."""

    __slots__ = ("encoding", "fixed", "mode", "namespace", "ones", "owner", "reach", "size")

    def __init__(self, owner: Record, encoding: Encoding, mode: str, traits: EncodingTraits) -> None:
        self.owner = owner
        self.encoding = encoding
        self.mode = mode
        """The name of its HwMode, or none if it serves in all."""
        self.namespace = read_string(encoding.record, "DecoderNamespace")
        layout = encoding.layout
        is_own_size = encoding.is_variable_length and traits.compares_all_lengths
        self.size = layout.width if is_own_size else 8 * read_int(encoding.record, "Size") & _UNSIGNED
        """In bits. llvm-tblgen counts them without a sign."""
        inside = mask_of(layout.width if encoding.is_variable_length else min(self.size, layout.width))
        self.reach = inside if traits.compares_all_lengths else -1
        """The bits that the decoder may test while this is still a candidate."""
        soft = None if is_own_size else soft_fail_of(encoding.record)
        self.fixed = layout.fixed & inside & ~(0 if soft is None else soft.ones)
        self.ones = layout.ones & self.fixed

    def name(self) -> str:
        return name_of(instruction_of(self.owner), self.encoding.record)


def size_problems(candidate: Candidate, traits: EncodingTraits) -> list[Diagnostic]:
    encoding, size = candidate.encoding, candidate.size
    layout = encoding.layout
    if encoding.is_variable_length or not traits.checks_sizes:
        return []
    if size > layout.width:
        size = 8 * read_int(encoding.record, "Size")
        reason = "that is negative" if size < 0 else f"Inst specifies only {layout.width} bits"
        cause = Label(encoding.record.span_of(INST), "`Inst' is set here")
    elif layout.used_width() > size:
        position = layout.used_width() - 1
        reason = f"Inst bits beyond that are not zero/unset, such as bit {position}"
        cause = Label(encoding.span_of_bit(position), f"bit {position} is set here")
    else:
        return []
    message = f"{candidate.name()}: Size is {size} bits, but {reason}"
    stated = Label(encoding.record.span_of("Size"), "`Size' is set here")
    return [blame(ENCODING_SIZE, candidate.owner, message, stated, (cause,))]


def soft_fail_problems(candidate: Candidate, traits: EncodingTraits) -> list[Diagnostic]:
    record, layout = candidate.encoding.record, candidate.encoding.layout
    if not record.has(SOFT_FAIL) or (traits.checks_sizes and candidate.encoding.is_variable_length):
        return []
    soft = soft_fail_of(record)
    span = record.span_of(SOFT_FAIL)
    if not traits.checks_sizes and (soft is None or soft.width >= layout.width):
        return []
    if soft is None or soft.width != layout.width:
        reason = f"SoftFail field, if defined, must be of the same type as Inst, which is bits<{layout.width}>"
    elif soft.used_width() > candidate.size:
        reason = f"Size is {candidate.size} bits, but SoftFail bits beyond that are not zero/unset"
    elif soft.ones & ~layout.fixed:
        bit = lowest_bit(soft.ones & ~layout.fixed)
        reason = f"SoftFail{{{bit}}} = 1 requires Inst{{{bit}}} to be fully defined (0 or 1, not '?')"
        span = span_of_bit(record, SOFT_FAIL, bit)
    else:
        return []
    cause = Label(span, "`SoftFail' is set here")
    return [blame(INVALID_SOFT_FAIL, candidate.owner, f"{candidate.name()}: {reason}", cause)]
