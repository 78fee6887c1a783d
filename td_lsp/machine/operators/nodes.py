"""The operators of source patterns: SDNodes with their type constraints, ComplexPatterns and SDNodeXForms."""

from collections.abc import Callable
from enum import Enum
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit, read_bits, read_int, read_record, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_NODE, UNKNOWN_VALUE_TYPE
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.operators.extensions import Extension, extension_of
from td_lsp.machine.operators.properties import (
    WANTS_PARENT,
    WANTS_ROOT,
    complex_pattern_properties,
    operator_properties,
)
from td_lsp.machine.rejection import rejection
from td_lsp.machine.value_types import TypeByMode, ValueType, ValueTypes, is_simple


class ConstraintKind(Enum):
    """Each value is the class that states the constraint."""

    VT = "SDTCisVT"
    PTR = "SDTCisPtrTy"
    INT = "SDTCisInt"
    FP = "SDTCisFP"
    VEC = "SDTCisVec"
    SAME_AS = "SDTCisSameAs"
    VT_SMALLER = "SDTCisVTSmallerThanOp"
    OP_SMALLER = "SDTCisOpSmallerThanOp"
    ELT_OF_VEC = "SDTCisEltOfVec"
    SUB_VEC = "SDTCisSubVecOfVec"
    VEC_ELT_VT = "SDTCVecEltisVT"
    SAME_NUM_ELTS = "SDTCisSameNumEltsAs"
    SAME_SIZE = "SDTCisSameSizeAs"


_OTHER_OPERAND: Final = {
    ConstraintKind.SAME_AS: "OtherOperandNum",
    ConstraintKind.VT_SMALLER: "OtherOperandNum",
    ConstraintKind.OP_SMALLER: "BigOperandNum",
    ConstraintKind.ELT_OF_VEC: "OtherOpNum",
    ConstraintKind.SUB_VEC: "OtherOpNum",
    ConstraintKind.SAME_NUM_ELTS: "OtherOperandNum",
    ConstraintKind.SAME_SIZE: "OtherOperandNum",
}


class TypeConstraint:
    """Operand numbers count the results first. `other` is -1 and `types` is empty where the kind has none."""

    __slots__ = ("kind", "operand", "other", "record", "types")

    def __init__(self, record: Record, kind: ConstraintKind, types: TypeByMode) -> None:
        self.record = record
        self.kind = kind
        self.operand = read_int(record, "OperandNum")
        self.other = read_int(record, _OTHER_OPERAND[kind]) if kind in _OTHER_OPERAND else -1
        self.types = types


class SDNode:
    """`num_operands` is negative where any number will do."""

    __slots__ = (
        "_pointer",
        "constraints",
        "extensions",
        "has_unknown_constraint",
        "made_up",
        "num_operands",
        "num_results",
        "opcode",
        "properties",
        "record",
        "sd_class",
        "unknown_type",
    )

    def __init__(self, record: Record, table: ValueTypes, types_of: Callable[[Record], TypeByMode]) -> None:
        profile = read_record(record, "TypeProfile")
        self.record = record
        self.opcode = read_string(record, "Opcode")
        self.sd_class = read_string(record, "SDClass")
        self.num_results = read_int(profile, "NumResults")
        self.num_operands = read_int(profile, "NumOperands")
        self.extensions: list[Extension] = []
        self.constraints: list[TypeConstraint] = []
        self.unknown_type: Diagnostic | None = None
        """The error of a type that LLVM lacks. It counts only where a back end writes the type's name."""
        self.made_up: list[TypeConstraint] = []
        """The constraints with such a type, which `constraints` leaves out."""
        for stated in read_records(profile, "Constraints"):
            is_known = any(stated.derives(kind.value) for kind in ConstraintKind)
            extension = None if is_known else extension_of(stated, "SDTypeConstraint", "type constraint")
            if extension is not None:
                self.extensions.append(extension)
                continue
            try:
                self.constraints.append(_constraint(record, profile, stated, table, types_of))
            except Fault as fault:
                if fault.diagnostic.rule is not UNKNOWN_VALUE_TYPE or not stated.derives(ConstraintKind.VT.value):
                    raise
                self.unknown_type = fault.diagnostic
                if read_record(stated, "VT") in table.made_up:
                    self.made_up.append(TypeConstraint(stated, ConstraintKind.VT, {}))
        self.has_unknown_constraint = bool(self.extensions)
        self.properties = operator_properties(record, self.extensions)
        self._pointer = table.pointer
        if record.has("TSFlags") and read_bits(record, "TSFlags").entries is not None:
            raise rejection(INVALID_NODE, record, record.span_of("TSFlags"), "Invalid TSFlags: each bit must be 0 or 1")

    def known_type(self) -> ValueType | None:
        """Returns the first type that a constraint fixes for a result. llvm-tblgen takes it for that of all results."""
        for constraint in self.constraints:
            if 0 <= constraint.operand < self.num_results:
                if constraint.kind is ConstraintKind.PTR:
                    return self._pointer
                if constraint.kind is ConstraintKind.VT and is_simple(constraint.types):
                    return constraint.types[DEFAULT_MODE]
        return None


