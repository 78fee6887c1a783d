"""LLVM's number classes, APInt and APFloat, and the functions of its MathExtras.h."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

from td_lsp.isel.debugger.cxx.integers import (
    BOOL,
    COMPARISONS,
    INT,
    INT64,
    UINT64,
    UNSIGNED,
    Integer,
    IntegerType,
    boolean,
    sign_extend,
    truncate,
)
from td_lsp.isel.debugger.cxx.values import Object


def _fits_signed(bits: int, value: int) -> bool:
    return sign_extend(value, bits) == value


def _fits_unsigned(bits: int, value: int) -> bool:
    return truncate(value, bits) == value


def _is_power_of_two(value: int) -> bool:
    return value.bit_count() == 1


def _is_mask(value: int) -> bool:
    return value != 0 and _is_power_of_two(value + 1)


def _is_shifted_mask(value: int) -> bool:
    return value != 0 and _is_mask(value | (value - 1))


def _trailing_zeros(value: int, bits: int) -> int:
    return (value & -value).bit_length() - 1 if value else bits


_WIDTH: Final = IntegerType(7, False)
"""Marks a parameter that counts bits. With more than 64, the result is unknown."""

# The parameters, template ones first; the result; the computation.
_FUNCTIONS: Final[dict[str, tuple[tuple[IntegerType, ...], IntegerType, Callable[..., int]]]] = {
    "isInt": ((_WIDTH, INT64), BOOL, _fits_signed),
    "isIntN": ((_WIDTH, INT64), BOOL, _fits_signed),
    "isUInt": ((_WIDTH, UINT64), BOOL, _fits_unsigned),
    "isUIntN": ((_WIDTH, UINT64), BOOL, _fits_unsigned),
    "isShiftedInt": (
        (_WIDTH, _WIDTH, INT64),
        BOOL,
        lambda bits, shift, value: _fits_signed(bits + shift, value) and not truncate(value, shift),
    ),
    "isShiftedUInt": (
        (_WIDTH, _WIDTH, UINT64),
        BOOL,
        lambda bits, shift, value: _fits_unsigned(bits + shift, value) and not truncate(value, shift),
    ),
    "isPowerOf2_32": ((UNSIGNED,), BOOL, _is_power_of_two),
    "isPowerOf2_64": ((UINT64,), BOOL, _is_power_of_two),
    "isMask_32": ((UNSIGNED,), BOOL, _is_mask),
    "isMask_64": ((UINT64,), BOOL, _is_mask),
    "isShiftedMask_32": ((UNSIGNED,), BOOL, _is_shifted_mask),
    "isShiftedMask_64": ((UINT64,), BOOL, _is_shifted_mask),
    "SignExtend32": ((_WIDTH, UNSIGNED), INT, lambda bits, value: sign_extend(value, bits)),
    "SignExtend64": ((_WIDTH, UINT64), INT64, lambda bits, value: sign_extend(value, bits)),
    "Log2_32": ((UNSIGNED,), UNSIGNED, lambda value: value.bit_length() - 1),
    "Log2_64": ((UINT64,), UNSIGNED, lambda value: value.bit_length() - 1),
    "Lo_32": ((UINT64,), UNSIGNED, int),
    "Hi_32": ((UINT64,), UNSIGNED, lambda value: value >> 32),
    "INT64_C": ((INT64,), INT64, int),
    "UINT64_C": ((UINT64,), UINT64, int),
}

# These count in the width of their argument.
_BIT_COUNTS: Final[dict[str, Callable[[int, int], int]]] = {
    "popcount": lambda value, bits: value.bit_count(),
    "countr_zero": _trailing_zeros,
    "countr_one": lambda value, bits: _trailing_zeros(value + 1, bits),
    "countl_zero": lambda value, bits: bits - value.bit_length(),
    "countl_one": lambda value, bits: bits - truncate(~value, bits).bit_length(),
}

LIMITS: Final = {
    "INT_MIN": INT.of(1 << 31),
    "INT_MAX": INT.of((1 << 31) - 1),
    "INT32_MIN": INT.of(1 << 31),
    "INT32_MAX": INT.of((1 << 31) - 1),
    "UINT32_MAX": UNSIGNED.of(-1),
    "INT64_MIN": INT64.of(1 << 63),
    "INT64_MAX": INT64.of((1 << 63) - 1),
    "UINT64_MAX": UINT64.of(-1),
}


def call_math(name: str, template: Sequence[Integer], arguments: Sequence[Integer]) -> Integer | None:
    if name in _BIT_COUNTS and len(arguments) == 1 and not template:
        bits = arguments[0].type.bits
        return INT.of(_BIT_COUNTS[name](truncate(arguments[0].value, bits), bits))
    if name not in _FUNCTIONS:
        return None
    parameters, result, compute = _FUNCTIONS[name]
    # `SignExtend64(Value, Bits)` is `SignExtend64<Bits>(Value)`.
    given = arguments[::-1] if name.startswith("SignExtend") and not template else [*template, *arguments]
    if len(given) != len(parameters):
        return None
    pairs = list(zip(parameters, given, strict=True))
    if any(parameter == _WIDTH and not 0 <= argument.value <= 64 for parameter, argument in pairs):
        return None
    return result.of(compute(*(parameter.of(argument.value).value for parameter, argument in pairs)))


_ORDERS: Final = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}


@dataclass(frozen=True)
class ApInt(Object):
    unsigned: int
    bits: int

    @property
    def signed(self) -> int:
        return sign_extend(self.unsigned, self.bits)

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        if len(arguments) == 1 and isinstance(arguments[0], Integer):
            return boolean(self._test(method, arguments[0].value))
        if arguments:
            return None
        if method in _BIT_COUNTS:
            return UNSIGNED.of(_BIT_COUNTS[method](self.unsigned, self.bits))
        return {
            "getSExtValue": INT64.of(self.signed),
            "getZExtValue": UINT64.of(self.unsigned),
            "getBitWidth": UNSIGNED.of(self.bits),
            "getActiveBits": UNSIGNED.of(self.unsigned.bit_length()),
            "isZero": boolean(self.unsigned == 0),
            "isOne": boolean(self.unsigned == 1),
            "isAllOnes": boolean(self.signed == -1),
            "isNegative": boolean(self.signed < 0),
            "isNonNegative": boolean(self.signed >= 0),
            "isStrictlyPositive": boolean(self.signed > 0),
            "isPowerOf2": boolean(_is_power_of_two(self.unsigned)),
            "isMask": boolean(_is_mask(self.unsigned)),
            "isShiftedMask": boolean(_is_shifted_mask(self.unsigned)),
        }.get(method)

    def _test(self, method: str, operand: int) -> bool | None:
        if method[0] in "su" and method[1:] in _ORDERS:
            compare = COMPARISONS[_ORDERS[method[1:]]]
            if method[0] == "s":
                return compare(self.signed, INT64.of(operand).value)
            return compare(self.unsigned, UINT64.of(operand).value)
        if not 0 < operand <= 64:
            return None
        fits = {"isIntN": _fits_unsigned(operand, self.unsigned), "isSignedIntN": _fits_signed(operand, self.signed)}
        return fits.get(method)

    def equals(self, other: Object) -> bool | None:
        if isinstance(other, Integer):
            return self.unsigned == UINT64.of(other.value).value
        return self == other if isinstance(other, ApInt) else None


@dataclass(frozen=True)
class ApFloat(Object):
    """A dump rounds to seven digits, so only of zero is the exact value known."""

    value: float

    @property
    def is_positive_zero(self) -> bool:
        return self.value == 0 and math.copysign(1, self.value) > 0

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        is_zero, is_negative = self.value == 0, math.copysign(1, self.value) < 0
        if method == "isExactlyValue" and len(arguments) == 1 and isinstance(arguments[0], ApFloat | Integer):
            wanted = arguments[0].value
            if is_zero or wanted == 0:
                return boolean(wanted == self.value and is_negative == (math.copysign(1, wanted) < 0))
            # The tolerance also covers rounding the wanted value to a half.
            return None if math.isclose(self.value, wanted, rel_tol=1e-2) else boolean(False)
        facts = {
            "isZero": is_zero,
            "isNegative": is_negative,
            "isPosZero": self.is_positive_zero,
            "isNegZero": is_zero and is_negative,
        }
        return boolean(facts.get(method))
