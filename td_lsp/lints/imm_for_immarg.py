"""Plain constants for the parameters of an intrinsic that arrive as target constants."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label, Rule, Severity
from td_lsp.base.spans import text_of
from td_lsp.checks.protocol import KITE
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at
from td_lsp.isel.patterns.trees.tree import PatternNode, subject
from td_lsp.lints.shared.pattern_lint import SOME_INSTANCES, PatternLint

IMM_FOR_IMMARG: Final = Rule(
    "imm-for-immarg",
    Severity.WARNING,
    "`imm` is used for an intrinsic's ImmArg parameter",
    "Such a parameter reaches selection as a target constant, which only `timm` and a TImmLeaf match." + SOME_INSTANCES,
    faulty=KITE + "def : Pat<(int_kite_clamp GPR:$value, imm:$width), (CLAMP $value, imm:$width)>;",
    fixed=KITE + "def : Pat<(int_kite_clamp (not GPR:$value), timm:$width), (CLAMP $value, timm:$width)>;",
)


class ImmForImmArg(PatternLint):
    rules: ClassVar[tuple[Rule, ...]] = (IMM_FOR_IMMARG,)

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        found = [_constants_for_immargs(pattern) for pattern in checked.patterns]
        # A fragment may offer `imm` and `timm` as alternatives on purpose.
        return found[0] if found and all(found) else []


def _constants_for_immargs(pattern: SelectionPattern) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for node in pattern.source.preorder():
        intrinsic = node.operator.intrinsic
        if intrinsic is None or not intrinsic.immediates:
            continue
        for position, operand in enumerate(node.children[1:]):
            if position in intrinsic.immediates and _is_plain_constant(operand):
                message = (
                    f"{subject(operand)} never matches: parameter {position} of '{intrinsic.record.label}' is an "
                    "ImmArg, which arrives as a target constant. Use `timm` or a TImmLeaf in place of `imm`"
                )
                labels = (Label(intrinsic.record.span, "the intrinsic is declared here"),)
                found.append(diagnostic_at(IMM_FOR_IMMARG, operand, message, labels, fixes=_to_timm(pattern, operand)))
    return found


def _is_plain_constant(node: PatternNode) -> bool:
    return node.operator.sdnode is not None and node.operator.sdnode.opcode == "ISD::Constant"


def _to_timm(pattern: SelectionPattern, operand: PatternNode) -> tuple[Fix, ...]:
    if text_of(operand.span) != "imm":
        return ()
    uses = [node for node in pattern.result.preorder() if operand.name and node.name == operand.name]
    spans = dict.fromkeys([node.span for node in (operand, *uses) if text_of(node.span) == "imm"])
    return (Fix("Write `timm`", tuple([Edit(span, "timm") for span in spans])),)
