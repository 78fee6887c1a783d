"""What can be wrong with a searchable table."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity
from td_lsp.checks.protocol import KITE


def _example(fields: str, rest: str = "", rows: str = 'def : Trap<"halt", 1>;', row_class: str = "Trap") -> str:
    return (
        f"{KITE}class Trap<string name, bits<4> number> {{ string Name = name; bits<4> Number = number; }}\n{rows}\n"
        f'def Traps : GenericTable {{\n  let FilterClass = "{row_class}";\n  let Fields = {fields};\n{rest}}}'
    )


def _keyed(key: str) -> str:
    return _example('["Name", "Number"]', f'  let PrimaryKey = ["{key}"];\n  let PrimaryKeyName = "findTrap";\n')


UNKNOWN_TABLE_NAME: Final = Rule(
    "unknown-table-name",
    Severity.ERROR,
    "A string of a table, enum or index names nothing",
    "`FilterClass` names a class. `Fields`, `FilterClassField`, `NameField` and `ValueField` name fields of its "
    """records. `PrimaryKey` and `Key` name some of the `Fields`, and `TypeOf_x` names a GenericEnum or is "code".""",
    faulty=_example('["Name"]', row_class="Trapp"),
    fixed=_example('["Name"]'),
)
EMPTY_TABLE: Final = Rule(
    "empty-table",
    Severity.ERROR,
    "A table has no entries",
    "The types of its columns are taken from its rows, so it needs one.",
    faulty=_example('["Name"]', rows=""),
    fixed=_example('["Name"]'),
)
INVALID_TABLE_ENTRY: Final = Rule(
    "invalid-table-entry",
    Severity.ERROR,
    "A record lacks a value that its table or enum needs, or has one of the wrong type",
    "A column holds `bit`, `bits` of one width, strings, instructions, intrinsics, or the entries of the enum that "
    "`TypeOf_x` names. An `int` has no width, so it can't be a column.",
    faulty=_example('["Name", "Number"]', rows='def : Trap<"halt", ?>;'),
    fixed=_example('["Name", "Number"]'),
)
INVALID_TABLE_KEY: Final = Rule(
    "invalid-table-key",
    Severity.ERROR,
    "A table can't be searched by that key",
    "A key has at most 64 bits. A string is compared without regard to case, so it needs a SearchIndex, and allows "
    "no early out. A sparse table has one row for each key.",
    faulty=_keyed("Name"),
    fixed=_keyed("Number"),
)
