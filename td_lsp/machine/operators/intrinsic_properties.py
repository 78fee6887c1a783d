"""What an intrinsic's `IntrProperties` say of memory and of its arguments."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import (
    read_bit,
    read_int,
    read_list,
    read_optional_int,
    read_record,
    read_records,
    read_string,
)
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_INTRINSIC
from td_lsp.machine.headers import is_in_headers
from td_lsp.machine.operators.extensions import Extension, extension_of
from td_lsp.machine.rejection import rejection
from td_lsp.machine.value_types import ValueType

# The kinds of memory that an intrinsic may touch.
_ARGUMENTS: Final = 1
_INACCESSIBLE: Final = 2
_ELSEWHERE: Final = 16
ANYWHERE: Final = 31
_LOCATIONS: Final = {"ArgMem": _ARGUMENTS, "InaccessibleMem": _INACCESSIBLE, "TargetMem0": 4, "TargetMem1": 8}
_CONFINEMENTS: Final = {
    "IntrNoMem": 0,
    "IntrArgMemOnly": _ARGUMENTS,
    "IntrInaccessibleMemOnly": _INACCESSIBLE,
    "IntrInaccessibleMemOrArgMemOnly": _ARGUMENTS | _INACCESSIBLE,
}
_PLAIN_ATTRIBUTES: Final = "NoCapture NoAlias NoUndef NonNull NoFreeObj Returned ReadOnly WriteOnly ReadNone ImmArg"
ATTRIBUTE_VALUES: Final[dict[str, tuple[str, ...]]] = {
    **dict.fromkeys(_PLAIN_ATTRIBUTES.split(), ()),
    "Align": ("Align",),
    "Dereferenceable": ("Bytes",),
    "Range": ("Lower", "Upper"),
}
"""The classes that give an argument an attribute, each with its fields besides `ArgNo`."""
_ARGUMENT_NOTES: Final = {"ArgName": "Name", "ImmArgPrinter": "FuncName"}
_PROPERTY: Final = "IntrinsicProperty"
_KIND: Final = "intrinsic property"
_KNOWN_CLASSES: Final = frozenset([*ATTRIBUTE_VALUES, "ArgInfo", "RangeSet", "IntrRead", "IntrWrite"])
_FLAGS: Final = """
    Commutative IntrCold IntrConvergent IntrHasSideEffects IntrNoCallback IntrNoCreateUndefOrPoison IntrNoDuplicate
    IntrNoFree IntrNoMerge IntrNoReturn IntrNoSync IntrReadMem IntrSpeculatable IntrStrictFP IntrTriviallyScalarizable
    IntrWillReturn IntrWriteMem Throws
"""
_KNOWN_DEFS: Final = frozenset([*_CONFINEMENTS, *_FLAGS.split()])
_FUNCTION_FLAGS: Final = frozenset(_FLAGS.split()) - {"Commutative", "IntrReadMem", "IntrWriteMem"}

FunctionAttributes = tuple[frozenset[str], int, int]
"""The names of its flags, where it may read, and where it may write."""


def memory_effects(record: Record, stated: list[Record], extensions: list[Extension]) -> tuple[int, int]:
    """Returns where the intrinsic may read and where it may write. Each property narrows those.

    A fork's own properties are added to `extensions`.
    """
    reads = writes = ANYWHERE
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
            reads &= _locations(record, each, extensions)
        elif each.derives("IntrWrite"):
            writes &= _locations(record, each, extensions)
        elif not _is_known(each):
            extension = extension_of(each, _PROPERTY, _KIND)
            if extension is None:
                raise _bad_properties(record, _unknown(each))
            extensions.append(extension)
    return reads, writes


def function_attributes(record: Record, defaults: list[Record]) -> FunctionAttributes | None:
    """Returns None if its declaration gets none: it may throw, may touch any memory, and promises nothing."""
    stated = read_records(record, "IntrProperties")
    stated += [] if read_bit(record, "DisableDefaultAttributes") else defaults
    flags = _FUNCTION_FLAGS.intersection([each.name for each in stated])
    reads, writes = memory_effects(record, stated, [])
    is_unconfined = reads == writes == ANYWHERE or (reads == writes == 0 and "IntrHasSideEffects" in flags)
    return None if is_unconfined and flags - {"IntrHasSideEffects"} == {"Throws"} else (flags, reads, writes)


def check_property(record: Record) -> list[Extension]:
    """One that is a default is given to every DefaultAttrsIntrinsic. Returns it if it is also a fork's own."""
    if not record.has("IsDefault") or not read_bit(record, "IsDefault") or _is_known(record):
        return []
    extension = extension_of(record, _PROPERTY, _KIND)
    if extension is None:
        raise rejection(INVALID_INTRINSIC, record, record.span, _unknown(record))
    return [extension]


