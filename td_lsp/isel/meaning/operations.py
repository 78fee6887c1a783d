"""What the generic nodes of a SelectionDAG compute, on scalar integers. What LLVM leaves undefined stays open."""

from collections.abc import Callable
from typing import Final

from td_lsp.isel.debugger.cxx.integers import sign_extend
from td_lsp.isel.meaning.bits import Bits, exact, unknown
from td_lsp.machine.encodings.layout import mask_of

Operation = Callable[[list[Bits], int], Bits]
"""Takes the operands, and the width of the result."""


def _of_exact(compute: Callable[[list[Bits], int], int | None]) -> Operation:
    def operation(operands: list[Bits], width: int) -> Bits:
        value = compute(operands, width) if all(operand.is_exact for operand in operands) else None
        return unknown(width) if value is None else exact(value, width)

    return operation


def _unary(compute: Callable[[int, int], int | None]) -> Operation:
    return _of_exact(lambda operands, _: compute(operands[0].value, operands[0].width))


def _unsigned(compute: Callable[[int, int, int], int | None]) -> Operation:
    return _of_exact(lambda operands, width: compute(operands[0].value, operands[1].value, width))


def _signed(compute: Callable[[int, int, int], int | None]) -> Operation:
    return _of_exact(lambda operands, width: compute(operands[0].signed, operands[1].signed, width))


def _carrying(compute: Callable[[int, int], int]) -> Operation:
    """Each bit of the result depends only on those below it."""

    def operation(operands: list[Bits], width: int) -> Bits:
        left, right = operands
        known = left.known & right.known
        return Bits(compute(left.value, right.value), known & ~(known + 1), width)

    return operation


def _and(operands: list[Bits], width: int) -> Bits:
    left, right = operands
    value = left.value & right.value
    return Bits(value, value | left.known & ~left.value | right.known & ~right.value, width)


def _or(operands: list[Bits], width: int) -> Bits:
    left, right = operands
    value = left.value | right.value
    return Bits(value, value | left.known & right.known, width)


def _xor(operands: list[Bits], width: int) -> Bits:
    left, right = operands
    return Bits(left.value ^ right.value, left.known & right.known, width)


def _shift(move: Callable[[Bits, int], Bits]) -> Operation:
    def operation(operands: list[Bits], width: int) -> Bits:
        amount = operands[1]
        return move(operands[0], amount.value) if amount.is_exact and amount.value < width else unknown(width)

    return operation


def _shift_left(bits: Bits, count: int) -> Bits:
    return Bits(bits.value << count, bits.known << count | mask_of(count), bits.width)


def _shift_right(bits: Bits, count: int) -> Bits:
    return Bits(bits.value >> count, (bits.known | ~mask_of(bits.width)) >> count, bits.width)


def _shift_right_signed(bits: Bits, count: int) -> Bits:
    return Bits(bits.signed >> count, sign_extend(bits.known, bits.width) >> count, bits.width)


def _funnel(high: int, low: int, count: int, width: int) -> int:
    """Shifts the pair to the right."""
    return (high << width | low) >> count


def _funnel_left(operands: list[Bits], width: int) -> int:
    return _funnel(operands[0].value, operands[1].value, width - operands[2].value % width, width)


def _funnel_right(operands: list[Bits], width: int) -> int:
    return _funnel(operands[0].value, operands[1].value, operands[2].value % width, width)


def _quotient(left: int, right: int, width: int) -> int | None:
    if right == 0 or (right == -1 and left == -(1 << (width - 1))):
        return None
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _remainder(left: int, right: int, width: int) -> int | None:
    quotient = _quotient(left, right, width)
    return None if quotient is None else left - quotient * right


def _clamped(value: int, width: int) -> int:
    return max(-(1 << (width - 1)), min(value, mask_of(width - 1)))


def _trailing_zeros(value: int, width: int) -> int:
    return (value & -value).bit_length() - 1 if value else width


