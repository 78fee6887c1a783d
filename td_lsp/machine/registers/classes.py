"""What a register class states about itself, besides its members."""

from collections.abc import Callable
from typing import Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.records.reading import read_int, read_list, read_optional_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_REGISTER_CLASS, UNKNOWN_VALUE_TYPE
from td_lsp.machine.hw_modes import DEFAULT_MODE, HwModes
from td_lsp.machine.registers.sets import RegisterSets
from td_lsp.machine.rejection import rejection
from td_lsp.machine.value_types import TypeByMode, is_simple
from td_lsp.releases.target import TargetTraits

ClassSize = tuple[int, int, int]
"""The register size, spill size and spill alignment in the default mode."""

_WORD: Final = 0xFFFF_FFFF
_HIGHEST_COST: Final = 255
_HIGHEST_STACK: Final = 255


def stated_types(record: Record, types_of: Callable[[Record], TypeByMode], is_asserted: bool) -> list[TypeByMode]:
    types = read_records(record, "RegTypes")
    if not types:
        if is_asserted:
            raise follow_on(record.span)
        message = f"RegTypes list must not be empty: give '{record.label}' a type, or [untyped]"
        raise rejection(INVALID_REGISTER_CLASS, record, record.span_of("RegTypes"), message)
    return [_known_type(each, types_of) for each in types]


def _known_type(record: Record, types_of: Callable[[Record], TypeByMode]) -> TypeByMode:
    """A type that LLVM does not know is harmless until a pattern uses its class."""
    try:
        return types_of(record)
    except Fault as fault:
        if fault.diagnostic.rule is UNKNOWN_VALUE_TYPE:
            return {}
        raise


def class_size(record: Record, types: list[TypeByMode], modes: HwModes, traits: TargetTraits) -> ClassSize:
    by_mode = read_optional_record(record, "RegInfos")
    info = None if by_mode is None else modes.selections.get(by_mode).get(DEFAULT_MODE)
    if info is not None:
        return _unsigned(info, "RegSize"), _unsigned(info, "SpillSize"), _unsigned(info, "SpillAlignment")
    size = _unsigned(record, "Size")
    if not size:
        size = _size_of_type(record, types[0], traits)
    return size, size, _unsigned(record, "Alignment")


def _size_of_type(record: Record, first: TypeByMode, traits: TargetTraits) -> int:
    if not first:
        return 0
    value_type = first[min(first)]
    if traits.needs_class_size and not is_simple(first):
        reason = "depends on the HwMode"
    elif value_type.is_scalable:
        reason = "is a scalable vector"
    else:
        return value_type.size
    message = (
        f"Impossible to determine register size of '{record.label}', whose first type {reason}: "
        "set Size, or RegInfos with a DefaultMode"
    )
    raise rejection(INVALID_REGISTER_CLASS, record, record.span, message)


def check_allocation(record: Record, sets: RegisterSets, traits: TargetTraits) -> None:
    """Checks the fields that only the register allocator uses, which llvm-tblgen reads all the same."""
    if not 0 <= read_int(record, "AllocationPriority") <= traits.highest_allocation_priority:
        message = f"AllocationPriority out of range [0,{traits.highest_allocation_priority}]"
        raise rejection(INVALID_REGISTER_CLASS, record, record.span_of("AllocationPriority"), message)
    if traits.checks_copy_cost and read_int(record, "CopyCost") > _HIGHEST_COST:
        message = "'CopyCost' must be an 8-bit value, or negative where copying is impossible"
        raise rejection(INVALID_REGISTER_CLASS, record, record.span_of("CopyCost"), message)
    if record.has("SpillStackID") and not 0 <= read_int(record, "SpillStackID") <= _HIGHEST_STACK:
        message = f"SpillStackID out of range [0,{_HIGHEST_STACK}]"
        raise rejection(INVALID_REGISTER_CLASS, record, record.span_of("SpillStackID"), message)
    for order in read_list(record, "AltOrders"):
        span = record.span_of("AltOrders")
        members = set(sets.members.get(record))
        for register in sets.evaluate(record, order, span):
            if register not in members:
                message = f"AltOrder register {register.name} is not a class member of '{record.label}'"
                raise rejection(INVALID_REGISTER_CLASS, record, span, message)


def _unsigned(record: Record, field: str) -> int:
    return read_int(record, field) & _WORD
