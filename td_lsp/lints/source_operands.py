"""Operands of a source pattern that are never matched or tested as they are written."""

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label
from td_lsp.base.rules.lints import IMM_FOR_IMMARG, UNTESTED_PREDICATE
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at, text_of
from td_lsp.isel.patterns.trees.tree import PatternNode, subject


def constants_for_immargs(pattern: SelectionPattern, nodes: list[PatternNode]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for node in nodes:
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


def untested_predicates(pattern: SelectionPattern, nodes: list[PatternNode]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for node in nodes:
        if node.operator.kind != kinds.COMPLEX_CALL:
            continue
        for operand in node.children:
            fragments = [call.predicate.record for call in operand.calls]
            if fragments and not _only_repeats_operand(pattern, operand.fragment or fragments[-1]):
                message = (
                    f"The predicate of '{fragments[-1].label}' is never tested: {subject(operand)} is an operand of "
                    f"the ComplexPattern '{node.operator.label}', so it is whatever that C++ function returns"
                )
                found.append(diagnostic_at(UNTESTED_PREDICATE, operand, message))
    return found


def _only_repeats_operand(pattern: SelectionPattern, fragment: Record) -> bool:
    """A def that is both an Operand and a fragment is written there for its type, as the instruction lists it."""
    for node in pattern.result.preorder():
        instruction = node.operator.instruction
        if instruction is not None:
            for operand in instruction.operands:
                if operand.record is fragment or fragment in operand.parts:
                    return True
    return False
