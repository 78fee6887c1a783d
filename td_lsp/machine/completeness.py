"""What every target needs, whatever its patterns are."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Severity
from td_lsp.base.rules.target import INVALID_TARGET, MISSING_TARGET
from td_lsp.base.spans import Span
from td_lsp.machine.registers.bank import RegisterBank
from td_lsp.machine.rejection import rejection

COUNTED_CLASSES: Final = (
    *("Target", "Register", "RegisterTuples", "RegisterClass", "SubRegIndex", "RegisterBank", "Instruction", "Pattern"),
    *("Intrinsic", "SubtargetFeature", "Processor", "InstRW", "ItinRW", "SchedAlias", "WriteRes", "ReadAdvance"),
    *("InstrMapping", "AdditionalEncoding", "MnemonicAlias", "TokenAlias"),
)
"""A `Class<arguments>` value of these changes the verdict on other records, even if nothing uses it. Targets hardly
ever write one, so it costs nothing to find them all before any check."""


def missing_target(span: Span, flags: list[str]) -> Diagnostic:
    """`flags` are those of the back ends that the build is known to run, and that need a target."""
    message = "No 'Target' subclasses defined: this root has no target yet, so the checks that need one are paused"
    if flags:
        message = f"No 'Target' subclasses defined: {', '.join(flags)} cannot run without a target"
    note = "Add `def MyInstrInfo : InstrInfo;` and `def My : Target { let InstructionSet = MyInstrInfo; }`."
    severity = Severity.ERROR if flags else None
    return Diagnostic(MISSING_TARGET, span, message, notes=(note,), severity=severity, backends=tuple(flags))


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
    # A faulty class may be the one with the integers.
    if not bank.classes() or not knows_legal_types(bank) or has_integers(bank):
        return []
    first = bank.classes()[0]
    message = "The target has no legal integer type, so the type set is empty for every constant and address"
    note = "A type is legal if some register class lists it. Give one class an integer type, such as i32."
    return [rejection(INVALID_TARGET, first, first.span_of("RegTypes"), message, notes=(note,)).diagnostic]


def knows_legal_types(bank: RegisterBank) -> bool:
    try:
        bank.legal_types()
    except Fault:
        return False
    return True


def has_integers(bank: RegisterBank) -> bool:
    """Without an integer type, the fragments in LLVM's own headers are contradictions."""
    return any(each.is_integer or each.name == "iPTR" for types in bank.legal_types().values() for each in types)
