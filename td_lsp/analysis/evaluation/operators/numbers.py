"""Arithmetic and comparison. Ints are signed and wrap at 64 bits."""

from typing import Final

from td_lsp.analysis.evaluation.expressions.data import Applied
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.analysis.values.value import Value, as_int, wrapped
from td_lsp.base.text import encode

_ALL_ONES: Final = (1 << 64) - 1
_SMALLEST: Final = -(1 << 63)
_HOLDS_FOR: Final = {"lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}


def arithmetic(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    total = as_int(values[0])
    if total is None:
        return None
    name = operation.name
    for index in range(1, len(values)):
        number = as_int(values[index])
        if number is None:
            return None
        if name == "and":
            total &= number
        elif name == "or":
            total |= number
        elif name == "add":
            total += number
        elif name == "mul":
            total = wrapped(total * number)
        elif name == "sub":
            total -= number
        else:
            total ^= number
    return wrapped(total)


def divide(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    dividend = as_int(values[0])
    divisor = as_int(values[1])
    if dividend is None or divisor is None:
        return None
    if divisor == 0:
        raise operation.illegal("Illegal operation: division by zero")
    if dividend == _SMALLEST and divisor == -1:
        raise operation.illegal("Illegal operation: INT64_MIN / -1 overflows")
    quotient = abs(dividend) // abs(divisor)
    return quotient if (dividend < 0) == (divisor < 0) else -quotient


def shift(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    number = as_int(values[0])
    count = as_int(values[1])
    if number is None or count is None:
        return None
    if not 0 <= count < 64 and evaluator.traits.checks_shift_counts:
        raise operation.illegal(f"Illegal operation: out of bounds shift by {count}")
    count &= 63
    if operation.name == "shl":
        return wrapped(number << count)
    return number >> count if operation.name == "sra" else wrapped((number & _ALL_ONES) >> count)


def negate(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    number = as_int(values[0])
    return None if number is None else 0 if number else 1


def logtwo(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    number = as_int(values[0])
    if number is None:
        return None
    if number <= 0:
        raise operation.illegal(f"Illegal operation: logtwo is undefined on {number}")
    return number.bit_length() - 1


def are_equal(first: Value, second: Value) -> bool | None:
    """Returns None for values that can't be compared."""
    if isinstance(first, str):
        return first == second if isinstance(second, str) else None
    if isinstance(first, Record):
        return is_same_record(first, second) if isinstance(second, Record) else None
    left = as_int(first)
    right = as_int(second)
    return None if left is None or right is None else left == right


def equal(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    return are_equal(values[0], values[1])


def unequal(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    verdict = are_equal(values[0], values[1])
    return None if verdict is None else not verdict


def compare(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    first = values[0]
    second = values[1]
    if isinstance(first, str) and isinstance(second, str):
        sign = 0 if first == second else -1 if encode(first) < encode(second) else 1
    else:
        left = as_int(first)
        right = as_int(second)
        if left is None or right is None:
            return None
        sign = 0 if left == right else -1 if left < right else 1
    return sign in _HOLDS_FOR[operation.name]
