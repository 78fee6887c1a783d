"""The patterns that FastISel files in one place must differ by their predicates, and leave the plain one for last."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByGroup, Groups
from td_lsp.analysis.records.record import Record
from td_lsp.backends.fast_isel.entries import Slot, candidate_opcode, slot_of
from td_lsp.backends.shared.patterns import PATTERN_CHECKS
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE, Backend, Check, Options
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.machine.rejection import rejection
from td_lsp.machine.target import Target

_SHIFT: Final = "def : Pat<(rotr GPR:$value, GPR:$count), (ADDrr GPR:$value, GPR:$count)>"
FAST_ISEL_CONFLICT: Final = Rule(
    "fast-isel-conflict",
    Severity.ERROR,
    "FastISel can't choose between two patterns",
    "FastISel takes each pattern of one node, on registers and constants, that becomes one instruction. It tells them "
    "apart only by opcode, types and Predicates. It tries them by falling complexity, and among equals the last "
    "first; one without predicates must come last. Setting `FastISelShouldIgnore` on an instruction leaves it out.",
    faulty=f"{KITE}{_SHIFT}, Requires<[HasMul]>;\n{_SHIFT.replace('ADD', 'SUB')}, Requires<[HasMul]>;",
    fixed=f"{KITE}{_SHIFT}, Requires<[HasMul]>;\n{_SHIFT.replace('ADD', 'SUB')}, Requires<[HasFloat]>;",
)
_WAY_OUT: Final = "To hide an instruction from FastISel, set its FastISelShouldIgnore."


class FastISelCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")
    rules: ClassVar[tuple[Rule, ...]] = (FAST_ISEL_CONFLICT,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._patterns = target.model(PatternChecker)
        self._by_opcode: Groups[str] = Groups(self.program)
        self._conflicts: ByGroup[str, list[Diagnostic]] = ByGroup(self.program, self._by_opcode, self._judge)

    def check_record(self, record: Record) -> list[Diagnostic]:
        opcodes = [candidate_opcode(pattern) for pattern in self._patterns.check(record).patterns]
        self._by_opcode.file(record, [opcode for opcode in opcodes if opcode is not None])
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        obstacles: list[Fault] = []
        for opcode in sorted(self._by_opcode.all_keys()):
            try:
                found = self._conflicts.get(opcode)
            except Fault as fault:
                obstacles.append(fault)
                continue
            yield found
        if obstacles:
            raise obstacles[0]

    def slots(self, opcode: str, records: list[Record]) -> dict[Slot, list[SelectionPattern]]:
        """Any flat pattern can stand in for another's variant, so all of them are expanded together."""
        slots: dict[Slot, list[SelectionPattern]] = {}
        for pattern in self._patterns.expand([each for each in records if not self._patterns.check(each).is_faulty]):
            slot = slot_of(self.target, pattern) if pattern.fits and candidate_opcode(pattern) == opcode else None
            if slot is not None:
                slots.setdefault(slot, []).append(pattern)
        return slots

    def _judge(self, opcode: str, records: list[Record]) -> list[Diagnostic]:
        slots = self.slots(opcode, records)
        found = [each for rivals in slots.values() if len(rivals) > 1 for each in _conflicts(opcode, rivals)]
        # The copies of a pattern for each HwMode or type meet the same rival.
        return list({(each.chain, each.instance, each.labels): each for each in reversed(found)}.values())[::-1]


def _conflicts(opcode: str, rivals: list[SelectionPattern]) -> list[Diagnostic]:
    """Takes the patterns of one slot, in the order of the table."""
    found: list[Diagnostic] = []
    by_condition: dict[str, SelectionPattern] = {}
    for pattern in sorted(rivals, key=lambda each: each.record.order()):
        first = by_condition.setdefault(pattern.condition, pattern)
        if first is not pattern:
            message = (
                f"Duplicate predicate in FastISel table: {_selects(pattern)} and {_selects(first)} both select "
                f"{opcode} for the same types, under the same predicates"
            )
            found.append(_conflict(pattern, first, message))
    plain = by_condition.pop("", None)
    for pattern in by_condition.values():
        if plain is not None and _rank(plain, rivals) > _rank(pattern, rivals):
            message = (
                f"Multiple instructions match {opcode} in FastISel, and one with no predicate, {_selects(plain)}, "
                f"came before one with a predicate, {_selects(pattern)}: give that one a higher AddedComplexity"
            )
            later, earlier = (plain, pattern) if plain.record.order() > pattern.record.order() else (pattern, plain)
            found.append(_conflict(later, earlier, message))
    return found


def _rank(pattern: SelectionPattern, rivals: list[SelectionPattern]) -> tuple[int, int]:
    """The highest is tried first."""
    return pattern.complexity, rivals.index(pattern)


def _selects(pattern: SelectionPattern) -> str:
    return f"'{pattern.result.operator.label}'"


def _conflict(later: SelectionPattern, earlier: SelectionPattern, message: str) -> Diagnostic:
    labels = (Label(earlier.source.span, "the other pattern"), *earlier.record.chain()[1:][-1:])
    return rejection(FAST_ISEL_CONFLICT, later.record, later.source.span, message, labels, (_WAY_OUT,)).diagnostic


FAST_ISEL: Final = Backend("-gen-fast-isel", (*PATTERN_CHECKS, FastISelCheck))
