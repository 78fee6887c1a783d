"""What the rows of a table or an enum must hold."""

from collections.abc import Callable

from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.types import BIT, INT, STRING, UNTYPED, BitsType, RecordType, Type, bits_type
from td_lsp.backends.searchable_tables.rules import INVALID_TABLE_ENTRY, UNKNOWN_TABLE_NAME
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.machine.quoted_names import QuotedName
from td_lsp.machine.tables.definitions import TYPE_OF
from td_lsp.machine.tables.rows import ABSENT, BROKEN, PARTLY_SET, Rows


class Cells:
    """One field of all rows. Its faults are added to `found`."""

    def __init__(self, owner: str, rows: Rows, position: int, field: QuotedName, found: list[Diagnostic]) -> None:
        self._owner = owner
        self._rows = rows
        self._field = field
        self._found = found
        self.by_type: dict[Type, list[list[Record]]] = {}
        for cells, members in rows.kinds.items():
            if cells[position] is not BROKEN:
                self.by_type.setdefault(cells[position], []).append(members)
        if list(self.by_type) == [ABSENT]:
            message = f"{owner} reads the field '{field.text}', but its records do not have a field of that name"
            found.append(field.unknown(UNKNOWN_TABLE_NAME, message, rows.field_names()))
            self.by_type = {}
        self.require(lambda held: held is not ABSENT, "is missing field '{field}'")

    def require(self, is_fit: Callable[[Type], bool], complaint: str, **words: str) -> None:
        """Blames the rows whose type is unfit, and forgets them."""
        field = self._field.text
        asker = Label(self._field.span, "the field is asked for here")
        for held in [held for held in self.by_type if not is_fit(held)]:
            said = complaint.format(field=field, held="unset" if held is UNTYPED else held, **words)
            for members in self.by_type.pop(held):
                for row in members:
                    message = f"Record '{row.label}' for {self._owner[0].lower()}{self._owner[1:]} {said}"
                    self._found.append(self._rows.blame(INVALID_TABLE_ENTRY, row, field, message, asker))

    def check_as_filter(self) -> None:
        self.require(lambda held: held is BIT, "has the FilterClassField '{field}', which should be a bit value")

    def check_as_enum_names(self) -> None:
        self.require(lambda held: held is STRING, "does not have a string value in '{field}': it is {held}")

    def check_as_enum_values(self, needs_known_bits: bool) -> None:
        if needs_known_bits:
            self.require(_is_number, "does not have a number in '{field}': it is {held}")

    def check_as_column(self, enum_class: str | None) -> Type | None:
        """Returns the type of the column, if it has a usable one."""
        self.require(lambda held: held is not UNTYPED, "is missing field '{field}': it is unset")
        self.require(lambda held: held is not PARTLY_SET, "is missing field '{field}': not all its bits are set")
        if not self.by_type:
            return None
        if enum_class is not None:
            if not self._holds_operators_as(enum_class):
                complaint = "has incompatible type {held} in '{field}': an entry for that field must be a {wanted}"
                self.require(lambda held: self._holds(held, enum_class), complaint, wanted=enum_class)
            return next(iter(self.by_type), None)
        usable = [held for held in self.by_type if self._family(held)]
        if not usable:
            self._refuse_type(next(iter(self.by_type)))
            return None
        family = self._family(usable[0])
        complaint = "has incompatible type in '{field}': {held} vs. {wanted}"
        self.require(lambda held: self._family(held) == family, complaint, wanted=family)
        return usable[0]

    def values(self, class_name: str) -> list[Record]:
        """Returns the records of that class that the column holds."""
        groups = [rows for held, lists in self.by_type.items() if self._holds(held, class_name) for rows in lists]
        return [read_record(row, self._field.text) for rows in groups for row in rows]

    def _holds(self, held: Type, class_name: str) -> bool:
        return isinstance(held, RecordType) and self._example(held).derives(class_name)

    def _example(self, held: RecordType) -> Record:
        return read_record(self.by_type[held][0][0], self._field.text)

    def _holds_operators_as(self, enum_class: str) -> bool:
        """Instructions and intrinsics have numbers of their own, so they need not be in an enum of their kind."""
        source = self._rows.program.find_class(enum_class)
        kinds = [kind for kind in ("Intrinsic", "Instruction") if source is not None and kind in source.lineage()]
        return any(all(self._holds(held, kind) for held in self.by_type) for kind in kinds)

    def _family(self, held: Type) -> str:
        """Names the types that can share a column. It is empty for those that can't be in one."""
        if isinstance(held, RecordType):
            return next((kind for kind in ("Intrinsic", "Instruction") if self._holds(held, kind)), "")
        if held is BIT or held is bits_type(1):
            return "bit"
        return held.text if held is STRING or isinstance(held, BitsType) else ""

    def _refuse_type(self, held: Type) -> None:
        field, row = self._field, self.by_type[held][0][0]
        message = (
            f"{self._owner} has an invalid field type for field '{field.text}', {held}; "
            "expected: bit, bits, string, or code"
        )
        notes: tuple[str, ...] = ()
        if isinstance(held, RecordType):
            notes = (f"To store defs, name a GenericEnum of their class in `string {TYPE_OF}{field.text}`.",)
        elif held is INT:
            notes = ("Give the field a width, such as bits<32>.",)
        labels = (Label(row.shape.fields()[field.text].declaration.span, "the field is declared here"),)
        self._found.append(Diagnostic(INVALID_TABLE_ENTRY, field.span, message, labels, notes=notes))


def _is_number(held: Type) -> bool:
    return held is BIT or held is INT or held is UNTYPED or isinstance(held, BitsType)
