"""The rows of a table or an enum, sorted by what they hold, so that thousands are judged as a few."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.instantiations import instances_of
from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.types import BIT, DAG, INT, STRING, UNTYPED, Type, bits_type
from td_lsp.analysis.values.value import UNSET, Bits, Dag, ListValue, Unresolved, Value
from td_lsp.base.diagnostics import Diagnostic, Label, Rule
from td_lsp.base.spans import Span
from td_lsp.machine.strings import is_in_statement

# What a cell can hold besides a value of some type. An unset one is `UNTYPED`.
ABSENT: Final = Type("no field")
BROKEN: Final = Type("an error of the language")
PARTLY_SET: Final = Type("bits that are not all set")
UNRESOLVED: Final = Type("a value that is not resolved")

_ROWS_A_STEP: Final = 256

Cells = tuple[Type, ...]


class Rows:
    """The records of a class, with the types of some fields. Those whose `filter_field` is false are left out."""

    def __init__(self, program: Program, class_name: str, fields: list[str], filter_field: str | None = None) -> None:
        self.program = program
        self._class_name = class_name
        self._fields = fields
        self._filter_field = filter_field
        self._needs_known_bits = program.release.target.tables_need_known_bits
        self._cells: ByRecord[Cells | None] = ByRecord(program, self._read)
        self._distinct: dict[Cells, Cells] = {}
        self._derived: list[Record] | None = None
        self._instances: dict[Record, Span] = {}
        self.kinds: dict[Cells, list[Record]] = {}
        """The rows by their cells, in the order of the first of each kind. The filter's cell comes last."""

    def update(self) -> Iterator[None]:
        """Brings `kinds` up to date, in short steps. That costs nothing unless a record of the class came or went."""
        self._cells.read()
        derived, instances = self.program.derived(self._class_name), instances_of(self.program, self._class_name)
        if derived is self._derived and instances == self._instances:
            return
        rows = derived if self.program.exact else [row for row in derived if row.instance is None] + list(instances)
        kinds: dict[Cells, list[Record]] = {}
        for start in range(0, len(rows), _ROWS_A_STEP):
            for row in rows[start : start + _ROWS_A_STEP]:
                cells = self._cells.get(row)
                if cells is not None:
                    kinds.setdefault(cells, []).append(row)
            yield None
        self.kinds, self._derived, self._instances = kinds, derived, instances

    def all(self) -> list[Record]:
        return [row for rows in self.kinds.values() for row in rows]

    def field_names(self) -> list[str]:
        """Returns those that a misspelt field may have meant."""
        return next(iter(self.kinds.values()))[0].field_names()

    def blame(self, rule: Rule, row: Record, field: str, message: str, asker: Label) -> Diagnostic:
        """Places a fault of one cell: at its value if the row's own text gives it, and else at the row."""
        span = row.span_of(field)
        found = Diagnostic(rule, row.span, message, (asker,), chain=row.chain(), instance=row.label)
        if row in self._instances:
            return replace(found, span=self._instances[row], chain=())
        return replace(found, span=span) if is_in_statement(row, span) else found

    def _read(self, row: Record) -> Cells | None:
        last: list[Type] = []
        if self._filter_field is not None:
            last = [self._cell(row, self._filter_field)]
            if last[0] is BIT and not row.get(self._filter_field):
                return None
        cells = tuple([self._cell(row, field) for field in self._fields] + last)
        return self._distinct.setdefault(cells, cells)

    def _cell(self, row: Record, field: str) -> Type:
        if not row.has(field):
            return ABSENT
        try:
            return self._type_of(row.get(field))
        except Fault:
            return BROKEN

    def _type_of(self, value: Value) -> Type:
        if isinstance(value, str):
            return STRING
        if isinstance(value, Bits):
            entries = value.entries
            is_partial = entries is not None and (self._needs_known_bits or any(bit is UNSET for bit in entries))
            return PARTLY_SET if is_partial else bits_type(value.width)
        if isinstance(value, Record):
            return value.shape.type()
        if isinstance(value, int):
            return BIT if isinstance(value, bool) else INT
        if isinstance(value, ListValue):
            return value.element.listed()
        if isinstance(value, Dag):
            return DAG
        return UNRESOLVED if isinstance(value, Unresolved) else UNTYPED