def _swapped_bytes(value: int, width: int) -> int | None:
    return None if width % 8 else int.from_bytes(value.to_bytes(width // 8, "big"), "little")


def resized(bits: Bits, width: int) -> Bits:
    return Bits(bits.value, bits.known, width)


def zero_extended(bits: Bits, width: int) -> Bits:
    return Bits(bits.value, bits.known | ~mask_of(bits.width), width)


def sign_extended(bits: Bits, width: int) -> Bits:
    return Bits(bits.signed, sign_extend(bits.known, bits.width), width)


def _extended_in_place(operands: list[Bits], width: int) -> Bits:
    """A type as an operand is an open value of its width."""
    return sign_extended(resized(operands[0], operands[1].width), width)


def _asserted(extend: Callable[[Bits, int], Bits]) -> Operation:
    def operation(operands: list[Bits], width: int) -> Bits:
        holds = extend(resized(operands[0], operands[1].width), width).equals(operands[0])
        return operands[0] if holds else unknown(width)

    return operation


UNARY: Final[dict[str, Operation]] = {
    "ISD::ANY_EXTEND": lambda operands, width: resized(operands[0], width),
    "ISD::TRUNCATE": lambda operands, width: resized(operands[0], width),
    "ISD::ZERO_EXTEND": lambda operands, width: zero_extended(operands[0], width),
    "ISD::SIGN_EXTEND": lambda operands, width: sign_extended(operands[0], width),
    "ISD::ABS": _unary(lambda value, width: abs(sign_extend(value, width))),
    "ISD::BSWAP": _unary(_swapped_bytes),
    "ISD::BITREVERSE": _unary(lambda value, width: int(format(value, f"0{width}b")[::-1], 2)),
    "ISD::CTPOP": _unary(lambda value, _: value.bit_count()),
    "ISD::CTLZ": _unary(lambda value, width: width - value.bit_length()),
    "ISD::CTTZ": _unary(_trailing_zeros),
    "ISD::CTLZ_ZERO_UNDEF": _unary(lambda value, width: width - value.bit_length() if value else None),
    "ISD::CTTZ_ZERO_UNDEF": _unary(lambda value, width: _trailing_zeros(value, width) if value else None),
}
BINARY: Final[dict[str, Operation]] = {
    "ISD::ADD": _carrying(lambda left, right: left + right),
    "ISD::SUB": _carrying(lambda left, right: left - right),
    "ISD::MUL": _carrying(lambda left, right: left * right),
    "ISD::AND": _and,
    "ISD::OR": _or,
    "ISD::XOR": _xor,
    "ISD::SHL": _shift(_shift_left),
    "ISD::SRL": _shift(_shift_right),
    "ISD::SRA": _shift(_shift_right_signed),
    "ISD::ROTL": _unsigned(lambda value, count, width: _funnel(value, value, -count % width, width)),
    "ISD::ROTR": _unsigned(lambda value, count, width: _funnel(value, value, count % width, width)),
    "ISD::MULHU": _unsigned(lambda left, right, width: left * right >> width),
    "ISD::MULHS": _signed(lambda left, right, width: left * right >> width),
    "ISD::UDIV": _unsigned(_quotient),
    "ISD::SDIV": _signed(_quotient),
    "ISD::UREM": _unsigned(_remainder),
    "ISD::SREM": _signed(_remainder),
    "ISD::UMIN": _unsigned(lambda left, right, _: min(left, right)),
    "ISD::UMAX": _unsigned(lambda left, right, _: max(left, right)),
    "ISD::SMIN": _signed(lambda left, right, _: min(left, right)),
    "ISD::SMAX": _signed(lambda left, right, _: max(left, right)),
    "ISD::ABDU": _unsigned(lambda left, right, _: abs(left - right)),
    "ISD::ABDS": _signed(lambda left, right, _: abs(left - right)),
    "ISD::UADDSAT": _unsigned(lambda left, right, width: min(left + right, mask_of(width))),
    "ISD::USUBSAT": _unsigned(lambda left, right, _: max(left - right, 0)),
    "ISD::SADDSAT": _signed(lambda left, right, width: _clamped(left + right, width)),
    "ISD::SSUBSAT": _signed(lambda left, right, width: _clamped(left - right, width)),
    "ISD::SIGN_EXTEND_INREG": _extended_in_place,
    "ISD::AssertSext": _asserted(sign_extended),
    "ISD::AssertZext": _asserted(zero_extended),
}
TERNARY: Final[dict[str, Operation]] = {"ISD::FSHL": _of_exact(_funnel_left), "ISD::FSHR": _of_exact(_funnel_right)}
BY_OPERAND_COUNT: Final = {1: UNARY, 2: BINARY, 3: TERNARY}

COMPARISONS: Final[dict[str, Callable[[Bits, Bits], bool]]] = {
    "SETEQ": lambda left, right: left.value == right.value,
    "SETNE": lambda left, right: left.value != right.value,
    "SETLT": lambda left, right: left.signed < right.signed,
    "SETLE": lambda left, right: left.signed <= right.signed,
    "SETGT": lambda left, right: left.signed > right.signed,
    "SETGE": lambda left, right: left.signed >= right.signed,
    "SETULT": lambda left, right: left.value < right.value,
    "SETULE": lambda left, right: left.value <= right.value,
    "SETUGT": lambda left, right: left.value > right.value,
    "SETUGE": lambda left, right: left.value >= right.value,
}
