"""The records in which strings stand for classes, fields and defs: LLVM's searchable tables and instruction maps."""

from typing import Final

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Value, parts_of

FILTER_CLASS: Final = "FilterClass"
_TABLE_CLASSES: Final = ("InstrMapping", "GenericTable", "GenericEnum", "SearchIndex", "SearchableTable")


def tables_of(program: Program) -> list[Record]:
    return [record for name in _TABLE_CLASSES for record in program.derived_with_extension(name)]


def strings_in(record: Record, field_name: str) -> list[str]:
    """Returns the strings of a field, at any depth of lists. It returns none for a field that is missing or faulty."""
    field = record.shape.field(field_name)
    pending: list[Value] = [] if field is None else [record.outcome(field)]
    strings: list[str] = []
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            strings.append(value)
        else:
            pending += parts_of(value)
    return strings


def filter_classes(program: Program) -> set[str]:
    return {name for table in tables_of(program) for name in strings_in(table, FILTER_CLASS)}
