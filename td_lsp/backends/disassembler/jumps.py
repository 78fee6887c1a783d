"""Measures the longest jump in a decoder's table, for the release that gives a jump only 16 bits.

It counts one byte for the number of a decoding function or a predicate, and none for `SoftFail` or for a decoder that
may give up. So the measure is never too high, and a table that is only just too large is missed.
"""

from typing import Final

from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.values.value import Dag
from td_lsp.backends.disassembler.candidates import Candidate
from td_lsp.backends.disassembler.search import Steps
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.machine.encodings.layout import lowest_bit, mask_of, stretches_of
from td_lsp.machine.rejection import found_in
from td_lsp.releases.encodings import EncodingTraits

LARGE_TABLE: Final = "large-decoder-table"
DECODER_TABLE: Final = Rule(
    "decoder-table",
    Severity.ERROR,
    "A table of the decoder overflows",
    "LLVM 21 can't jump over 64 KB of a table without `-large-decoder-table`. Up to LLVM 21, the table of a "
    "variable-length target's lengths has room for one encoding of each instruction. With HwModes or additional "
    "encodings, llvm-tblgen writes past its end. That is a warning where the run is known to survive it.",
)
_LONGEST_JUMP: Final = 0xFFFF
_JUMP_BYTES: Final = 2
_DECODE_BYTES: Final = 4
_PREDICATE_BYTES: Final = 2
_MOST_BYTES_A_BIT: Final = 12
_DEEPEST: Final = 200


def overlong_jumps(candidates: list[Candidate], traits: EncodingTraits) -> list[Diagnostic]:
    if sum([each.fixed.bit_count() + 1 for each in candidates]) * _MOST_BYTES_A_BIT <= _LONGEST_JUMP:
        return []
    meter = _Meter(Steps(candidates, traits, is_exact=True))
    meter.add_tree(candidates, 0, 0)
    if meter.longest <= _LONGEST_JUMP:
        return []
    last = max(meter.jumped, key=lambda each: each.owner.order())
    message = (
        f"The disassembler's decoding table is too large: with '{last.owner.label}', it has to jump over at least "
        f"{meter.longest:,} bytes, and can over {_LONGEST_JUMP:,}"
    )
    notes = (f"Run -gen-disassembler with -{LARGE_TABLE}, or move instructions to another DecoderNamespace.",)
    return [found_in(last.owner, Diagnostic(DECODER_TABLE, last.owner.span, message, notes=notes))]


class _Meter:
    """A test that fails jumps to the next value of its field, or else to the candidates that leave some field open."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self.size = 0
        self.longest = 0
        self.jumped: list[Candidate] = []
        """Those that the longest jump passes over."""
        self._first_exits: list[int] = []
        """For each field that others leave open: where the first jump to them starts, or 0."""

    def add_tree(self, candidates: list[Candidate], tested: int, depth: int) -> None:
        while len(candidates) > 1 and depth < _DEEPEST:
            field = self._steps.field(candidates, tested)
            if not field:
                return  # A conflict, which has its own error.
            by_value, undecided = self._steps.part(candidates, field)
            decided = [each for group in by_value.values() for each in group]
            if undecided:
                self._first_exits.append(0)
            if len(decided) == 1:
                self._add_leaf(decided[0], tested)
            else:
                self._add_branches(by_value, tested, field, depth)
            if undecided:
                self._land(self._first_exits.pop() or self.size, decided)
            candidates = undecided
        if len(candidates) == 1:
            self._add_leaf(candidates[0], tested)

    def _add_branches(self, by_value: dict[int, list[Candidate]], tested: int, field: int, depth: int) -> None:
        self.size += _field_bytes(field)
        *others, last = sorted(by_value)
        for value in others:
            self.size += 1 + _number_bytes(value) + _JUMP_BYTES
            start = self.size
            self.add_tree(by_value[value], tested | field, depth + 1)
            self._land(start, by_value[value])
        self._add_test(1 + _number_bytes(last))
        self.add_tree(by_value[last], tested | field, depth + 1)

    def _add_leaf(self, candidate: Candidate, tested: int) -> None:
        predicates = read_records(candidate.encoding.record, "Predicates")
        if any(isinstance(each.get("AssemblerCondDag"), Dag) for each in predicates):
            self._add_test(_PREDICATE_BYTES)
        for field in reversed(stretches_of(candidate.fixed & ~tested)):
            value = (candidate.ones & field) >> lowest_bit(field)
            self._add_test(_field_bytes(field) + _number_bytes(value & mask_of(64)))
        self.size += _DECODE_BYTES

    def _add_test(self, size: int) -> None:
        """Where no other candidate is left, it ends the decoding and needs no jump."""
        self.size += size
        if self._first_exits:
            self.size += _JUMP_BYTES
            self._first_exits[-1] = self._first_exits[-1] or self.size

    def _land(self, start: int, jumped: list[Candidate]) -> None:
        if self.size - start > self.longest:
            self.longest, self.jumped = self.size - start, jumped


def _field_bytes(field: int) -> int:
    """An opcode, the field's start and its length."""
    return 2 + _number_bytes(lowest_bit(field))


def _number_bytes(number: int) -> int:
    return max(1, (number.bit_length() + 6) // 7)
