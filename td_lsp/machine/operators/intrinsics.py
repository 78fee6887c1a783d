"""An intrinsic's signature and effects."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_int, read_record, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_INTRINSIC
from td_lsp.machine.operators.properties import operator_properties
from td_lsp.machine.rejection import rejection
from td_lsp.machine.value_types import ValueType, ValueTypes
from td_lsp.releases.target import TargetTraits

# The kinds of memory that an intrinsic may touch.
_ARGUMENTS: Final = 1
_INACCESSIBLE: Final = 2
_ANYWHERE: Final = 31
_LOCATIONS: Final = {"InaccessibleMem": _INACCESSIBLE, "TargetMem0": 4, "TargetMem1": 8}
_CONFINEMENTS: Final = {
    "IntrNoMem": 0,
    "IntrArgMemOnly": _ARGUMENTS,
    "IntrInaccessibleMemOnly": _INACCESSIBLE,
    "IntrInaccessibleMemOrArgMemOnly": _ARGUMENTS | _INACCESSIBLE,
}


class Intrinsic:
    """`immediates` holds the positions of the parameters that are ImmArg."""

    __slots__ = (
        "has_side_effects",
        "immediates",
        "is_commutative",
        "is_overloaded",
        "may_load",
        "may_store",
        "name",
        "node_name",
        "parameters",
        "properties",
        "record",
        "results",
    )

    def __init__(self, record: Record, table: ValueTypes, traits: TargetTraits) -> None:
        self.record = record
        self.name = _checked_name(record)
        results = read_records(record, "RetTypes")
        if traits.intrinsic_results is not None and len(results) > traits.intrinsic_results:
            message = (
                f"intrinsics can only return upto {traits.intrinsic_results} values, "
                f"but '{record.label}' returns {len(results)}"
            )
            raise rejection(INVALID_INTRINSIC, record, record.span_of("RetTypes"), message)
        types = _signature(record, results + read_records(record, "ParamTypes"), table)
        self.results = types[: len(results)]
        self.parameters = types[len(results) :]
        self.is_overloaded = any(value_type.is_overloaded for value_type in types)
        self.properties = operator_properties(record)

        stated = read_records(record, "IntrProperties")
        names = [each.name for each in stated]
        reads, writes = _memory_effects(record, stated)
        _check_argument_notes(record, stated)
        acts = "IntrHasSideEffects" in names
        self.is_commutative = "Commutative" in names
        self.immediates = {read_int(each, "ArgNo") - 1 for each in stated if each.derives("ImmArg")}
        self.may_load = reads != 0
        self.may_store = writes != 0
        self.has_side_effects = acts or (reads == _ANYWHERE and writes == _ANYWHERE)
        if not results:
            self.node_name = "intrinsic_void"
        else:
            self.node_name = "intrinsic_w_chain" if acts or reads or writes else "intrinsic_wo_chain"


def name_in_ir(record: Record) -> str:
    return read_string(record, "LLVMName") or "llvm." + record.name[len("int_") :].replace("_", ".")


def _checked_name(record: Record) -> str:
    name = name_in_ir(record)
    prefix = read_string(record, "TargetPrefix")
    if not record.name.startswith("int_"):
        message = f"Intrinsic '{record.label}' does not start with 'int_'"
    elif not name.startswith("llvm."):
        message = f"Intrinsic '{record.label}' has the name '{name}', which does not start with 'llvm.'"
    elif prefix and not name.startswith(f"llvm.{prefix}."):
        message = f"Intrinsic '{record.label}' has the name '{name}', which does not start with 'llvm.{prefix}.'"
    else:
        return name
    raise rejection(INVALID_INTRINSIC, record, record.span, message)


def _signature(record: Record, stated: list[Record], table: ValueTypes) -> list[ValueType]:
    """A type that matches another stands for that overloaded type, whatever it does to it."""
    types = [table.of(read_record(each, "VT")) for each in stated]
    overloaded = [value_type for value_type in types if value_type.is_overloaded]
    for position, each in enumerate(stated):
        if each.derives("LLVMMatchType"):
            number = read_int(each, "Number")
            if not 0 <= number < len(overloaded):
                message = (
                    f"'{record.label}' matches overloaded type {number}, which is out of range: "
                    f"its signature has {len(overloaded)}"
                )
                raise rejection(INVALID_INTRINSIC, record, record.span, message)
            types[position] = overloaded[number]
    return types


def _memory_effects(record: Record, stated: list[Record]) -> tuple[int, int]:
    """Returns where the intrinsic may read and where it may write. Each property narrows those."""
    reads = writes = _ANYWHERE
    for each in stated:
        if each.name in _CONFINEMENTS:
            reads &= _CONFINEMENTS[each.name]
            writes &= _CONFINEMENTS[each.name]
        elif each.name == "IntrReadMem":
            if not reads:
                raise _bad_properties(record, "IntrReadMem cannot be used after IntrNoMem or IntrWriteMem")
            writes = 0
        elif each.name == "IntrWriteMem":
            if not writes:
                raise _bad_properties(record, "IntrWriteMem cannot be used after IntrNoMem or IntrReadMem")
            reads = 0
        elif each.derives("IntrRead"):
            reads &= _locations(record, each)
        elif each.derives("IntrWrite"):
            writes &= _locations(record, each)
        elif not each.has("ArgNo") and _is_foreign(record, each):
            raise _bad_properties(record, f"Unknown property '{each.label}': LLVM only knows those of Intrinsics.td")
    return reads, writes


def _is_foreign(record: Record, stated: Record) -> bool:
    """A fork that adds a property declares it beside class Intrinsic, and teaches it to its own llvm-tblgen."""
    field = record.shape.field("IntrProperties")
    if field is None or stated.instance is not None:
        return False
    return field.declaration.span.anchor.source.path != stated.span.anchor.source.path


def _locations(record: Record, access: Record) -> int:
    mask = 0
    for location in read_records(access, "MemLoc"):
        if location.name not in _LOCATIONS:
            raise _bad_properties(record, f"unknown IRMemLocation: {location.label}")
        mask |= _LOCATIONS[location.name]
    return mask


def _check_argument_notes(record: Record, stated: list[Record]) -> None:
    described: set[int] = set()
    for each in stated:
        if each.derives("ArgInfo"):
            number = read_int(each, "ArgNo")
            if number < 1:
                raise _bad_properties(record, "ArgInfo requires ArgNo >= 1: it describes a parameter, not the result")
            if number in described:
                raise _bad_properties(record, f"ArgInfo for argument {number - 1} is already defined")
            described.add(number)
            for note in read_records(each, "Properties"):
                if not (note.derives("ArgName") or note.derives("ImmArgPrinter")):
                    raise _bad_properties(record, f"Unknown ArgProperty type: {note.label}")


def _bad_properties(record: Record, message: str) -> Fault:
    return rejection(INVALID_INTRINSIC, record, record.span_of("IntrProperties"), message)
