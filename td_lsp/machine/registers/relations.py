"""Whether a register class holds a register, or all of another class."""

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.machine.registers.classes import ClassSize
from td_lsp.machine.registers.sets import Register
from td_lsp.machine.target import Target


def class_of(operand: Record) -> Record | None:
    """Returns the register class, perhaps one by HwMode, that an operand's def is or wraps."""
    if operand.derives("RegisterOperand"):
        return read_record(operand, "RegClass")
    return operand if operand.derives("RegisterClass") or operand.derives("RegisterClassLike") else None


def holds(target: Target, register_class: Record, register: Record) -> bool:
    return target.bank().sets.register(register) in _members(target, register_class)


def is_subclass(target: Target, smaller: Record, larger: Record) -> bool:
    """Besides having no other registers, a subclass spills to a slot that would do for the larger class."""
    members = _members(target, smaller)
    if smaller is larger:
        return True
    if not set(_members(target, larger)).issuperset(members):
        return False
    size, spill_size, alignment = _size(target, smaller)
    least_size, least_spill_size, least_alignment = _size(target, larger)
    is_aligned = least_alignment != 0 and alignment % least_alignment == 0
    return size >= least_size and spill_size >= least_spill_size and is_aligned


def _members(target: Target, register_class: Record) -> list[Register]:
    target.bank().require_known(register_class)
    return target.bank().sets.members.get(register_class)


def _size(target: Target, record: Record) -> ClassSize:
    try:
        return target.bank().size(record)
    except Fault:
        raise follow_on(record.span) from None
