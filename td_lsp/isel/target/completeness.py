"""What every target needs, whatever its patterns are."""

from td_lsp.analysis.program import Program
from td_lsp.analysis.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Severity
from td_lsp.base.rules.target import INVALID_TARGET
from td_lsp.isel.target.register_bank import RegisterBank
from td_lsp.isel.target.rejection import rejection


def incompleteness(program: Program, bank: RegisterBank) -> list[Diagnostic]:
    target, *others = program.derived("Target")
    found: list[Diagnostic] = []
    for other in others:
        message = "Multiple subclasses of Target defined: a root describes one target"
        labels = (Label(target.span, "the first one"),)
        found.append(rejection(INVALID_TARGET, other, other.span, message, labels).diagnostic)
    classes = sorted(bank.classes(), key=Record.order)
    if has_integers(bank) or _has_broken_statement(program) or any(bank.check(each) for each in classes):
        return found
    if not classes:
        message = "No 'RegisterClass' subclasses defined: a target needs at least one register class"
        return [*found, rejection(INVALID_TARGET, target, target.span, message).diagnostic]
    first = classes[0]
    message = "The target has no legal integer type, so the type set is empty for every constant and address"
    note = "A type is legal if some register class lists it. Give one class an integer type, such as i32."
    return [*found, rejection(INVALID_TARGET, first, first.span_of("RegTypes"), message, notes=(note,)).diagnostic]


def has_integers(bank: RegisterBank) -> bool:
    """Without an integer type, the fragments in LLVM's own headers are contradictions."""
    return any(each.is_integer or each.name == "iPTR" for types in bank.legal_types().values() for each in types)


def _has_broken_statement(program: Program) -> bool:
    """Such a statement may be the class that is missing."""
    for unit in program.units:
        for diagnostic in (*unit.diagnostics, *unit.piece.problems()):
            if diagnostic.level is Severity.ERROR:
                return True
    return False
