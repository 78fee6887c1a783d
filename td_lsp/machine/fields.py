"""Reads the fields that llvm-tblgen only copies to its output, for the fault of one that is unset."""

from dataclasses import replace

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import (
    read_bit,
    read_int,
    read_ints,
    read_list,
    read_record,
    read_records,
    read_string,
)
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET, ListValue


def read_fields(record: Record, names: str) -> list[Record]:
    """Reads those of the fields that it has, each as the type that it is declared with. Returns the defs in them."""
    found: list[Record] = []
    for name in names.split():
        field = record.shape.field(name)
        if field is None:
            continue
        value = record.get(name)
        if isinstance(value, Record):
            found.append(value)
        elif value is UNSET or (isinstance(value, ListValue) and any(item is UNSET for item in value.items)):
            _read_unset(record, name, str(field.type))
        elif isinstance(value, ListValue):
            found += [item for item in value.items if isinstance(item, Record)]
    return found


def _read_unset(record: Record, name: str, declared: str) -> None:
    if declared == "list<int>":
        read_ints(record, name)
    elif declared == "list<bit>":
        read_list(record, name)
    elif declared.startswith("list"):
        read_records(record, name)
    else:
        {"bit": read_bit, "int": read_int, "string": read_string}.get(declared, read_record)(record, name)


def blamed_on(owner: Record, part: Record, fault: Fault) -> Fault:
    """A `Class<arguments>` value has no place of its own, so its fault goes to the def that holds it."""
    if part.instance is None or fault.reported:
        return fault
    return Fault(replace(fault.diagnostic, span=owner.span, chain=owner.chain(), instance=owner.label))
