"""Which uses of `Class<arguments>` are one record.

In exact mode those that llvm-tblgen can't tell apart are. The editor may make twins of them, which compare equal.
"""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.numbering import Numbering
from td_lsp.analysis.values.value import Bits, Compound, Dag, ListValue, Unresolved, Value, parts_of

_ONE: Final = object()
_ZERO: Final = object()


def arguments_key(
    numbering: Numbering, values: list[Value], unsettled: list[Value] | None, spelling: tuple[int, ...]
) -> list[object]:
    """Returns a key for each argument, and then one for how they are written."""
    exact = numbering.is_exact
    # llvm-tblgen settles a look-up for the first use only. The editor, whose order differs, does it for each.
    parts = [_key(value, exact) for value in (unsettled if exact and unsettled is not None else values)]
    parts.append(spelling if unsettled is None else (spelling, *[_key(value, True) for value in unsettled]))
    return parts


def _key(value: Value, exact: bool) -> object:
    """Returns a key that is equal for values that llvm-tblgen would not tell apart."""
    if not isinstance(value, Compound):
        if value is True or value is False:
            return _ONE if value else _ZERO
        return (value,) if isinstance(value, str) and type(value) is not str else value
    if isinstance(value, Bits) and value.entries is None:
        return value.width, value.number
    parts = tuple([_key(part, exact) for part in parts_of(value)])
    if isinstance(value, ListValue):
        return value.element, parts
    if isinstance(value, Dag):
        # In the editor a dag's errors must point at the text of the statement that passed it.
        return value.operator_name, tuple(value.names), parts, None if exact else value.origin.span
    return (value.prefix, parts, value.suffix) if isinstance(value, Unresolved) else (None, parts)


def is_same_record(first: Record, second: Record) -> bool:
    """In the editor, equal arguments may have given two records, which must still compare equal."""
    if first is second:
        return True
    if first.instance is None or second.instance is None or first.unit.evaluator.numbering.is_exact:
        return False
    if first.instance.spelling != second.instance.spelling:
        return False
    return first.shape is second.shape and _all_same(first.instance.arguments, second.instance.arguments)


def shared_name(record: Record) -> str:
    """Returns the name that it has as a string. Twins go by that of the first, so that what is made of it clashes."""
    instance = record.instance
    if instance is None or record.unit.evaluator.numbering.is_exact:
        return record.name
    if instance.twins_key is None:
        instance.twins_key = (instance.spelling, *[_key(argument, True) for argument in instance.arguments])
    return instance.source.named_twins.setdefault(instance.twins_key, record).name


def _all_same(first: list[Value], second: list[Value]) -> bool:
    return len(first) == len(second) and all(is_same_value(part, second[index]) for index, part in enumerate(first))


def is_same_value(first: Value, second: Value) -> bool:
    if isinstance(first, Record) and isinstance(second, Record):
        return is_same_record(first, second)
    if isinstance(first, ListValue) and isinstance(second, ListValue):
        return first.element is second.element and _all_same(first.items, second.items)
    return _key(first, True) == _key(second, True)