def _constraint(
    node: Record, profile: Record, stated: Record, table: ValueTypes, types_of: Callable[[Record], TypeByMode]
) -> TypeConstraint:
    complaint = f"Unrecognized SDTypeConstraint '{stated.label}'"
    for kind in ConstraintKind:
        if stated.derives(kind.value):
            names_type = kind is ConstraintKind.VT or kind is ConstraintKind.VEC_ELT_VT
            types = types_of(read_record(stated, "VT")) if names_type else {}
            complaint = _type_complaint(kind, types, table)
            if not complaint:
                return TypeConstraint(stated, kind, types)
            break
    labels = (Label(node.span, f"the type profile of '{node.label}'"),)
    raise rejection(INVALID_NODE, node, profile.span_of("Constraints"), complaint, labels)


def _type_complaint(kind: ConstraintKind, types: TypeByMode, table: ValueTypes) -> str:
    for value_type in types.values():
        if kind is ConstraintKind.VT:
            if value_type is table.void:
                return "Cannot use 'Void' as type to SDTCisVT: a node without a result has 0 results in its profile"
        elif value_type.is_vector:
            return f"Cannot use vector type as SDTCVecEltisVT: it takes the element's type, not {value_type.name}"
        elif not (value_type.is_integer or value_type.is_fp):
            return f"Must use integer or floating point type as SDTCVecEltisVT, not {value_type.name}"
    return ""


class ComplexPattern:
    __slots__ = ("complexity", "extensions", "function", "num_operands", "properties", "record", "roots", "type_record")

    def __init__(self, record: Record, wants_are_properties: bool) -> None:
        """In older headers it asks for its root or parent with an SDNodeProperty, not with a field."""
        self.record = record
        self.type_record = read_record(record, "Ty")
        self.num_operands = read_int(record, "NumOperands")
        self.function = read_string(record, "SelectFunc")
        self.roots = read_records(record, "RootNodes")
        stated = read_int(record, "Complexity")
        self.complexity = 3 * self.num_operands if stated == -1 else stated
        self.extensions: list[Extension] = []
        self.properties = complex_pattern_properties(record, wants_are_properties, self.extensions)
        if not wants_are_properties:
            self.properties |= WANTS_ROOT if read_bit(record, "WantsRoot") else 0
            self.properties |= WANTS_PARENT if read_bit(record, "WantsParent") else 0


class Transform:
    """An SDNodeXForm: C++ code that turns a matched `node` into an operand."""

    __slots__ = ("code", "node", "record")

    def __init__(self, record: Record) -> None:
        self.record = record
        self.node = read_record(record, "Opcode")
        self.code = read_string(record, "XFormFunction")
