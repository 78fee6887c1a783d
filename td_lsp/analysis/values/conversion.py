"""Converts values between types."""

from td_lsp.analysis.values.types import BIT, DAG, INT, STRING, BitsType, ListType, RecordType, Type
from td_lsp.analysis.values.value import UNSET, Bits, Dag, ListValue, Named, Unresolved, Value, as_int


def converted(value: Value, wanted: Type) -> Value | None:
    """Returns the value as that type, or None if it has no such form."""
    if isinstance(value, str):
        return value if wanted is STRING else None
    if isinstance(value, Dag):
        return value if wanted is DAG else None
    if isinstance(value, bool):  # First, since compiled code makes a plain int of what it knows to be one.
        return None if isinstance(wanted, BitsType) and wanted.width != 1 else _from_number(int(value), wanted)
    if isinstance(value, int):
        return _from_number(value, wanted)
    if isinstance(value, ListValue):
        return _from_list(value, wanted.element) if isinstance(wanted, ListType) else None
    if isinstance(value, Bits):
        if isinstance(wanted, BitsType):
            return value if wanted.width == value.width else None
        if wanted is BIT:
            return value.bit(0) if value.width == 1 else None
        return as_int(value) if wanted is INT else None
    if value is UNSET:
        return value
    if isinstance(value, Unresolved):
        if value.type is BIT and isinstance(wanted, BitsType) and wanted.width == 1:
            return Bits(1, 0, [value])
        return value if value.type is wanted or isinstance(wanted, RecordType) else None
    assert isinstance(value, Named)
    return value if isinstance(wanted, RecordType) and value.is_a(wanted) else None


def _from_number(number: int, wanted: Type) -> Value | None:
    if wanted is INT:
        return number
    if wanted is BIT:
        return number == 1 if 0 <= number <= 1 else None
    if not isinstance(wanted, BitsType):
        return None
    width = wanted.width
    if number >= 0:
        return Bits(width, number) if number >> width == 0 else None
    if width == 0 or number >> (width - 1) != -1:
        return None
    return Bits(width, number & ((1 << min(width, 64)) - 1))


def _from_list(value: ListValue, element: Type) -> Value | None:
    if value.element is element:
        return value
    items: list[Value] = []
    changed = False
    for item in value.items:
        result = converted(item, element)
        if result is None:
            return None
        # Ints are boxed anew, so identity can't tell whether one changed.
        changed = changed or (result is not item and (type(result) is not int or type(item) is not int))
        items.append(result)
    return ListValue(items, element) if changed else value
