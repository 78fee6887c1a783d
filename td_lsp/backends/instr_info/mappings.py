"""An InstrMapping lays instructions out in a table, and leads from the key column of a row to its other columns."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import ByShape, Groups
from td_lsp.analysis.records.reading import read_list, read_strings
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.value import ListValue, Value
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.spelling import did_you_mean
from td_lsp.checks.protocol import KITE, Check, Options
from td_lsp.machine.rejection import Remembered, rejection, unreported
from td_lsp.machine.target import Target

_SIZED: Final = (
    KITE
    + """class Sized<string operation, string width> : KiteInst<(outs), (ins), operation # width> {
  string Operation = operation;
  string Width = width;
}
def getWideOpcode : InstrMapping {
  let FilterClass = "Sized";
  let RowFields = ["Operation"];
  let ColFields = ["Width"];
  let KeyCol = ["b"];
  let ValueCols = [["w"]];
}
def FLUSHB : Sized<"flush", "b">;
def FLUSHW : Sized<"flush", "w">;
"""
)
INVALID_MAPPING: Final = Rule(
    "invalid-instruction-mapping",
    Severity.ERROR,
    "An InstrMapping names a class or field that is not there, or its columns don't fit ColFields",
    "Every record of the FilterClass has all RowFields and ColFields. KeyCol, and each of the ValueCols, give one "
    "value for each of the ColFields.",
    faulty=_SIZED.replace('["Operation"]', '["Operaton"]'),
    fixed=_SIZED,
)
AMBIGUOUS_MAPPING: Final = Rule(
    "ambiguous-instruction-mapping",
    Severity.ERROR,
    "An InstrMapping leads from one instruction to two",
    "A row that has an instruction in the key column may have only one in each of the ValueCols.",
    faulty=_SIZED + 'def CLEANW : Sized<"flush", "w">;',
    fixed=_SIZED + 'def CLEANW : Sized<"clean", "w">;',
)

Values = tuple[str, ...]


class InstrMapping:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.filter_class = _text(record.get("FilterClass"))
        self.row_fields = read_strings(record, "RowFields")
        self.column_fields = read_strings(record, "ColFields")
        self.key_column = tuple([_text(value) for value in read_list(record, "KeyCol")])[: len(self.column_fields)]
        self.value_columns: set[Values] = set()
        for column in read_list(record, "ValueCols"):
            values = column.items if isinstance(column, ListValue) else None
            if values is None or len(values) != len(self.column_fields):
                raise self.fault(
                    "ValueCols",
                    f"Record `{record.label}', field `ValueCols' entries don't match with the entries in 'ColFields': "
                    f"{show(column)} should have one value for each of {show(record.get('ColFields'))}",
                )
            self.value_columns.add(tuple([_text(value) for value in values]))
        if not self.value_columns:
            raise self.fault("ValueCols", f"InstrMapping record `{record.label}' has empty `ValueCols' field")

    def fault(self, field: str, message: str) -> Fault:
        return rejection(INVALID_MAPPING, self.record, self.record.span_of(field), message)

    def cell(self, record: Record) -> "Cell | None":
        """Returns where it stands, if that is a column of interest."""
        row = tuple([show(self._field(record, "RowFields", name)) for name in self.row_fields])
        column: Values = ()
        for position, name in enumerate(self.column_fields):
            # A field is surely read only while the ones before it are those of the key column.
            if column == self.key_column[:position]:
                if position == len(self.key_column):
                    raise self.fault("KeyCol", f"KeyCol has no value for '{name}', which crashes llvm-tblgen")
            elif not record.has(name):
                return None
            column += (_text(self._field(record, "ColFields", name)),)
        return (self, row, column) if column == self.key_column or column in self.value_columns else None

    def _field(self, record: Record, listed_in: str, name: str) -> Value:
        if record.has(name):
            return record.get(name)
        message = f'No value "{name}" found in "{record.label}" instruction description'
        span = self.record.span_of(listed_in)
        close = get_close_matches(name, record.field_names(), 1, 0.8)
        if close:
            raise rejection(INVALID_MAPPING, record, span, message, notes=did_you_mean(close))
        message += f": '{self.record.label}' needs that field in each {self.filter_class}"
        raise rejection(INVALID_MAPPING, record, record.span, message, (Label(span, "asked for here"),))


Cell = tuple[InstrMapping, Values, Values]
"""A table, a row and a column."""


class MappingsCheck(Check):
    # A FilterClass is meant for instructions, but may be given to what stands near them by mistake.
    subjects: ClassVar[tuple[str, ...]] = ("InstrMapping", "Instruction", "InstructionEncoding", "InstAlias", "Pattern")
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_MAPPING, AMBIGUOUS_MAPPING)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._mappings: Remembered[InstrMapping] = Remembered(self.program, self._read)
        self._applying: ByShape[list[InstrMapping]] = ByShape(self.program, self._mappings_of)
        self._cells: Groups[Cell] = Groups(self.program)

    def check_record(self, record: Record) -> list[Diagnostic]:
        found = self._mappings.problems(record) if record.derives("InstrMapping") else []
        cells: list[Cell] = []
        for mapping in self._applying.get(record):
            try:
                cell = mapping.cell(record)
            except Fault as fault:
                found += unreported(fault)
            else:
                cells += [] if cell is None else [cell]
        self._cells.file(record, cells)
        return found

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        found: list[tuple[tuple[int, int], tuple[int, int], Diagnostic]] = []
        for cell in self._cells.crowded_keys():
            mapping, row, column = cell
            if column in mapping.value_columns and self._cells.size((mapping, row, mapping.key_column)):
                key = self._cells.members((mapping, row, mapping.key_column))[0]
                first, *others = self._cells.members(cell)
                found += [(each.order(), mapping.record.order(), _ambiguity(cell, key, first, each)) for each in others]
        yield [diagnostic for _, _, diagnostic in sorted(found, key=lambda entry: entry[:2])]

    def _read(self, record: Record) -> InstrMapping:
        mapping = InstrMapping(record)
        if self.program.find_class(mapping.filter_class) is None:
            if self.program.is_lost(mapping.filter_class):
                raise follow_on(record.span)
            message = f"The class '{mapping.filter_class}' is not defined: FilterClass names that of the instructions"
            raise mapping.fault("FilterClass", message)
        return mapping

    def _mappings_of(self, record: Record) -> list[InstrMapping]:
        applying: list[InstrMapping] = []
        for each in self.program.derived("InstrMapping"):
            try:
                mapping = self._mappings.get(each)
            except Fault:
                continue
            if record.derives(mapping.filter_class):
                applying.append(mapping)
        return applying


def _text(value: Value) -> str:
    return value if isinstance(value, str) else show(value)


def _ambiguity(cell: Cell, key: Record, first: Record, later: Record) -> Diagnostic:
    mapping, row, column = cell
    shared = zip([*mapping.row_fields, *mapping.column_fields], [*row, *column], strict=True)
    message = (
        f"Multiple matches found for `{key.label}', for the relation `{mapping.record.label}': "
        f"'{first.label}' and '{later.label}' both have {', '.join([f'{name} = {value}' for name, value in shared])}"
    )
    labels = (Label(first.span, "the first match"), Label(mapping.record.span, "the relation"))
    return rejection(AMBIGUOUS_MAPPING, later, later.span, message, labels).diagnostic
