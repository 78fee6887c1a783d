"""Reads what stands between an operator and its closing bracket."""

from typing import Final

from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.reading import read_int, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import UNSET, Dag, Value
from td_lsp.base.spans import Span
from td_lsp.machine.combines.patterns import Name, Operand, OperandType, type_of
from td_lsp.machine.combines.rules import INVALID_COMBINE_PATTERN
from td_lsp.machine.instructions.operands import has_operator

_FLAG: Final = "MIFlagEnum"


def name_at(dag: Dag, position: int) -> Name:
    """Its text is empty if the entry has none."""
    return Name(dag.names[position] or "", dag.origin.names[position] or dag.origin.operands[position])


def read_operand(dag: Dag, position: int) -> Operand:
    value, name, span = dag.operands[position], name_at(dag, position), dag.origin.operands[position]
    if _is_int(value):
        return Operand(name, span, True, None)
    if isinstance(value, Dag) and isinstance(value.operator, Record) and len(value.operands) == 1:
        stated = _read_type(value.operator, value.origin.operator)
        if _is_int(value.operands[0]):
            return Operand(name, span, True, stated)
    if isinstance(value, Record) or value is UNSET:
        stated_type = _read_type(value, span) if isinstance(value, Record) else None
        if not name.text:
            raise _malformed(span, f"expected an operand name after '{brief(value)}': write it as {brief(value)}:$name")
        return Operand(name, span, False, stated_type)
    message = f"cannot parse operand '{brief(value)}': expected $name, type:$name, a number or (type number)"
    if isinstance(value, Dag) and isinstance(value.operator, Record) and value.operator.derives("Instruction"):
        message = "cannot parse operand: instructions don't nest here, so list this one by itself and use its result"
    raise _malformed(span, message)


def read_flags(flags: Dag) -> list[Name]:
    """Takes `(MIFlags ...)`. Returns the instructions whose flags it copies."""
    copied: list[Name] = []
    for position, value in enumerate(flags.operands):
        span = flags.origin.operands[position]
        if isinstance(value, Record):
            _check_flag(value, span)
        elif isinstance(value, Dag) and has_operator(value, "not"):
            for index, cleared in enumerate(value.operands):
                _check_flag(cleared, value.origin.operands[index])
        elif value is UNSET:
            if not flags.names[position]:
                raise _malformed(span, "expected a flag, or the $name of a matched instruction: llvm-tblgen crashes")
            copied.append(name_at(flags, position))
    return copied


def _check_flag(value: Value, span: Span) -> None:
    if not isinstance(value, Record) or not value.derives(_FLAG):
        raise _malformed(span, f"'{brief(value)}' is not a subclass of '{_FLAG}'")
    read_string(value, "EnumName")


def _read_type(record: Record, span: Span) -> OperandType:
    if record.derives("ValueType"):
        return OperandType(record.label, value_type=record)
    try:
        if record.derives("GITypeOf"):
            return _followed(read_string(record, "OpName"), span)
        if record.derives("GIVariadic"):
            return _pack(read_int(record, "MinArgs"), read_int(record, "MaxArgs"), span)
    except Fault as failure:
        # An unset field of `Class<arguments>` has no place of its own.
        raise failure if failure.reported else _malformed(span, failure.diagnostic.message) from None
    raise _malformed(span, f"unknown type '{record.label}': expected a value type, GITypeOf or GIVariadic")


def _followed(name: str, span: Span) -> OperandType:
    if not name.startswith("$"):
        raise _malformed(span, f"invalid operand name format '{name}' in GITypeOf: write it as \"${name}\"")
    return type_of(name[1:])


def _pack(least: int, most: int, span: Span) -> OperandType:
    if least == 0:
        raise _malformed(span, "The minimum number of arguments of GIVariadic must be greater than zero")
    if most != 0 and most <= least:
        message = f"The maximum number of arguments of GIVariadic must be zero, or greater than its minimum, {least}"
        raise _malformed(span, message)
    return OperandType(f"GIVariadic<{least}, {most}>", is_pack=True)


def _is_int(value: Value) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _malformed(span: Span, message: str) -> Fault:
    return fault(INVALID_COMBINE_PATTERN, span, message)
