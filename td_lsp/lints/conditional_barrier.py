"""Conditional branches that claim never to fall through."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.isel.patterns.trees.pattern import RecordPatterns
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.lints.shared.pattern_lint import PatternLint
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.operators.properties import IN_GLUE

_BRANCH: Final = """ in
def BNZ : KiteInst<(outs), (ins GPR:$rs, brtarget:$target), "bnz $rs, $target",
                   [(kite_branch bb:$target, (kite_compare GPR:$rs, (XLenVT 0)))]>;"""
CONDITIONAL_BARRIER: Final = Rule(
    "conditional-barrier",
    Severity.WARNING,
    "A conditional branch is marked as a barrier",
    "`isBarrier` says that control never reaches the next instruction, so passes take the branch for an unconditional "
    "one. A branch counts as conditional if its pattern takes one basic block and something to test.",
    faulty=KITE + "let isTerminator = true, isBranch = true, isBarrier = true" + _BRANCH,
    fixed=KITE + "let isTerminator = true, isBranch = true" + _BRANCH,
)


class ConditionalBarrier(PatternLint):
    rules: ClassVar[tuple[Rule, ...]] = (CONDITIONAL_BARRIER,)

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        for pattern in checked.patterns:
            instruction = pattern.result.operator.instruction
            if instruction is not None and _is_direct_barrier(instruction) and _is_conditional(pattern.source):
                branch = instruction.record
                message = f"'{branch.label}' is a conditional branch, which can fall through, so it is no barrier"
                labels = (
                    Label(branch.span_of("isBarrier"), "isBarrier is set here"),
                    Label(pattern.source.span, "it is selected for this conditional branch"),
                )
                return [Diagnostic(CONDITIONAL_BARRIER, branch.span, message, labels)]
        return []


def _is_direct_barrier(instruction: Instruction) -> bool:
    return instruction.flag("isBarrier") and instruction.flag("isBranch") and not instruction.flag("isIndirectBranch")


def _is_conditional(source: PatternNode) -> bool:
    node = source.operator.sdnode
    blocks = [child for child in source.children if child.operator.word == "bb"]
    return node is not None and len(blocks) == 1 and (len(source.children) > 1 or node.properties & IN_GLUE != 0)
