"""What every target needs, whatever its patterns are."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_TARGET
from td_lsp.machine.registers.bank import RegisterBank
from td_lsp.machine.rejection import rejection


def extra_targets(targets: list[Record]) -> list[Diagnostic]:
    target, *others = targets
    found: list[Diagnostic] = []
    for other in others:
        message = "Multiple subclasses of Target defined: a root describes one target"
        labels = (Label(target.span, "the first one"),)
        found.append(rejection(INVALID_TARGET, other, other.span, message, labels).diagnostic)
    return found


def no_classes(target: Record, program: Program) -> list[Diagnostic]:
    if program.derived("RegisterClass") or program.may_have_lost("RegisterClass"):
        return []
    message = "No 'RegisterClass' subclasses defined: a target needs at least one register class"
    return [rejection(INVALID_TARGET, target, target.span, message).diagnostic]


def no_integers(bank: RegisterBank) -> list[Diagnostic]:
    try:
        if not bank.classes() or has_integers(bank):
            return []
    except Fault:
        return []  # A broken class may be the one with the integers.
    first = bank.classes()[0]
    message = "The target has no legal integer type, so the type set is empty for every constant and address"
    note = "A type is legal if some register class lists it. Give one class an integer type, such as i32."
    return [rejection(INVALID_TARGET, first, first.span_of("RegTypes"), message, notes=(note,)).diagnostic]


def has_integers(bank: RegisterBank) -> bool:
    """Without an integer type, the fragments in LLVM's own headers are contradictions."""
    return any(each.is_integer or each.name == "iPTR" for types in bank.legal_types().values() for each in types)
