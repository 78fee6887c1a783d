"""Shows a bits value, such as an instruction's encoding, as runs of constant bits and of operands."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Bits
from td_lsp.base.markup import markdown_block

_BIT_OF_FIELD: Final = re.compile(r"(\w+)\{(\d+)\}")
_WIDEST_LINE: Final = 76
_LONGEST_CONSTANT: Final = 32
_MOST_BITS: Final = 512


@dataclass
class _Run:
    high: int
    low: int
    text: str
    """Digits, or the name of a field."""
    is_constant: bool = False
    field_bits: tuple[int, int] | None = None

    def label(self, bit_counts: dict[str, int]) -> str:
        if self.field_bits is None or (self.field_bits[1] == 0 and bit_counts[self.text] == self.high - self.low + 1):
            return self.text
        return f"{self.text}{{{_range(*self.field_bits)}}}"


def bit_layout(bits: Bits) -> str | None:
    """Returns a table with the highest bit on the left, as architecture manuals draw it."""
    if not 0 < bits.width <= _MOST_BITS:
        return None
    runs = _runs(bits)
    bit_counts: dict[str, int] = {}
    for run in runs:
        bit_counts[run.text] = bit_counts.get(run.text, 0) + run.high - run.low + 1
    rows = [["|", "|"]]
    for run in runs:
        cells = _range(run.high, run.low), run.label(bit_counts)
        width = max(map(len, cells))
        if len(rows[-1][0]) + width > _WIDEST_LINE:
            rows.append(["|", "|"])
        rows[-1] = [f"{line} {cell:^{width}} |" for line, cell in zip(rows[-1], cells, strict=True)]
    return markdown_block("\n\n".join("\n".join(row) for row in rows), "text")


def _runs(bits: Bits) -> list[_Run]:
    runs: list[_Run] = []
    for position in range(bits.width - 1, -1, -1):
        text = brief(bits.bit(position))
        if part := _BIT_OF_FIELD.fullmatch(text):
            run = _Run(position, position, part[1], field_bits=(int(part[2]), int(part[2])))
        else:
            run = _Run(position, position, text, is_constant=text in ("0", "1", "?"))
        if not (runs and _extend(runs[-1], run)):
            runs.append(run)
    return runs


def _extend(run: _Run, bit: _Run) -> bool:
    if run.is_constant and bit.is_constant and len(run.text) < _LONGEST_CONSTANT:
        run.text += bit.text
    elif run.field_bits and bit.field_bits and run.text == bit.text and run.field_bits[1] == bit.field_bits[0] + 1:
        run.field_bits = run.field_bits[0], bit.field_bits[0]
    else:
        return False
    run.low = bit.low
    return True


def _range(high: int, low: int) -> str:
    return str(high) if high == low else f"{high}-{low}"
