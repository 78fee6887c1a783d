"""Patterns that may select an instruction for a processor that lacks it."""

from typing import ClassVar, Final

from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.lints.shared.habit_lint import HabitLint, Observation
from td_lsp.machine.subtarget.requirements import Requirements

_SQUARE: Final = "def : Pat<(sdiv GPR:$value, (XLenVT 1)), (MULrr $value, (ADDri (XLenVT X0), 1))>;"
PATTERN_LACKS_FEATURE: Final = Rule(
    "pattern-lacks-feature",
    Severity.HINT,
    "A pattern lacks a feature that its instruction needs",
    "A Pat does not inherit the Predicates of what it selects. That is harmless if lowering never makes its source "
    "without the feature, so nothing is said where the target's patterns often leave that predicate out.",
    faulty=KITE + _SQUARE,
    fixed=KITE + "let Predicates = [HasMul] in\n" + _SQUARE,
)


class PatternLacksFeature(HabitLint):
    subjects: ClassVar[tuple[str, ...]] = ("Pattern",)
    rules: ClassVar[tuple[Rule, ...]] = (PATTERN_LACKS_FEATURE,)
    needs_backend: ClassVar[str] = "-gen-dag-isel"

    def observations(self, record: Record) -> list[Observation]:
        found: dict[Record, Observation] = {}
        for pattern in self.target.model(PatternChecker).check(record).fitting(is_own=False):
            for node in pattern.result.preorder():
                instruction = node.operator.instruction
                for needed in [] if instruction is None else read_records(instruction.record, "Predicates"):
                    if needed not in found:
                        found[needed] = [needed], self._lack(pattern, node, needed)
        return list(found.values())

    def _lack(self, pattern: SelectionPattern, node: PatternNode, needed: Record) -> Diagnostic | None:
        instruction = node.operator.record
        gap = self.target.model(Requirements).gap_in_selection(pattern.predicates, needed)
        if instruction is None or gap is None or gap.is_theoretical:
            return None
        message = f"'{instruction.label}' needs {needed.label}, which no predicate of this pattern makes sure of"
        labels = (Label(instruction.span, "the instruction"),)
        return diagnostic_at(PATTERN_LACKS_FEATURE, node, message, labels)
