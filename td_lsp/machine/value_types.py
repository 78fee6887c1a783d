"""Machine value types, as the user's ValueTypes.td declares them."""

import re
from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_bit, read_int, read_optional_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import UNKNOWN_VALUE_TYPE
from td_lsp.machine.headers import declares
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.rejection import found_in, rejection

_SHAPE: Final = re.compile(r"(?:(?:nx)?v(?P<count>\d{1,9}))?(?P<element>(?P<kind>i|f|bf|ppcf)\d+)")
_RENAMED: Final = {"OtherVT": "Other", "FlagVT": "Glue", "untyped": "Untyped", "MetadataVT": "Metadata"}
_SPECIAL: Final = ("token", "Metadata", "iPTR")


class ValueType:
    """One MVT. There is one object for each, so they compare by identity."""

    __slots__ = (
        "count",
        "element",
        "is_capability",
        "is_fp",
        "is_integer",
        "is_normal",
        "is_overloaded",
        "is_scalable",
        "is_vector",
        "name",
        "number",
        "record",
        "size",
    )

    def __init__(self, record: Record, number: int) -> None:
        self.record = record
        self.number = number
        self.name = name = _llvm_name(record)
        self.size = read_int(record, "Size")
        self.element: ValueType | None = None
        # Old headers say less, and leave the rest to the name.
        shape = _SHAPE.fullmatch(name)
        kind = "" if shape is None else shape["kind"]
        count = "" if shape is None else shape["count"] or ""
        self.count = read_int(record, "nElem") if record.has("nElem") else int(count or "1")
        self.is_integer = _flag(record, "isInteger", kind == "i")
        self.is_fp = _flag(record, "isFP", kind.endswith("f"))
        self.is_vector = _flag(record, "isVector", count != "")
        self.is_scalable = _flag(record, "isScalable", count != "" and name.startswith("nx"))
        self.is_overloaded = _flag(record, "isOverloaded", name.endswith("Any"))
        self.is_normal = _flag(record, "isNormalValueType", not self.is_overloaded and name not in _SPECIAL)
        self.is_capability = _flag(record, "isCheriCapability", False)

    @property
    def has_llt(self) -> bool:
        """Whether GlobalISel has a low-level type for it."""
        return self.is_integer or self.is_fp or self.is_vector

    def __repr__(self) -> str:
        return self.name


def _llvm_name(record: Record) -> str:
    return read_string(record, "LLVMName") if record.has("LLVMName") else _RENAMED.get(record.name, record.name)


def _flag(record: Record, field: str, otherwise: bool) -> bool:
    """Some releases declare it as an int."""
    if not record.has(field):
        return otherwise
    value = record.get(field)
    return value != 0 if isinstance(value, int) else read_bit(record, field)


TypeByMode = dict[int, ValueType]
"""One type for each HwMode that is named, in the order of the modes."""
TypeChoices = dict[int, list[ValueType]]
"""The possible types for each HwMode that is named."""


class ValueTypes:
    """The table of all value types."""

    def __init__(self, program: Program) -> None:
        self._numbered = declares(program, "ValueType", "Value")
        """Otherwise a type's enum value is its place in ValueTypes.td."""
        self._program = program
        self._by_name: dict[str, ValueType] = {}
        self._by_number: dict[int, ValueType] = {}
        records = [record for record in program.derived("ValueType") if declares_value_type(record)]
        # LLVM is compiled against the one file that declares them. A def elsewhere can only be an alias.
        home = records[0].span.anchor.source.path if records else ""
        self._faults: dict[Record, Fault] = {}
        for place, record in enumerate([each for each in records if each.span.anchor.source.path == home], 1):
            try:
                number = read_int(record, "Value") if self._numbered else place
                self._by_number.setdefault(number, ValueType(record, number))
            except Fault as fault:
                self._faults[record] = fault  # It costs only those that use it.
        self.all = [self._by_number[number] for number in sorted(self._by_number)]
        for value_type in self.all:
            self._by_name.setdefault(value_type.name, value_type)
        for value_type in self.all:
            try:
                value_type.element = self._element_of(value_type) if value_type.is_vector else None
            except Fault as fault:
                self._faults[value_type.record] = fault
        self.made_up: dict[Record, ValueType] = {}
        """The defs elsewhere that are no alias. They are numbered after LLVM's own."""
        for record in records:
            with suppress(Fault):  # `of` raises it again.
                if record.span.anchor.source.path != home and self._find(record) is None:
                    self.made_up[record] = ValueType(record, max(self._by_number, default=0) + 1 + len(self.made_up))
        self.other = self.named("Other")
        self.pointer = self.named("iPTR")
        self.void = self.named("isVoid")
        self.untyped = self.named("Untyped")
        self.named("Glue")  # Only the generated C++ needs it.

    def _element_of(self, vector: ValueType) -> ValueType | None:
        if vector.record.has("ElementType"):
            element = read_optional_record(vector.record, "ElementType")
            return None if element is None else self.of(element)
        shape = _SHAPE.fullmatch(vector.name)
        return None if shape is None else self._by_name.get(shape["element"])

    def named(self, name: str) -> ValueType:
        """Returns a type that instruction selection itself needs."""
        found = self._by_name.get(name)
        if found is None:
            target = [*self._program.derived("Target"), *self._program.records()][0]
            message = f"Instruction selection needs the value type {name}, which ValueTypes.td does not declare"
            raise rejection(UNKNOWN_VALUE_TYPE, target, target.span, message)
        return found

    def of(self, record: Record) -> ValueType:
        """Returns the type that a record which does not depend on the HwMode stands for."""
        fault = self._faults.get(record)
        if fault is not None:
            raise Fault(found_in(record, fault.diagnostic), fault.reported)
        found = self._find(record)
        if found is None:
            message = f"'{record.label}' is not one of the value types that ValueTypes.td declares"
            raise rejection(UNKNOWN_VALUE_TYPE, record, record.span, message)
        return found

    def _find(self, record: Record) -> ValueType | None:
        if self._numbered:
            return self._by_number.get(read_int(record, "Value"))
        return self._by_name.get(read_string(record, "LLVMName"))


def declares_value_type(record: Record) -> bool:
    """Tells a type of its own from a selection among types and from a pointer to one."""
    return not (record.is_anonymous or record.derives("HwModeSelect") or record.derives("PtrValueType"))


def is_simple(types: TypeByMode) -> bool:
    return len(types) == 1 and DEFAULT_MODE in types


def distinct(types: list[TypeByMode]) -> list[TypeByMode]:
    """Drops repeats, and sorts as llvm-tblgen does, since `merge` depends on the order."""
    keyed = {tuple([(mode, value_type.number) for mode, value_type in each.items()]): each for each in types}
    return [keyed[key] for key in sorted(keyed)]


def merge(types: list[TypeByMode]) -> TypeChoices:
    """Unites types. A default type also joins the modes that were named before it, but not those named later."""
    choices: TypeChoices = {}
    for each in types:
        for mode in each:
            choices.setdefault(mode, [])
        default = each.get(DEFAULT_MODE)
        for mode, chosen in choices.items():
            value_type = each.get(mode, default)
            if value_type is not None and value_type not in chosen:
                chosen.append(value_type)
    return {mode: choices[mode] for mode in sorted(choices)}
