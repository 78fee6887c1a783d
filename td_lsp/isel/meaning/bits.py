"""Integers of which some bits may be open."""

from typing import Final

from td_lsp.isel.debugger.cxx.integers import sign_extend
from td_lsp.machine.encodings.layout import mask_of

_LARGEST_DECIMAL: Final = 4096


class Bits:
    """`value` is unsigned, and 0 wherever `known` is."""

    __slots__ = ("known", "value", "width")

    def __init__(self, value: int, known: int, width: int) -> None:
        self.known = known & mask_of(width)
        self.value = value & self.known
        self.width = width

    @property
    def is_exact(self) -> bool:
        return self.known == mask_of(self.width)

    @property
    def signed(self) -> int:
        return sign_extend(self.value, self.width)

    def differs(self, other: "Bits") -> bool:
        return (self.value ^ other.value) & self.known & other.known != 0

    def equals(self, other: "Bits") -> bool:
        return self.width == other.width and self.is_exact and other.is_exact and self.value == other.value

    def text(self) -> str:
        if not self.is_exact:
            places = reversed(range(self.known.bit_length()))
            digits = "".join([str(self.value >> place & 1) if self.known >> place & 1 else "?" for place in places])
            return f"0b{digits}" if len(digits) == self.width else f"0b?…?{digits}"
        number = self.value if self.width == 1 else self.signed
        return str(number) if abs(number) <= _LARGEST_DECIMAL else hex(self.value)


def exact(value: int, width: int) -> Bits:
    return Bits(value, -1, width)


def unknown(width: int) -> Bits:
    return Bits(0, 0, width)
