"""The classes by which the matcher tells operands apart."""

from collections.abc import Callable
from typing import ClassVar, Final, TypeVar

from td_lsp.analysis.records.reading import read_list, read_optional_record, read_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.backends.shared.assembly import INSTRUCTION
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import Check
from td_lsp.machine.rejection import Remembered, problems_of, rejection
from td_lsp.machine.target import Target

_Node = TypeVar("_Node")

INVALID_MATCH_CLASS: Final = Rule(
    "invalid-match-class",
    Severity.ERROR,
    "The matcher has no class for an operand",
    "Each operand that an assembly string names is a register class, a RegisterOperand, or an Operand with a "
    "ParserMatchClass. The SuperClasses of an AsmOperandClass are others of its kind.",
    faulty=INSTRUCTION + 'def TRAP : KiteInst<(outs), (ins unknown:$code), "trap $code">;',
    fixed=INSTRUCTION + 'def TRAP : KiteInst<(outs), (ins uimm5:$code), "trap $code">;',
)


class MatchClasses:
    def __init__(self, target: Target) -> None:
        self.classes: Remembered[bool] = Remembered(target.program, _check_class)
        self._operands: Remembered[bool] = Remembered(target.program, self._has_class, is_checked=False)

    def problems(self, operand: Record, use: Span) -> list[Diagnostic]:
        """Checks the def of an operand that is parsed."""
        if self._operands.get(operand):
            return []
        message = f"Operand '{operand.label}' does not derive from class Operand, so the matcher has no class for it"
        note = "Use an Operand or a register class, or mark the instruction isCodeGenOnly."
        return [Diagnostic(INVALID_MATCH_CLASS, use, message, notes=(note,))]

    def _has_class(self, operand: Record) -> bool:
        if operand.derives("RegisterOperand"):
            stated = read_optional_record(operand, "ParserMatchClass")
            return self._has_class(read_record(operand, "RegClass")) if stated is None else self.classes.get(stated)
        if operand.derives("RegisterClass") or operand.derives("RegClassByHwMode"):
            return True
        return operand.derives("Operand") and self.classes.get(read_record(operand, "ParserMatchClass"))


class MatchClassesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("AsmOperandClass", "Operand", "RegisterOperand")
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_MATCH_CLASS,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        classes = self.target.model(MatchClasses).classes
        if record.derives("AsmOperandClass"):
            return classes.problems(record)
        # A class that is written as `Class<arguments>` has no check of its own.
        stated = read_optional_record(record, "ParserMatchClass")
        return [] if stated is None or stated.instance is None else problems_of(classes.get, stated)


def _check_class(record: Record) -> bool:
    read_string(record, "Name")
    span = record.span_of("SuperClasses")
    for parent in read_list(record, "SuperClasses"):
        if parent is UNSET:
            raise rejection(INVALID_MATCH_CLASS, record, span, f"Invalid super class reference in '{record.label}'")
        if isinstance(parent, Record) and parent.instance is not None and parent is not record:
            _check_class(parent)
    if leads_back(record, _first_superclass):
        message = f"'{record.label}' is its own superclass, on which llvm-tblgen hangs"
        raise rejection(INVALID_MATCH_CLASS, record, span, message)
    return True


def _first_superclass(record: Record) -> Record | None:
    return next((each for each in read_list(record, "SuperClasses") if isinstance(each, Record)), None)


def leads_back(start: _Node, successor: Callable[[_Node], _Node | None]) -> bool:
    """The matcher sorts classes by following the first superclass of each to the root."""
    seen: set[_Node] = set()
    node = successor(start)
    while node is not None and node not in seen:
        seen.add(node)
        node = successor(node)
    return start in seen
