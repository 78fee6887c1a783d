"""What records mean, as text that outlasts them. It holds no anonymous number and no place."""

import re
from collections.abc import Callable
from hashlib import blake2b
from typing import Final

from td_lsp.analysis.records.record import ANONYMOUS_NAME, Failure, Record
from td_lsp.analysis.records.shapes import Field, Shape
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.frames import Const
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.types import ListType, RecordType, Type
from td_lsp.analysis.values.value import BitReference, Bits, Dag, ListValue, Unresolved, Value
from td_lsp.base.text import encode
from td_lsp.changes.respelling import Respelling
from td_lsp.changes.tables import FILTER_CLASS

HELD: Final = re.compile("\0([0-9a-f]{16})\0")
"""Stands in a value's text for an anonymous record, by a digest of its meaning."""
_DEEPEST: Final = 50
_COLUMNS: Final = "(order of fields)"
"""Back ends find fields by name, except that those of a SearchableTable's class become its columns, in order."""


class ShapeMeaning:
    """What the records of one `def` statement share."""

    def __init__(self, constants: dict[str, str], types: dict[str, str], classes: list[str]) -> None:
        self.constants = constants
        self.types = types
        self.classes = classes
        """Only those that a back end can tell."""


class Meaning:
    __slots__ = ("_digest", "encodings", "label", "name", "record", "shared", "varying")

    def __init__(self, record: Record, name: str | None, shared: ShapeMeaning) -> None:
        self.record = record
        """It may be gone from the program, and serves only to tell places."""
        self.name = name
        self.label = record.label
        self.shared = shared
        self.varying: dict[str, str] = {}
        self.encodings: dict[str, Bits] = {}
        self._digest = ""

    def value(self, field_name: str) -> str | None:
        found = self.varying.get(field_name)
        return self.shared.constants.get(field_name) if found is None else found

    def encoding(self, field_name: str) -> Bits | None:
        field = self.record.shape.field(field_name)
        value = field.expr.value if field is not None and isinstance(field.expr, Const) and field.is_constant else None
        return value if isinstance(value, Bits) and _is_encoding(field_name, value) else self.encodings.get(field_name)

    def digest(self) -> str:
        if not self._digest:
            types = self.shared.types
            fields = [f"{types[name]} {name}={self.value(name)}" for name in sorted(types)]
            self._digest = blake2b(encode("\n".join(self.shared.classes + fields)), digest_size=8).hexdigest()
        return self._digest


class _TooDeep(Exception):
    def __init__(self, record: Record) -> None:
        super().__init__()
        self.record = record


