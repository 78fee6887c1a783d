"""What a table can be searched by."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.types import STRING, BitsType, Type
from td_lsp.analysis.values.value import as_int
from td_lsp.backends.searchable_tables.rules import INVALID_TABLE_KEY, UNKNOWN_TABLE_NAME
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.machine.tables.definitions import Lookup, Table
from td_lsp.machine.tables.rows import BROKEN, Rows

_WIDEST_KEY: Final = 64
_WIDEST_SPARSE_KEY: Final = 12


def lookup_problems(table: Table, lookup: Lookup, types: dict[str, Type | None]) -> list[Diagnostic]:
    """`types` lacks the columns whose type is in doubt, or has None for them."""
    found: list[Diagnostic] = []
    columns = [column.field.text for column in table.columns]
    if lookup.has_early_out and not lookup.keys:
        message = f"In lookup method '{lookup.name}', early-out needs a key field: llvm-tblgen crashes without one"
        found.append(Diagnostic(INVALID_TABLE_KEY, lookup.span, message))
    for key in lookup.keys:
        held = types.get(key.text)
        if key.text not in columns:
            message = (
                f"In table '{table.name}', lookup method '{lookup.name}' refers to nonexistent field '{key.text}': "
                "a key must be one of the table's fields"
            )
            found.append(key.unknown(UNKNOWN_TABLE_NAME, message, columns))
            continue
        if held is STRING and lookup.is_primary:
            complaint = "can't be a primary key: use a secondary lookup method, a SearchIndex, to compare strings"
        elif held is STRING and lookup.has_early_out and key is lookup.keys[0]:
            complaint = "is a string: early-out is not supported for a first key field of type string"
        elif isinstance(held, BitsType) and held.width > _WIDEST_KEY:
            complaint = f"of type {held} is too large: a key has at most {_WIDEST_KEY} bits"
        else:
            continue
        message = f"In table '{table.name}' lookup method '{lookup.name}', key field '{key.text}' {complaint}"
        found.append(Diagnostic(INVALID_TABLE_KEY, key.span, message))
    return found


def repeated_sparse_keys(table: Table, rows: Rows, types: dict[str, Type | None]) -> list[Diagnostic]:
    """Takes a table that may be sparse, and has no SearchIndex."""
    keys = table.lookups[0].keys
    held = types.get(keys[0].text) if len(keys) == 1 else None
    if not isinstance(held, BitsType) or held.width > _WIDEST_SPARSE_KEY or any(BROKEN in each for each in rows.kinds):
        return []
    field = keys[0].text
    found: list[Diagnostic] = []
    firsts: dict[int, Record] = {}
    for row in sorted(rows.all(), key=Record.order):
        number = as_int(row.get(field)) if row.has(field) else None
        if number is not None and firsts.setdefault(number, row) is not row:
            message = f"In table '{table.name}', duplicate primary key value {number}: a sparse table has one row a key"
            found.append(
                rows.blame(INVALID_TABLE_KEY, row, field, message, Label(firsts[number].span, "the other row"))
            )
    return found
