"""A back end asks for the records of certain classes by name, and fails if a class is not there at all."""

from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import KITE
from td_lsp.machine.target import Target

MISSING_CLASS: Final = Rule(
    "missing-class",
    Severity.ERROR,
    "A back end is run on a root that lacks its classes",
    "Include the header that defines them, or take the run out of the build.",
    faulty="def Nothing;",
    fixed=KITE,
)


def missing_header(target: Target, classes: tuple[str, ...], header: str) -> list[Diagnostic]:
    program = target.program
    missing = [name for name in classes if program.find_class(name) is None and not program.is_lost(name)]
    if not missing or not program.units:
        return []
    message = f"The class '{missing[0]}' is not defined: include \"{header}\""
    return [Diagnostic(MISSING_CLASS, place_for_root(target), message)]


def place_for_root(target: Target) -> Span:
    """Returns the place for a fault that no record has: the target, or else the last statement."""
    program = target.program
    program.dependencies.read_answer("last unit", lambda: program.units[-1:])
    return target.span()
