"""C++'s integers on a 64-bit host. Whatever the language leaves undefined is unknown."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from td_lsp.isel.debugger.cxx.values import Object


class IntegerType(NamedTuple):
    bits: int
    is_signed: bool

    def of(self, value: int) -> "Integer":
        """Converts as a cast does."""
        if self == BOOL:
            return Integer(int(value != 0), self)
        return Integer(sign_extend(value, self.bits) if self.is_signed else truncate(value, self.bits), self)


BOOL: Final = IntegerType(1, False)
INT: Final = IntegerType(32, True)
UNSIGNED: Final = IntegerType(32, False)
INT64: Final = IntegerType(64, True)
UINT64: Final = IntegerType(64, False)

_FIXED_WIDTH: Final = re.compile(r"(?:std::)?(u?)int(8|16|32|64)_t")
_TYPES: Final = {"bool": BOOL, "size_t": UINT64, "Align": UINT64, "TypeSize": UINT64}
_WIDTHS: Final = {"": 32, "short": 16, "long": 64, "long long": 64}
_LITERAL: Final = re.compile(r"(0x[0-9a-f]{1,32}|0b[01]{1,64}|0[0-7]{0,32}|[1-9]\d{0,32})(u?l{0,2}|l{1,2}u)")

COMPARISONS: Final[dict[str, Callable[[int, int], bool]]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: Final[dict[str, Callable[[int, int], int]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "/": lambda left, right: _quotient(left, right),
    "%": lambda left, right: left - right * _quotient(left, right),
}


@dataclass(frozen=True)
class Integer(Object):
    value: int
    type: IntegerType

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        # Alignments and sizes are integers here.
        return self if method in ("value", "getFixedValue", "getKnownMinValue") else None

    def truth(self) -> bool:
        return self.value != 0


def boolean(truth: bool | None) -> Integer | None:
    return None if truth is None else BOOL.of(truth)


def truncate(value: int, bits: int) -> int:
    return value & ((1 << bits) - 1)


def sign_extend(value: int, bits: int) -> int:
    sign = (1 << bits) >> 1
    return (truncate(value, bits) ^ sign) - sign


def integer_type(spelling: str) -> IntegerType | None:
    words = [word for word in spelling.split() if word not in ("const", "constexpr")]
    if fixed := _FIXED_WIDTH.fullmatch(" ".join(words)):
        return IntegerType(int(fixed[2]), not fixed[1])
    size = " ".join(word for word in words if word not in ("signed", "unsigned", "int"))
    # Whether a plain `char` is signed depends on the host.
    bits = 8 if size == "char" and len(words) > 1 else _WIDTHS.get(size)
    return IntegerType(bits, "unsigned" not in words) if bits and words else _TYPES.get(size)


def literal(text: str) -> Integer | None:
    found = _LITERAL.fullmatch(text.lower().replace("'", ""))
    if not found:
        return None
    digits, suffix = found.groups()
    value = int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
    for candidate in (INT, UNSIGNED, INT64, UINT64):
        if "l" in suffix and candidate.bits < 64:
            continue
        is_allowed = "u" not in suffix if candidate.is_signed else "u" in suffix or digits[0] == "0"
        if is_allowed and candidate.of(value).value == value:
            return Integer(value, candidate)
    return None


def unary(sign: str, operand: Integer) -> Integer | None:
    results = {"+": operand.value, "-": -operand.value, "~": ~operand.value}
    return _checked(results[sign], _promoted(operand.type)) if sign in results else None


def binary(sign: str, left: Integer, right: Integer) -> Integer | None:
    if sign in ("<<", ">>"):
        shifted = _promoted(left.type)
        if not 0 <= right.value < shifted.bits:
            return None
        return shifted.of(left.value << right.value if sign == "<<" else left.value >> right.value)
    common = common_type(left.type, right.type)
    first, second = common.of(left.value).value, common.of(right.value).value
    if sign in COMPARISONS:
        return boolean(COMPARISONS[sign](first, second))
    if sign in "/%" and second == 0:
        return None
    return _checked(_ARITHMETIC[sign](first, second), common)


def common_type(left: IntegerType, right: IntegerType) -> IntegerType:
    """The wider type wins, and the unsigned one of two that are as wide."""
    return max(_promoted(left), _promoted(right), key=lambda promoted: (promoted.bits, not promoted.is_signed))


def _promoted(narrow: IntegerType) -> IntegerType:
    return INT if narrow.bits < INT.bits else narrow


def _checked(value: int, wanted: IntegerType) -> Integer | None:
    result = wanted.of(value)
    return None if wanted.is_signed and result.value != value else result


def _quotient(left: int, right: int) -> int:
    magnitude = abs(left) // abs(right)
    return magnitude if (left < 0) == (right < 0) else -magnitude
