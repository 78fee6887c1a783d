"""Variable-length numbers: seven bits a byte, lowest first, with the top bit set on all but the last."""

from typing import Final

_UNSIGNED_64: Final = (1 << 64) - 1


def unsigned_digits(value: int) -> list[int]:
    value &= _UNSIGNED_64
    digits = []
    while value > 127:
        digits.append(value & 127)
        value >>= 7
    digits.append(value)
    return digits


def signed_digits(value: int, twos_complement: bool) -> list[int]:
    if not twos_complement:
        return unsigned_digits(value << 1 if value >= 0 else -value << 1 | 1)
    digits = []
    while not -64 <= value < 64:
        digits.append(value & 127)
        value >>= 7
    digits.append(value & 127)
    return digits


def length_of(value: int) -> int:
    """Returns the bytes that a length or a slot takes."""
    length = 1
    while value > 127:
        value >>= 7
        length += 1
    return length


def spell(digits: list[int]) -> str:
    return "|128,".join([str(digit) for digit in digits])


def spell_unsigned(value: int, comments: bool) -> str:
    if 0 <= value <= 127:
        return str(value)
    digits = spell(unsigned_digits(value))
    return f"{digits}/*{value}*/" if comments else digits
