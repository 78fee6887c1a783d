"""Says who is to blame for a decoding conflict, and shows it."""

from typing import Final

from td_lsp.backends.disassembler.candidates import Candidate
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.machine.encodings.drawing import draw
from td_lsp.machine.encodings.encodings import instruction_of
from td_lsp.machine.encodings.layout import Layout, mask_of
from td_lsp.machine.hw_modes import DEFAULT_NAME
from td_lsp.machine.rejection import found_in

DECODING_CONFLICT: Final = Rule(
    "decoding-conflict",
    Severity.ERROR,
    "The decoder can't tell two encodings apart",
    "Encodings compete within one `DecoderNamespace`, HwMode and size. Two with the same fixed bits always conflict. "
    "Others may overlap as long as the decoder finds a field that parts them: see [Encodings](../encodings.md). "
    "Before LLVM 21 a conflict does not fail the run, and is no error.",
    faulty=KITE + 'def HALT : KiteInst<(outs), (ins), "halt">, Word<0x93>;',
    fixed=KITE + 'def HALT : KiteInst<(outs), (ins), "halt">, Word<0xf0>;',
)
_ADVICE: Final = (
    "Change a fixed bit of one, move one to another DecoderNamespace, or keep one from the decoder with "
    "isCodeGenOnly or isAsmParserOnly."
)
_MOST_SHOWN: Final = 6
_MOST_COMPARED: Final = 200


def explain(conflict: list[Candidate]) -> list[Diagnostic]:
    """Takes candidates that the decoder is left with and can't part."""
    ordered = sorted(conflict, key=_order)
    firsts: dict[tuple[int, int], Candidate] = {}
    found: list[Diagnostic] = []
    for candidate in ordered:
        first = firsts.setdefault((candidate.fixed, candidate.ones), candidate)
        if first is not candidate:
            found.append(_conflict(candidate, first, [], "have the same fixed bits"))
    if found:
        return found  # The others may well be parted once these are mended.
    suspects = ordered[::-1][:_MOST_COMPARED]
    for index, later in enumerate(suspects):
        for earlier in suspects[index + 1 :]:
            if _overlap(later, earlier):
                return [_conflict(later, earlier, ordered, "overlap, and the decoder finds no field that parts them")]
    return [_conflict(ordered[-1], ordered[-2], ordered, "differ, but not in a field that the decoder would test")]


def _conflict(later: Candidate, earlier: Candidate, everybody: list[Candidate], reason: str) -> Diagnostic:
    others = [each for each in everybody if each is not later and each is not earlier]
    shown = [earlier, later, *others][:_MOST_SHOWN]
    message = f"Decoding conflict: {later.name()} and {earlier.name()} {reason}"
    modes = [each.mode for each in shown if each.mode not in ("", DEFAULT_NAME) and "anonymous_" not in each.mode]
    if modes:
        message += f" in HwMode {modes[0]}"
    rows = [(instruction_of(each.owner).label, each.encoding.layout) for each in shown]
    if _overlap(later, earlier):
        word = _common_word(later, earlier)
        message += f"; the word 0x{format(word.ones, 'x').zfill((word.width + 3) // 4)} is both"
        rows.insert(2, ("both", word))
    labels = [Label(each.owner.span, f"{each.name()} is defined here") for each in shown if each is not later]
    if earlier.owner.origin is not None:
        labels.insert(1, Label(earlier.owner.chain()[-1].span, f"{earlier.name()} is made here"))
    drawing = draw(rows)
    notes = [] if drawing is None else [f"The layouts:\n{drawing}"]
    if others:
        notes.append(f"The decoder is left with {len(everybody)} encodings here, and any of them may be at fault.")
    problem = Diagnostic(DECODING_CONFLICT, later.owner.span, message, tuple(labels), notes=(*notes, _ADVICE))
    return found_in(later.owner, problem)


def _order(candidate: Candidate) -> tuple[tuple[int, int], tuple[int, int]]:
    return candidate.owner.order(), candidate.encoding.record.order()


def _overlap(one: Candidate, other: Candidate) -> bool:
    return not (one.ones ^ other.ones) & one.fixed & other.fixed


def _common_word(one: Candidate, other: Candidate) -> Layout:
    width = max(
        [each.encoding.layout.width if each.encoding.is_variable_length else each.size for each in (one, other)]
    )
    width = min(width, max(one.encoding.layout.width, other.encoding.layout.width))
    word = Layout()
    word.add_constant((one.ones | other.ones) & mask_of(width), width)
    return word
