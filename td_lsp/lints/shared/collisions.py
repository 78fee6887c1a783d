"""Finds two values of an operand that its field can't tell apart."""

from td_lsp.analysis.program.memos import ByRecord
from td_lsp.isel.debugger.immediates import Immediate, immediate_of
from td_lsp.machine.encodings.layout import mask_of
from td_lsp.machine.encodings.operands import EncodedOperand, RegisterNumbers
from td_lsp.machine.target import Target


class Collisions:
    def __init__(self, target: Target) -> None:
        self._registers = target.model(RegisterNumbers)
        self._by_mask: ByRecord[dict[int, str | None]] = ByRecord(target.program, lambda _kind: {})

    def of(self, operand: EncodedOperand, mask: int) -> str | None:
        """Names the two, as in "R1 and R9". Returns None if there are none, or if only C++ could tell."""
        known = self._by_mask.get(operand.kind)
        if mask not in known:
            outer = self._by_mask.enter()
            try:
                known[mask] = self._find(operand, mask)
            finally:
                self._by_mask.leave(outer)
        return known[mask]

    def is_due_to_gaps(self, operand: EncodedOperand, width: int) -> bool:
        """Whether two values collide, but would not if all `width` bits of the field were encoded."""
        return self.of(operand, operand.mask) is not None and self.of(operand, mask_of(width)) is None

    def _find(self, operand: EncodedOperand, mask: int) -> str | None:
        registers = self._registers.of(operand.kind)
        if not registers:
            # A printer of its own often scales the number, and then the ImmLeaf may test either form.
            printer = operand.kind.get("PrintMethod") if operand.kind.has("PrintMethod") else None
            immediate = immediate_of(operand.kind) if printer in (None, "printOperand") else None
            return None if immediate is None else colliding_numbers(immediate, operand, mask)
        firsts: dict[int, int] = {}
        for index, (register, number) in enumerate([] if operand.has("EncoderMethod") else registers):
            first, first_number = registers[firsts.setdefault(number & mask, index)]
            if first_number != number:
                return f"{first.name} and {register.name}"
        return None


def colliding_numbers(immediate: Immediate, operand: EncodedOperand, mask: int) -> str | None:
    """A field may hold a number as signed or as unsigned, so -1 and 255 are one value to eight bits."""
    top = 1 << mask.bit_length()
    samples = [] if immediate.is_transformed else immediate.samples()
    if samples and operand.has("EncoderMethod") and not _outnumbers(immediate, samples, 1 << mask.bit_count()):
        return None
    for value in samples:
        kept = value & mask
        if -top // 2 <= value < top and value % top == kept:
            continue
        for other in (kept, kept - top):
            if immediate.accepts(other):
                return f"{other} and {value}"
    return None


def _outnumbers(immediate: Immediate, samples: list[int], room: int) -> bool:
    """No encoder can fit more values than the field has. They are counted only if they seem to have no gaps."""
    low, high = min(samples), max(samples)
    is_dense = all(immediate.accepts(probe) for probe in immediate.probes() if low <= probe <= high)
    return is_dense and high - low >= room and not (low < 0 and -low <= room // 2 and high < room)
