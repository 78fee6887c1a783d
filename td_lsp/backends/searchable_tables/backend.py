"""Joins each table, enum and index with what its strings name."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.instantiations import instances_of
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.types import Type
from td_lsp.backends.searchable_tables.columns import Cells
from td_lsp.backends.searchable_tables.lookups import lookup_problems, repeated_sparse_keys
from td_lsp.backends.searchable_tables.optional_target import OptionalTargetCheck
from td_lsp.backends.searchable_tables.rules import (
    EMPTY_TABLE,
    INVALID_TABLE_ENTRY,
    INVALID_TABLE_KEY,
    UNKNOWN_TABLE_NAME,
)
from td_lsp.backends.shared.headers import MISSING_CLASS, missing_header
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.checks.protocol import Backend, Check, Options
from td_lsp.machine.quoted_names import QuotedName
from td_lsp.machine.rejection import Remembered, found_in, problems_of, unreported
from td_lsp.machine.tables import definitions
from td_lsp.machine.tables.definitions import TYPE_OF, Column, Enum, Lookup, Table
from td_lsp.machine.tables.rows import Rows
from td_lsp.machine.target import Target

_CLASSES: Final = ("GenericEnum", "GenericTable", "SearchIndex")

Steps = Iterator[list[Diagnostic]]


class _FilledTable:
    def __init__(self, program: Program, table: Table) -> None:
        fields = [column.field.text for column in table.columns]
        self.table = table
        self.rows = Rows(program, table.row_class.text, fields, table.filter_field.text if table.filter_field else None)


class _FilledEnum:
    def __init__(self, program: Program, name: str, enum: Enum) -> None:
        fields = [field.text for field in (enum.name_field, enum.value_field) if field is not None]
        self.name = name
        self.enum = enum
        self.rows = Rows(program, enum.row_class.text, fields)


class TablesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = _CLASSES
    rules: ClassVar[tuple[Rule, ...]] = (
        UNKNOWN_TABLE_NAME,
        EMPTY_TABLE,
        INVALID_TABLE_ENTRY,
        INVALID_TABLE_KEY,
        MISSING_CLASS,
    )
    needs_target: ClassVar[bool] = False

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        program = self.program
        self._enums: Remembered[_FilledEnum] = Remembered(program, self._read_enum)
        self._tables: Remembered[_FilledTable] = Remembered(program, self._read_table)
        self._indexes: Remembered[Lookup] = Remembered(program, definitions.read_index)

    def check_record(self, record: Record) -> list[Diagnostic]:
        found = self._enums.problems(record) if record.derives("GenericEnum") else []
        if record.derives("GenericTable"):
            found += self._tables.problems(record)
        if record.derives("SearchIndex"):
            found += self._indexes.problems(record) + problems_of(_table_of, record)
        return found

    def check_whole(self) -> Steps:
        yield missing_header(self.target, _CLASSES, "llvm/TableGen/SearchableTable.td")
        indexes: dict[Record, list[Lookup]] = {}
        for record in self._all("SearchIndex"):
            try:
                indexes.setdefault(_table_of(record), []).append(self._indexes.get(record))
            except Fault:
                continue  # Its own check reports it.
        for record in self._all("GenericEnum") + self._all("GenericTable"):
            try:
                if record.derives("GenericTable"):
                    steps = self._check_table(self._tables.get(record), indexes.get(record, []))
                else:
                    steps = self._check_enum(self._enums.get(record))
            except Fault:
                continue  # Its own check reports it.
            for found in steps:
                yield [found_in(record, each) for each in found]
        yield from self._check_old_tables()

    def _all(self, class_name: str) -> list[Record]:
        """Includes those that are written in place, as `Class<arguments>`."""
        return list(dict.fromkeys([*self.program.derived(class_name), *instances_of(self.program, class_name)]))

    def _read_enum(self, record: Record) -> _FilledEnum:
        return _FilledEnum(self.program, record.label, definitions.read_enum(record))

    def _read_table(self, record: Record) -> _FilledTable:
        return _FilledTable(self.program, definitions.read_table(record))

    def _check_old_tables(self) -> Steps:
        """These are few and small, so nothing is remembered of them."""
        counts_heirs = self.target.release.target.subclasses_are_old_tables
        for source in self.program.classes():
            if definitions.is_old_table(source, counts_heirs):
                try:
                    table, enum = definitions.read_old_table(
                        source, next(iter(self.program.derived(source.name)), None)
                    )
                except Fault as fault:
                    yield unreported(fault)
                    continue
                yield from self._check_table(_FilledTable(self.program, table), [])
                if enum is not None:
                    yield from self._check_enum(_FilledEnum(self.program, f"{source.name}Values", enum))

    def _check_enum(self, filled: _FilledEnum) -> Steps:
        enum, rows, owner = filled.enum, filled.rows, f"Enum '{filled.name}'"
        found = self._unknown_class("Enum", enum.row_class)
        for _ in rows.update():
            yield []
        if enum.name_field is not None:
            Cells(owner, rows, 0, enum.name_field, found).check_as_enum_names()
        if enum.value_field is not None:
            needs_known_bits = self.target.release.target.tables_need_known_bits
            Cells(owner, rows, -1, enum.value_field, found).check_as_enum_values(needs_known_bits)
        yield found

    def _check_table(self, filled: _FilledTable, indexes: list[Lookup]) -> Steps:
        table, rows, owner = filled.table, filled.rows, f"Table '{filled.table.name}'"
        found = self._unknown_class("Table", table.row_class)
        for _ in rows.update():
            yield []
        if not rows.kinds and not found:
            found += self._lack_of_rows(table)
        if table.filter_field is not None:
            Cells(owner, rows, -1, table.filter_field, found).check_as_filter()
        types: dict[str, Type | None] = {}
        for position, column in enumerate(table.columns):
            try:
                enum_class = self._enum_class(owner, column)
            except Fault as fault:
                found += unreported(fault)
                continue
            cells = Cells(owner, rows, position, column.field, found)
            types[column.field.text] = cells.check_as_column(enum_class)
            for intrinsic in dict.fromkeys(cells.values("Intrinsic")):
                found += self.target.signatures.problems(intrinsic)
        for lookup in table.lookups + indexes:
            found += lookup_problems(table, lookup, types)
        yield found + (repeated_sparse_keys(table, rows, types) if table.may_be_sparse and not indexes else [])

    def _unknown_class(self, kind: str, name: QuotedName) -> list[Diagnostic]:
        if self.program.find_class(name.text) is not None or self.program.is_lost(name.text):
            return []
        known = [source.name for source in self.program.classes()]
        return [name.unknown(UNKNOWN_TABLE_NAME, f"{kind} FilterClass '{name.text}' does not exist", known)]

    def _lack_of_rows(self, table: Table) -> list[Diagnostic]:
        name = table.row_class.text
        if self.program.is_lost(name) or self.program.may_have_lost(name):
            return []
        picked = "" if table.filter_field is None else f" and sets {table.filter_field.text}"
        message = f"Table '{table.name}' has no entries: no def derives from '{name}'{picked}"
        return [Diagnostic(EMPTY_TABLE, table.row_class.span, message)]

    def _enum_class(self, owner: str, column: Column) -> str | None:
        """Returns the class whose records the column's enum lists, if it has an enum."""
        name = column.enum
        if name is None:
            return None
        record = self.program.find_record(name.text)
        if record is None or not record.derives("GenericEnum"):
            message = (
                f"{owner} has invalid '{TYPE_OF}{column.field.text}': "
                f'''"{name.text}" must name a GenericEnum record, or be "{definitions.CODE}"'''
            )
            known = [definitions.CODE, *[each.name for each in self.program.derived("GenericEnum")]]
            raise Fault(name.unknown(UNKNOWN_TABLE_NAME, message, known), self.program.is_lost(name.text))
        row_class = self._enums.get(record).enum.row_class
        if self.program.find_class(row_class.text) is None:
            raise follow_on(row_class.span)
        return row_class.text


def _table_of(index: Record) -> Record:
    return read_record(index, "Table")


SEARCHABLE_TABLES: Final = Backend("-gen-searchable-tables", (OptionalTargetCheck, TablesCheck))
