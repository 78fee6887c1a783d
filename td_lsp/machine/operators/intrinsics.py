"""An intrinsic's signature and effects."""

from collections.abc import Callable
from typing import Final

from td_lsp.analysis.records.reading import (
    read_bit,
    read_int,
    read_optional_string,
    read_record,
    read_records,
    read_string,
)
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_INTRINSIC
from td_lsp.machine.operators.extensions import Extension
from td_lsp.machine.operators.intrinsic_properties import ANYWHERE, check_arguments, memory_effects
from td_lsp.machine.operators.properties import operator_properties
from td_lsp.machine.rejection import rejection
from td_lsp.machine.value_types import ValueType, ValueTypes
from td_lsp.releases.target import TargetTraits

_VARARG: Final = "llvm_vararg_ty"
_UNUSED_FIELDS: Final[dict[str, Callable[[Record, str], object]]] = {
    "DisableDefaultAttributes": read_bit,
    "TypeInfo": read_record,
    "TargetFeatures": read_string,
    "ClangBuiltinName": read_optional_string,
    "MSBuiltinName": read_optional_string,
}


class Intrinsic:
    """`immediates` holds the positions of the parameters that are ImmArg."""

    __slots__ = (
        "extensions",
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
        parameters = read_records(record, "ParamTypes")
        if traits.checks_intrinsic_signatures:
            _check_varargs(record, results, parameters)
        _check_unused_fields(record)
        types = _signature(record, results + parameters, table)
        self.results = types[: len(results)]
        self.parameters = types[len(results) :]
        self.is_overloaded = any(each.derives("LLVMAnyType") for each in results + parameters)
        self.extensions: list[Extension] = []
        self.properties = operator_properties(record, self.extensions)

        stated = read_records(record, "IntrProperties")
        names = [each.name for each in stated]
        reads, writes = memory_effects(record, stated, self.extensions)
        check_arguments(record, stated, self.parameters, self.is_overloaded and not traits.overloads_have_defaults)
        acts = "IntrHasSideEffects" in names
        self.is_commutative = "Commutative" in names
        self.immediates = {read_int(each, "ArgNo") - 1 for each in stated if each.derives("ImmArg")}
        self.may_load = reads != 0
        self.may_store = writes != 0
        self.has_side_effects = acts or (reads == ANYWHERE and writes == ANYWHERE)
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


def _check_unused_fields(record: Record) -> None:
    """Selection has no use for these, but llvm-tblgen reads them. `TypeInfo` is too costly to work out for that."""
    for name, reader in _UNUSED_FIELDS.items():
        field = record.shape.field(name)
        if field is not None and (field.is_constant or name == "DisableDefaultAttributes"):
            reader(record, name)


def matched_overload(stated: Record) -> int | None:
    """For a type that follows one of the signature's overloaded types, returns the number of that one."""
    if stated.derives("LLVMDependentType"):
        return read_int(stated, "OverloadIndex")
    return read_int(stated, "Number") if stated.derives("LLVMMatchType") else None


def _signature(record: Record, stated: list[Record], table: ValueTypes) -> list[ValueType]:
    """A type that matches another stands for that overloaded type, whatever it does to it."""
    types = [table.of(read_record(each, "VT")) for each in stated]
    overloads = [
        position
        for position, each in enumerate(stated)
        if types[position].is_overloaded or each.derives("LLVMPartiallyDependentType")
    ]
    for position, each in enumerate(stated):
        number = matched_overload(each)
        if number is None or (not overloads and each.derives("LLVMDependentType")):
            continue
        if not 0 <= number < len(overloads):
            complaint = f"which is out of range: its signature has {len(overloads)}"
        elif stated[overloads[number]].derives("LLVMDependentType"):
            complaint = "which is invalid: dependent types must reference an 'llvm_any' type"
        else:
            types[position] = types[overloads[number]]
            continue
        message = f"'{record.label}' matches overloaded type {number}, {complaint}"
        raise rejection(INVALID_INTRINSIC, record, record.span, message)
    return types


def _check_varargs(record: Record, results: list[Record], parameters: list[Record]) -> None:
    if any(each.name == _VARARG for each in results):
        raise rejection(INVALID_INTRINSIC, record, record.span, f"cannot use {_VARARG} as a return type")
    if any(each.name == _VARARG for each in parameters[:-1]):
        raise rejection(INVALID_INTRINSIC, record, record.span, f"{_VARARG} can only be the last parameter type")
