"""Since LLVM 22, a target must give a register class to each pointer operand of LLVM's own pseudo instructions."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_list, read_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.instructions.instruction import OVERRIDE
from td_lsp.machine.rejection import rejection

_STANDARD: Final = "StandardPseudoInstruction"
_REMAP_ALL: Final = "RemapAllTargetPseudoPointerOperands"
_MISSING: Final = "missing target override for pseudoinstruction using PointerLikeRegClass or ptr_rc"
_POINTER_TYPES: Final = ("iPTR", "i16", "i32", "i64")
_MOST_FIXES: Final = 3
_TINY: Final = """include "llvm/Target/Target.td"
def R0 : Register<"r0">;
def GPR : RegisterClass<"Tiny", [i32], 32, (add R0)>;
def NOP : Instruction { let Namespace = "Tiny"; let OutOperandList = (outs); let InOperandList = (ins); }
def TinyInstrInfo : InstrInfo;
def Tiny : Target { let InstructionSet = TinyInstrInfo; }
"""
MISSING_TARGET_OVERRIDE: Final = Rule(
    "missing-target-override",
    Severity.ERROR,
    "LLVM's pseudo instructions with pointer operands are given no register class",
    "Since LLVM 22 every target says which class holds their pointers, whether or not it uses them.",
    faulty=_TINY,
    fixed=f"{_TINY}defm : {_REMAP_ALL}<GPR>;",
)
REPEATED_TARGET_OVERRIDE: Final = Rule(
    "repeated-target-override",
    Severity.ERROR,
    "One of LLVM's pseudo instructions is overridden twice",
    faulty=KITE + "def : RemapPointerOperands<LOAD_STACK_GUARD, GPR>;",
    fixed=KITE,
)
POINTER_OPERAND: Final = Rule(
    "pointer-operand",
    Severity.ERROR,
    "An instruction of the target has a PointerLikeRegClass operand",
    "Since LLVM 22, `ptr_rc` is only for LLVM's own pseudo instructions. A RegClassByHwMode takes its place.",
    faulty=KITE + 'def TOUCH : KiteInst<(outs), (ins ptr_rc:$address), "touch $address">;',
    fixed=KITE + 'def TOUCH : KiteInst<(outs), (ins GPR:$address), "touch $address">;',
)


def is_pointer(program: Program, operand: Record) -> bool:
    """Newer headers make `ptr_rc` a RegClassByHwMode without classes, and any such counts."""
    if operand.derives("PointerLikeRegClass"):
        return program.find_class(OVERRIDE) is not None
    stated = operand.get("RegClass") if operand.derives("RegisterOperand") else operand
    if not isinstance(stated, Record) or not stated.derives("RegClassByHwMode"):
        return False
    return program.find_class("PointerLikeRegClass") is None and not read_list(stated, "Objects")


def pointer_fault(instruction: Record, operand: Record, span: Span) -> Diagnostic:
    is_pseudo = instruction.get("isPseudo") is True
    words = _MISSING if is_pseudo else "non-pseudoinstruction user of PointerLikeRegClass or ptr_rc"
    message = f"{words}: replace '{operand.label}' with a register class, or a RegClassByHwMode that has some"
    return Diagnostic(POINTER_OPERAND, span, message)


class OverridesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = (OVERRIDE, "Target")
    rules: ClassVar[tuple[Rule, ...]] = (MISSING_TARGET_OVERRIDE, REPEATED_TARGET_OVERRIDE)

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        standard = self.program.find_class(_STANDARD)
        if standard is None or self.program.find_class(OVERRIDE) is None:
            return
        overrides: dict[Record, Record] = {}
        for record in self.program.derived(OVERRIDE):
            base = read_record(record, "Instruction")
            first = overrides.setdefault(base, record)
            if first is not record:
                message = f"multiple overrides of '{base.label}' defined: keep one"
                labels = (Label(first.chain()[-1].span, "first overridden here"),)
                yield [rejection(REPEATED_TARGET_OVERRIDE, record, record.span, message, labels).diagnostic]
        header = standard.span.locate().path
        missing = [
            record
            for record in self.program.derived(_STANDARD)
            if record not in overrides and record.span.locate().path == header and self._has_pointer(record)
        ]
        if missing and not self.program.may_have_lost(OVERRIDE):
            yield [self._missing(missing, has_some=any(self._has_pointer(base) for base in overrides))]

    def _has_pointer(self, record: Record) -> bool:
        return any(is_pointer(self.program, each.record) for each in self.target.instruction(record).operands)

    def _missing(self, missing: list[Record], has_some: bool) -> Diagnostic:
        def remedy(name: str) -> list[str]:
            if has_some:
                return [f"def : RemapPointerOperands<{record.name}, {name}>;" for record in missing]
            return [f"defm : {_REMAP_ALL}<{name}>;"]

        target = self.target.records()[0]
        message = f"{_MISSING}: {', '.join([record.label for record in missing])}"
        note = f"Say which register class holds a pointer: {remedy('CLASS')[0]}"
        fixes = [
            Fix(f"Keep pointers in {choice.name}", (self._insertion(choice, remedy(choice.name)),))
            for choice in self._pointer_classes()
        ]
        return rejection(MISSING_TARGET_OVERRIDE, target, target.span, message, (), (note,), tuple(fixes)).diagnostic

    def _insertion(self, choice: Record, lines: list[str]) -> Edit:
        """Adds after the Target, or after the class if that comes later, and outside any `let`."""
        units = self.program.units
        position = units.index(max(self.target.records()[0], choice, key=Record.order).unit)
        while units[position].block_after is not None and position + 1 < len(units):
            position += 1
        piece = units[position].piece
        end = len(piece.text.rstrip())
        return Edit(Span(piece, end, end), "\n\n" + "\n".join(lines))

    def _pointer_classes(self) -> list[Record]:
        """Returns the likeliest first: one that is named for pointers, and then the largest."""
        ranks: dict[Record, tuple[bool, int]] = {}
        for record in self.program.derived("RegClassByHwMode") + self.program.derived("RegisterClass"):
            try:
                types = self.target.class_types(record).values()
                size = len(self.target.bank().sets.members.get(record)) if record.derives("RegisterClass") else 0
            except Fault:
                continue
            is_allocatable = not size or record.get("isAllocatable") is True
            is_named = not record.is_anonymous
            if is_allocatable and is_named and types and all(each[0].name in _POINTER_TYPES for each in types):
                ranks[record] = ("ptr" not in record.name.lower(), -size)
        return sorted(ranks, key=ranks.__getitem__)[:_MOST_FIXES]
