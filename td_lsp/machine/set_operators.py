"""The operators that build ordered sets, such as (sub GPR, SP) and (sequence "R%u", 0, 7)."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Final, TypeVar

from td_lsp.analysis.values.value import Value

Member = TypeVar("Member")

_UNIONS: Final = ("add", "interleave")
_WITH_NUMBER: Final = ("shl", "trunc", "rotl", "rotr", "decimate")
_SEQUENCE_END: Final = 1 << 30
_FORMAT: Final = re.compile(r"(?:[^%]|%%)*+(%[-+ #0]*[0-9]{0,2}(?:\.[0-9]{1,2})?[diuoxXc])?(?:[^%]|%%)*+")


class SetError(Exception):
    """An operator has the wrong operands."""


def set_operand_count(operator: str, given: int) -> int:
    """Returns how many of the operands are sets. The one after them, if any, is a number."""
    if operator in _UNIONS:
        return given
    if operator == "sub":
        if given < 2:
            raise SetError("Set difference needs at least two arguments")
        return given
    if operator == "and":
        if given != 2:
            raise SetError("Set intersection requires two arguments")
        return given
    if operator not in _WITH_NUMBER:
        known = ", ".join((*_UNIONS, "sub", "and", *_WITH_NUMBER, "sequence"))
        raise SetError(f"Unknown set operator '{operator}': expected one of {known}")
    if given != 2:
        raise SetError(f"Operator requires (Op Set, Int) arguments: write ({operator} set, number)")
    return 1


def combine(operator: str, sets: list[list[Member]], numbers: list[Value]) -> list[Member]:
    if operator == "add":
        return sets[0] if len(sets) == 1 else list(dict.fromkeys(chain.from_iterable(sets)))
    if operator == "interleave":
        rows = max([len(each) for each in sets], default=0)
        return list(dict.fromkeys([each[row] for row in range(rows) for each in sets if row < len(each)]))
    if operator == "sub" or operator == "and":
        others = set(chain.from_iterable(sets[1:]))
        keeps_common = operator == "and"
        return [member for member in sets[0] if (member in others) == keeps_common]
    return _pick(operator, sets[0], _integer(numbers[0], "Second argument"))


def _pick(operator: str, members: list[Member], number: int) -> list[Member]:
    if operator == "rotl" or operator == "rotr":
        start = (number if operator == "rotl" else -number) % len(members) if members else 0
        return members[start:] + members[:start]
    if operator == "decimate":
        if number <= 0:
            raise SetError(f"Positive stride required, not {number}")
        return members[::number]
    if number < 0:
        raise SetError(f"Positive {'shift' if operator == 'shl' else 'length'} required, not {number}")
    return members[number:] if operator == "shl" else members[:number]


def sequence_names(operands: list[Value]) -> Iterator[str]:
    """Yields the names one by one, since a slip in a bound can ask for a billion."""
    if not 3 <= len(operands) <= 4:
        raise SetError('Bad args to (sequence "Format", From, To), which may end with a stride')
    template = operands[0]
    if not isinstance(template, str):
        raise SetError("Format must be a string")
    shape = _FORMAT.fullmatch(template)
    if shape is None:
        raise SetError('Format must hold one integer conversion, as in "R%u"')
    first, last = _bound(operands[1], "From"), _bound(operands[2], "To")
    stride = _integer(operands[3], "Stride") if len(operands) == 4 else 1
    if stride == 0:
        raise SetError("Stride must not be 0: the sequence would never end")
    if first > last:
        stride = -stride
    if shape.group(1) is None:
        yield template.replace("%%", "%")
        return
    for number in range(first, last + (1 if stride > 0 else -1), stride):
        yield template % (number & 0xFF if shape.group(1).endswith("c") else number)


def _bound(value: Value, role: str) -> int:
    number = _integer(value, role)
    if not 0 <= number < _SEQUENCE_END:
        raise SetError(f"{role} out of range: {number}")
    return number


def _integer(value: Value, role: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int):
        raise SetError(f"{role} must be an integer")
    return value