class Meanings:
    """Reads the records of one version. `is_telling` says whether deriving from a class means anything by itself."""

    def __init__(self, is_telling: Callable[[Class], bool], respelling: Respelling) -> None:
        self.held: dict[str, Meaning] = {}
        """The anonymous records that fields hold, by digest."""
        self._is_telling = is_telling
        self._respelling = respelling
        self._shapes: dict[Shape, ShapeMeaning] = {}
        self._constants: dict[Field, str] = {}
        self._marks: dict[Record, str] = {}
        self._open: list[Record] = []

    def of(self, record: Record) -> Meaning:
        # Anonymous records may hold each other in a chain of any length, so its far end is read first.
        pending: list[Record] = []
        while True:
            self._open = []
            try:
                if not pending:
                    return self._read(record)
                self._mark(pending[-1])
                pending.pop()
            except _TooDeep as deep:
                if deep.record in pending:
                    self._marks[deep.record] = "itself"
                pending.append(deep.record)

    def _read(self, record: Record) -> Meaning:
        self._open.append(record)
        was_unread = record.values is None and record.instance is None
        name = None if is_nameless(record) else self._respelling.name("def", record.name)
        meaning = Meaning(record, name, self._shared(record.shape))
        for field in record.shape.varying():
            value = record.outcome(field)
            field_name = self._field_name(record.shape, field)
            meaning.varying[field_name] = self._field_text(record.shape, value)
            if isinstance(value, Bits) and _is_encoding(field_name, value):
                meaning.encodings[field_name] = value
        if was_unread:
            record.forget()
        self._open.pop()
        return meaning

    def _shared(self, shape: Shape) -> ShapeMeaning:
        shared = self._shapes.get(shape)
        if shared is None:
            telling = [name for name, source in shape.ancestors.items() if self._is_telling(source)]
            shared = ShapeMeaning({}, {}, sorted([self._respelling.name("class", name) for name in telling]))
            for field in shape.fields().values():
                name = self._field_name(shape, field)
                shared.types[name] = _type_text(field.type)
                if field.is_constant:
                    shared.constants[name] = self._constant(shape, field)
            for source in shape.ancestors.values():
                if "SearchableTable" in source.shape.parents:
                    columns = [self._field_name(shape, field) for field in source.shape.fields().values()]
                    shared.types[_COLUMNS], shared.constants[_COLUMNS] = "", ", ".join(columns)
            self._shapes[shape] = shared
        return shared

    def _constant(self, shape: Shape, field: Field) -> str:
        text = self._constants.get(field)
        if text is None:
            text = self._constants[field] = self._field_text(shape, self._open[-1].outcome(field))
        return text

    def _field_name(self, shape: Shape, field: Field) -> str:
        name = self._respelling.name("field", field.name)
        return name if name == field.name or shape.field(name) is None else field.name

    def _field_text(self, shape: Shape, value: Value) -> str:
        if isinstance(value, str) and value == self._respelling.new and shape.field(FILTER_CLASS) is not None:
            return self._text(self._respelling.name("class", value))
        return "(an error)" if isinstance(value, Failure) else self._text(value)

    def _text(self, value: Value) -> str:
        if isinstance(value, Record):
            return self._mark(value) if is_nameless(value) else self._respelling.name("def", value.name)
        if isinstance(value, str):
            text = self._respelling.words("operand", show(value)).replace("\0", "\\0")
            return ANONYMOUS_NAME.sub("(anonymous)", text) if "anonymous_" in text else text
        if isinstance(value, ListValue):
            return f"[{self._joined(value.items)}]"
        if isinstance(value, Dag):
            return self._dag(value)
        if isinstance(value, Bits):
            return self._bits(value)
        if isinstance(value, Unresolved):
            prefix, suffix = self._unresolved_part(value.prefix), self._unresolved_part(value.suffix)
            return prefix + self._joined(value.operands) + suffix
        return show(value)

    def _unresolved_part(self, text: str) -> str:
        return self._respelling.words("class", self._respelling.words("field", text))

    def _joined(self, values: list[Value]) -> str:
        return ", ".join([self._text(value) for value in values])

    def _dag(self, dag: Dag) -> str:
        head = self._named(dag.operator, dag.operator_name)
        operands = [self._named(operand, dag.names[index]) for index, operand in enumerate(dag.operands)]
        return f"({head} {', '.join(operands)})" if operands else f"({head})"

    def _named(self, value: Value, name: str | None) -> str:
        text = self._text(value)
        return text if name is None else f"{text}:${self._respelling.name('operand', name)}"

    def _bits(self, bits: Bits) -> str:
        """Writes runs, as in `{ 0b0001, rd{4-0} }`."""
        if bits.entries is None:
            return "0b" + bin(bits.number)[2:].zfill(bits.width)
        runs: list[str] = []
        for run in _runs_of(bits):
            first, last = run[0], run[-1]
            if isinstance(first, bool):
                runs.append("0b" + "".join(["1" if bit is True else "0" for bit in run]))
            elif isinstance(first, BitReference) and isinstance(last, BitReference):
                span = f"{first.index}-{last.index}" if len(run) > 1 else str(first.index)
                runs.append(f"{self._respelling.name('field', first.name)}{{{span}}}")
            else:
                runs.append(self._joined(run))
        return f"{{ {', '.join(runs)} }}"

    def _mark(self, record: Record) -> str:
        mark = self._marks.get(record)
        if mark is not None:
            return mark
        if record in self._open:
            return "itself"
        if len(self._open) > _DEEPEST:
            raise _TooDeep(record)
        meaning = self._read(record)
        if record.instance is not None:
            self._open.append(record)
            meaning.label = f"{record.instance.source.name}<{self._joined(record.instance.arguments)}>"
            self._open.pop()
        digest = meaning.digest()
        self.held.setdefault(digest, meaning)
        mark = self._marks[record] = f"\0{digest}\0"
        return mark


def _runs_of(bits: Bits) -> list[list[Value]]:
    """Splits bits, from the highest down, into constants and stretches of one field."""
    runs: list[list[Value]] = []
    for index in range(bits.width - 1, -1, -1):
        bit = bits.bit(index)
        if runs and _continues(runs[-1][-1], bit):
            runs[-1].append(bit)
        else:
            runs.append([bit])
    return runs


def _continues(higher: Value, bit: Value) -> bool:
    if isinstance(higher, BitReference) and isinstance(bit, BitReference):
        return higher.name == bit.name and higher.index == bit.index + 1
    return (isinstance(higher, bool) and isinstance(bit, bool)) or (higher is bit and not isinstance(bit, Unresolved))


def _is_encoding(field_name: str, bits: Bits) -> bool:
    return field_name == "Inst" or not bits.concrete


def is_nameless(record: Record) -> bool:
    return record.is_anonymous or ("anonymous_" in record.name and ANONYMOUS_NAME.search(record.name) is not None)


def _type_text(field_type: Type) -> str:
    """A back end sees the def that a field holds, and not the class that was asked for."""
    if isinstance(field_type, ListType):
        return f"list<{_type_text(field_type.element)}>"
    return "def" if isinstance(field_type, RecordType) else field_type.text
