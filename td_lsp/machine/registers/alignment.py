"""A class whose alignment is 0 is the superclass of none, and an inferred class can't do without one."""

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.target import INVALID_REGISTER_CLASS
from td_lsp.machine.registers.bank import RegisterBank
from td_lsp.machine.registers.class_inference import MaskedClass
from td_lsp.machine.registers.subregisters import SubregisterGraph
from td_lsp.machine.rejection import rejection


def unaligned_classes(bank: RegisterBank, graph: SubregisterGraph) -> list[Diagnostic]:
    # Inference is slow, and seldom needed.
    if not any(not bank.size(record)[2] and _may_be_split(record, bank, graph) for record in bank.classes()):
        return []
    classes = bank.class_enum()
    found: dict[Record, Diagnostic] = {}
    for position, each in enumerate(classes):
        if each.is_inferred and not each.size[2] and not _has_superclass(position, classes):
            record = each.record
            message = (
                f"'{record.label}' has a spill alignment of 0, so llvm-tblgen crashes on its inferred subclass "
                f"{each.name}: give it an alignment in bits"
            )
            found.setdefault(record, rejection(INVALID_REGISTER_CLASS, record, record.span, message).diagnostic)
    return list(found.values())


def _may_be_split(record: Record, bank: RegisterBank, graph: SubregisterGraph) -> bool:
    members = set(bank.sets.members.get(record))
    return any(graph.anatomy(register).stated for register in members) or any(
        other is not record and not members.isdisjoint(bank.sets.members.get(other)) for other in bank.classes()
    )


def _has_superclass(position: int, classes: list[MaskedClass]) -> bool:
    """One that comes later in the enum counts only if it also contains all classes in between."""
    return any(
        _contains(other, classes[position]) and all(_contains(other, between) for between in classes[position:place])
        for place, other in enumerate(classes)
    )


def _contains(outer: MaskedClass, inner: MaskedClass) -> bool:
    if outer.family is not inner.family or inner.members & ~outer.members or outer.is_artificial():
        return False
    is_smaller = outer.size[0] <= inner.size[0] and outer.size[1] <= inner.size[1]
    return is_smaller and outer.size[2] != 0 and inner.size[2] % outer.size[2] == 0
