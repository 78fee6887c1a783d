"""Whether a register class holds a register, or some or all of another class."""

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.machine.hw_modes import DEFAULT_MODE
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


def holds_in_every_mode(target: Target, register_class: Record, register: Record) -> bool:
    """Either of them may depend on the HwMode."""
    classes, registers = _by_mode(target, register_class), _by_mode(target, register)
    for mode in classes.keys() | registers.keys():
        chosen_class = classes.get(mode, classes.get(DEFAULT_MODE))
        chosen = registers.get(mode, registers.get(DEFAULT_MODE))
        if chosen_class is not None and chosen is not None and not holds(target, chosen_class, chosen):
            return False
    return True


def _by_mode(target: Target, record: Record) -> dict[int, Record]:
    return target.hw_modes().selections.get(record) if record.derives("HwModeSelect") else {DEFAULT_MODE: record}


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


def with_subregisters(registers: list[Record]) -> set[Record]:
    found: set[Record] = set()
    pending = list(registers)
    while pending:
        register = pending.pop()
        if register not in found:
            found.add(register)
            pending += read_records(register, "SubRegs")
    return found


class Overlaps:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._registers: ByRecord[frozenset[Register]] = ByRecord(target.program, self._in_any_mode)

    def share_register(self, first: Record, second: Record) -> bool:
        """Takes what `class_of` returns."""
        return first is second or not self._registers.get(first).isdisjoint(self._registers.get(second))

    def _in_any_mode(self, record: Record) -> frozenset[Register]:
        classes = _by_mode(self._target, record).values()
        return frozenset([register for each in classes for register in _members(self._target, each)])


def _members(target: Target, register_class: Record) -> list[Register]:
    target.bank().require_known(register_class)
    return target.bank().sets.members.get(register_class)


def _size(target: Target, record: Record) -> ClassSize:
    try:
        return target.bank().size(record)
    except Fault:
        raise follow_on(record.span) from None
