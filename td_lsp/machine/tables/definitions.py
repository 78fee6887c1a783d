"""What a table, an enum or a lookup says. Every string of theirs that names something is a `QuotedName` here."""

from typing import Final

from td_lsp.analysis.faults import fault
from td_lsp.analysis.records.reading import read_bit, read_optional_string, read_string, read_strings
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import OWN
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.frames import Const
from td_lsp.analysis.values.value import UNSET, ListValue, Value
from td_lsp.base.rules.language import MISSING_VALUE
from td_lsp.base.spans import Span
from td_lsp.machine.quoted_names import QuotedName, quoted_in

OLD_TABLE: Final = "SearchableTable"
TYPE_OF: Final = "TypeOf_"
CODE: Final = "code"
"""What `TypeOf_x` holds for a column of C++, in place of an enum's name."""
_OLD_SETTINGS: Final = ("SearchableFields", "EnumNameField", "EnumValueField")


class Enum:
    """`row_class` names a class, and the other two name fields of its records."""

    def __init__(self, row_class: QuotedName, name_field: QuotedName | None, value_field: QuotedName | None) -> None:
        self.row_class = row_class
        self.name_field = name_field if name_field is not None and name_field.text else None
        self.value_field = value_field if value_field is not None and value_field.text else None


class Column:
    """`field` names a field of the rows, as the `x` of the table's `TypeOf_x` does. `enum` names a GenericEnum."""

    def __init__(self, field: QuotedName, enum: QuotedName | None = None) -> None:
        self.field = field
        self.enum = enum


class Lookup:
    """A primary key or a search index. Its `keys` name columns."""

    def __init__(self, name: str, span: Span, keys: list[QuotedName], has_early_out: bool, is_primary: bool) -> None:
        self.name = name
        self.span = span
        self.keys = keys
        self.has_early_out = has_early_out
        self.is_primary = is_primary


class Table:
    """`row_class` names a class, and `filter_field` the bit that picks some of its records."""

    def __init__(self, name: str, row_class: QuotedName, columns: list[Column]) -> None:
        self.name = name
        self.row_class = row_class
        self.columns = columns
        self.filter_field: QuotedName | None = None
        self.lookups: list[Lookup] = []
        """Those that it states itself. Each SearchIndex adds one."""
        self.may_be_sparse = False
        """Whether a narrow primary key may be used as the number of the row."""


def read_enum(record: Record) -> Enum:
    read_optional_string(record, "UnderlyingType")
    return Enum(_name(record, "FilterClass"), _optional_name(record, "NameField"), _optional_name(record, "ValueField"))


def read_table(record: Record) -> Table:
    row_class = _name(record, "FilterClass")
    read_string(record, "CppTypeName")
    table = Table(record.label, row_class, [_column(record, field) for field in _names(record, "Fields")])
    table.filter_field = _optional_name(record, "FilterClassField")
    if record.get("PrimaryKey") is not UNSET:
        name, keys = read_string(record, "PrimaryKeyName"), _names(record, "PrimaryKey")
        has_early_out = read_bit(record, "PrimaryKeyEarlyOut")
        table.lookups = [Lookup(name, record.span_of("PrimaryKey"), keys, has_early_out, True)]
        returns_range = record.has("PrimaryKeyReturnRange") and read_bit(record, "PrimaryKeyReturnRange")
        if record.has("DisallowSparseTable"):
            table.may_be_sparse = not read_bit(record, "DisallowSparseTable") and not returns_range
    return table


def read_index(record: Record) -> Lookup:
    return Lookup(record.label, record.span_of("Key"), _names(record, "Key"), read_bit(record, "EarlyOut"), False)


def _name(record: Record, field: str) -> QuotedName:
    return quoted_in(record, field, read_string(record, field))


def _optional_name(record: Record, field: str) -> QuotedName | None:
    return None if read_optional_string(record, field) is None else _name(record, field)


def _names(record: Record, field: str) -> list[QuotedName]:
    return [quoted_in(record, field, text) for text in read_strings(record, field)]


def _column(table: Record, field: QuotedName) -> Column:
    stated = _name(table, TYPE_OF + field.text) if table.has(TYPE_OF + field.text) else None
    return Column(field, None if stated is None or stated.text == CODE else stated)


def is_old_table(source: Class, counts_heirs: bool) -> bool:
    """In the old style the class of the rows is the table. With `counts_heirs`, each subclass of it is one too."""
    shape = source.shape
    return OLD_TABLE in shape.ancestors and len(shape.parents if counts_heirs else shape.ancestors) == 1


def read_old_table(source: Class, row: Record | None) -> tuple[Table, Enum | None]:
    """Takes any of its rows, to read what the class hands to its parents as arguments."""
    row_class = QuotedName(source.name, source.span)
    fields = [field for field in source.shape.fields().values() if field.name not in _OLD_SETTINGS]
    columns = [Column(QuotedName(field.name, field.declaration.span)) for field in fields]
    table = Table(f"{source.name}sList", row_class, columns)
    for key in _setting(source, row, "SearchableFields", True):
        table.lookups.append(Lookup(f"lookup{source.name}By{key.text}", key.span, [key], False, False))
    names = _setting(source, row, "EnumNameField", False)
    values = _setting(source, row, "EnumValueField", False) if names else []
    return table, Enum(row_class, names[0], values[0] if values else None) if names else None


def _setting(source: Class, row: Record | None, name: str, is_list: bool) -> list[QuotedName]:
    field = source.shape.field(name)
    if field is None:
        return []
    value: Value = UNSET
    if isinstance(field.expr, Const):
        value = field.expr.value
    elif field.level != OWN:
        if row is None:
            return []
        value = row.get(name)
    items = value.items if isinstance(value, ListValue) else [value]
    # A place in LLVM's headers would tell the user nothing.
    span = field.span if name in source.shape.own else source.span
    names = [
        QuotedName(item, span, row if name in source.shape.own else None, name)
        for item in items
        if isinstance(item, str)
    ]
    if len(names) < len(items) and (is_list or not field.is_constant):
        wanted = "a list of strings" if is_list else "a string value"
        message = f"Class `{source.name}', field `{name}' does not have {wanted}: the class itself must state it"
        raise fault(MISSING_VALUE, span, message)
    return names
