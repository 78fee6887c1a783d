"""What each bit of an encoding is."""

from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET, BitReference, Bits, Reference, Value


class FieldRun:
    """`width` bits of the field or operand `name`, from its bit `first` up, lie in the word from `position` up."""

    __slots__ = ("first", "name", "position", "width")

    def __init__(self, name: str, first: int, position: int, width: int) -> None:
        self.name = name
        self.first = first
        self.position = position
        self.width = width


class Layout:
    """It grows from the lowest bit up. `fixed`, `ones` and `unset` are masks over the word."""

    __slots__ = ("expressions", "fixed", "ones", "runs", "unset", "width")

    def __init__(self) -> None:
        self.width = 0
        self.fixed = 0
        """The bits that are 0 or 1."""
        self.ones = 0
        self.unset = 0
        self.runs: list[FieldRun] = []
        self.expressions: tuple[FieldRun, ...] = ()
        """Single bits that did not fold, named by their text. No back end fills them in."""

    def add_constant(self, number: int, width: int) -> None:
        self.fixed |= mask_of(width) << self.width
        self.ones |= number << self.width
        self.width += width

    def add_run(self, name: str, first: int, width: int) -> None:
        last = self.runs[-1] if self.runs else None
        if last and last.position + last.width == self.width and last.first + last.width == first and last.name == name:
            last.width += width
        else:
            self.runs.append(FieldRun(name, first, self.width, width))
        self.width += width

    def add_bits(self, bits: Bits) -> None:
        if bits.entries is None:
            self.add_constant(bits.number, bits.width)
        else:
            self.add_entries(bits.entries)

    def add_entries(self, entries: list[Value]) -> None:
        for entry in entries:
            if isinstance(entry, bool):
                self.add_constant(1 if entry else 0, 1)
            elif isinstance(entry, BitReference):
                self.add_run(entry.name, entry.index, 1)
            elif entry is UNSET:
                self.unset |= 1 << self.width
                self.width += 1
            elif isinstance(entry, Reference):
                self.add_run(entry.prefix, 0, 1)
            else:
                self.expressions += (FieldRun(brief(entry), 0, self.width, 1),)
                self.width += 1

    def is_all_unset(self) -> bool:
        return self.unset == mask_of(self.width)

    def is_blank(self) -> bool:
        """Whether it has only zeros and unset bits, as pseudos often do that are not marked as such."""
        return not (self.ones or self.runs or self.expressions)

    def used_width(self) -> int:
        """Leaves out the highest bits, as far as they are 0 or unset."""
        return (mask_of(self.width) & ~(self.fixed | self.unset) | self.ones).bit_length()

    def uses(self, name: str) -> bool:
        return any(run.name == name for run in self.runs)


def layout_of(bits: Bits, is_reversed: bool = False) -> Layout:
    layout = Layout()
    if is_reversed:
        layout.add_entries([bits.bit(index) for index in range(bits.width - 1, -1, -1)])
    else:
        layout.add_bits(bits)
    return layout


def mask_of(width: int) -> int:
    return (1 << width) - 1


def lowest_bit(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def stretches_of(bits: int) -> list[int]:
    """Returns a mask for each run of ones, from the lowest up."""
    found: list[int] = []
    while bits:
        higher = bits & (bits + (bits & -bits))
        found.append(bits ^ higher)
        bits = higher
    return found
