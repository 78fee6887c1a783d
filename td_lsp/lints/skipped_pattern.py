"""Patterns that GlobalISel does not import. That is normal, so the rule must be turned on."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Check
from td_lsp.isel.imports.importer import OPTION_NAMES, Importer, distinct
from td_lsp.isel.imports.verdict import Status
from td_lsp.isel.patterns.trees.places import diagnostic_at

SKIPPED_PATTERN: Final = Rule(
    "skipped-pattern",
    Severity.WARNING,
    "GlobalISel does not import a pattern. The rule is off unless a setting gives it a severity",
    "`GISelShouldIgnore` marks a Pat that is meant for SelectionDAG alone. See [GlobalISel](../globalisel.md).",
    faulty=KITE + 'def ones : SDNode<"KiteISD::ONES", SDTIntUnaryOp>;\ndef : Pat<(ones GPR:$x), (ANDN $x, $x)>;',
    fixed=KITE
    + 'def ones : SDNode<"KiteISD::ONES", SDTIntUnaryOp>;\ndef : GINodeEquiv<G_CTPOP, ones>;\n'
    + "def : Pat<(ones GPR:$x), (ANDN $x, $x)>;",
)


class SkippedPattern(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")
    rules: ClassVar[tuple[Rule, ...]] = (SKIPPED_PATTERN,)
    option_names: ClassVar[tuple[str, ...]] = OPTION_NAMES
    needs_backend: ClassVar[str] = "-gen-global-isel"
    is_optional: ClassVar[bool] = True

    def check_record(self, record: Record) -> list[Diagnostic]:
        found = []
        for verdict in self.target.model(Importer).verdicts([record], self.options):
            obstacle = verdict.obstacle
            if obstacle is not None and verdict.status is Status.SKIPPED:
                message = f"GlobalISel skips this pattern. {obstacle.cause}"
                found.append(diagnostic_at(SKIPPED_PATTERN, obstacle.node, message, notes=(obstacle.remedy,)))
        return distinct(found)