def _unknown(stated: Record) -> str:
    return f"Unknown property '{stated.label}': LLVM only knows those of Intrinsics.td"


def _is_known(stated: Record) -> bool:
    """One that a later release knows counts only where the headers declare it."""
    ancestors = stated.shape.ancestors
    spans = [source.span for name, source in ancestors.items() if name in _KNOWN_CLASSES]
    if stated.instance is None and stated.name in _KNOWN_DEFS:
        spans.append(stated.span)
    return any(is_in_headers(span, ancestors[_PROPERTY].span) for span in spans)


def _locations(record: Record, access: Record, extensions: list[Extension]) -> int:
    mask = 0
    for location in read_records(access, "MemLoc"):
        if not is_in_headers(location.span, access.shape.ancestors[_PROPERTY].span):
            raise _bad_properties(record, f"unknown IRMemLocation: {location.label}")
        if location.name not in _LOCATIONS:
            extensions.append(Extension("memory location", location.label, location.span))
        mask |= _LOCATIONS.get(location.name, _ELSEWHERE)
    return mask


def check_arguments(record: Record, stated: list[Record], parameters: list[ValueType], bars_defaults: bool) -> None:
    """Position 0 is the result, so `ArgNo` counts the parameters from 1."""
    of_arguments = [each for each in stated if each.has("ArgNo")]
    if not of_arguments:
        return
    try:
        for each in of_arguments:
            _check_attribute(record, each)
        _check_notes(record, [each for each in of_arguments if each.derives("ArgInfo")])
        immediates = [each for each in of_arguments if each.derives("ImmArg")]
        _check_ranges(record, [each for each in of_arguments if each.derives("RangeSet")], immediates)
        _check_defaults(record, [each for each in immediates if each.has("Default")], parameters, bars_defaults)
    except Fault as fault:
        if fault.reported or fault.diagnostic.rule is INVALID_INTRINSIC:
            raise
        # An unset field of `Class<arguments>` has no place of its own.
        raise _bad_properties(record, fault.diagnostic.message) from None


def _check_attribute(record: Record, stated: Record) -> None:
    number = read_int(stated, "ArgNo")
    if number < 0:
        raise _bad_properties(record, f"There is no argument {number - 1}: llvm-tblgen crashes on such a position")
    for kind in stated.shape.ancestors:
        for field in ATTRIBUTE_VALUES.get(kind, ()):
            read_int(stated, field)


def _check_notes(record: Record, stated: list[Record]) -> None:
    for each in _by_parameter(record, stated, "ArgInfo").values():
        for note in read_list(each, "Properties"):
            if isinstance(note, Record):
                fields = [field for kind, field in _ARGUMENT_NOTES.items() if note.derives(kind)]
                if fields:
                    read_string(note, fields[0])
                elif extension_of(note, "ArgProperty", _KIND) is None:
                    raise _bad_properties(record, f"Unknown ArgProperty type: {note.label}")


def _check_ranges(record: Record, stated: list[Record], immediates: list[Record]) -> None:
    for position in _by_parameter(record, stated, "RangeSet"):
        if all(read_int(each, "ArgNo") - 1 != position for each in immediates):
            raise _bad_properties(record, f"RangeSet requires ImmArg for argument {position}")


def _check_defaults(record: Record, stated: list[Record], parameters: list[ValueType], bars_defaults: bool) -> None:
    given = [each for each in stated if read_optional_int(read_record(each, "Default"), "Value") is not None]
    defaults = _by_parameter(record, given, "A default value")
    if not defaults:
        return
    if bars_defaults:
        raise _bad_properties(record, "default argument values are not supported for overloaded intrinsics")
    for position in range(min(defaults), len(parameters)):
        if position not in defaults:
            raise _bad_properties(record, f"missing default argument on parameter {position}: an earlier one has one")
    for position, each in defaults.items():
        value = read_int(read_record(each, "Default"), "Value")
        if position >= len(parameters) or not parameters[position].is_integer:
            raise _bad_properties(record, f"default argument on parameter {position} requires an integer parameter")
        if value < 0 or value >> parameters[position].size:
            message = f"default argument value {value} out of range for parameter {position}"
            raise _bad_properties(record, f"{message}: it must be non-negative, and fit")


def _by_parameter(record: Record, stated: list[Record], what: str) -> dict[int, Record]:
    found: dict[int, Record] = {}
    for each in stated:
        position = read_int(each, "ArgNo") - 1
        if position < 0:
            raise _bad_properties(record, f"{what} requires ArgNo >= 1: it describes a parameter, not the result")
        if position in found:
            raise _bad_properties(record, f"{what} for argument {position} is already defined")
        found[position] = each
    return found


def _bad_properties(record: Record, message: str) -> Fault:
    return rejection(INVALID_INTRINSIC, record, record.span_of("IntrProperties"), message)
