"""Reads a field as one type. Each raises `Fault` if the field is missing, unset or of another type."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET, Bits, Dag, ListValue, Value
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.language import MISSING_VALUE


def _mismatch(record: Record, name: str, wanted: str) -> Fault:
    value = record.get(name)
    found = "it is unset" if value is UNSET else f"it is {brief(value)}"
    message = f"Record `{record.label}', field `{name}' does not have {wanted}: {found}"
    span = record.span if value is UNSET else record.span_of(name)
    return Fault(Diagnostic(MISSING_VALUE, span, message, chain=record.chain(), instance=record.label))


def _is_unset(record: Record, name: str) -> bool:
    return not record.has(name) or record.get(name) is UNSET


def read_bit(record: Record, name: str) -> bool:
    value = record.get(name)
    if isinstance(value, bool):
        return value
    raise _mismatch(record, name, "a bit value")


def read_int(record: Record, name: str) -> int:
    value = record.get(name)
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    raise _mismatch(record, name, "an int value")


def read_string(record: Record, name: str) -> str:
    value = record.get(name)
    if isinstance(value, str):
        return value
    raise _mismatch(record, name, "a string value")


def read_record(record: Record, name: str) -> Record:
    value = record.get(name)
    if isinstance(value, Record):
        return value
    raise _mismatch(record, name, "a def initializer")


def read_dag(record: Record, name: str) -> Dag:
    value = record.get(name)
    if isinstance(value, Dag):
        return value
    raise _mismatch(record, name, "a dag value")


def read_bits(record: Record, name: str) -> Bits:
    value = record.get(name)
    if isinstance(value, Bits):
        return value
    raise _mismatch(record, name, "a bits value")


def read_list(record: Record, name: str) -> list[Value]:
    """Returns the list's own items: don't change them."""
    value = record.get(name)
    if isinstance(value, ListValue):
        return value.items
    raise _mismatch(record, name, "a list value")


def read_records(record: Record, name: str) -> list[Record]:
    items = read_list(record, name)
    records = [item for item in items if isinstance(item, Record)]
    if len(records) != len(items):
        raise _mismatch(record, name, "a list of defs")
    return records


def read_ints(record: Record, name: str) -> list[int]:
    items = read_list(record, name)
    numbers = [item for item in items if isinstance(item, int)]
    if len(numbers) != len(items):
        raise _mismatch(record, name, "a list of ints")
    return numbers


def read_strings(record: Record, name: str) -> list[str]:
    items = read_list(record, name)
    strings = [item for item in items if isinstance(item, str)]
    if len(strings) != len(items):
        raise _mismatch(record, name, "a list of strings")
    return strings


# These return None where the field is unset or missing.


def read_optional_bit(record: Record, name: str) -> bool | None:
    return None if _is_unset(record, name) else read_bit(record, name)


def read_optional_int(record: Record, name: str) -> int | None:
    return None if _is_unset(record, name) else read_int(record, name)


def read_optional_string(record: Record, name: str) -> str | None:
    return None if _is_unset(record, name) else read_string(record, name)


def read_optional_record(record: Record, name: str) -> Record | None:
    return None if _is_unset(record, name) else read_record(record, name)
