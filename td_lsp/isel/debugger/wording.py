"""Puts the table's steps into words: what each asks, and why one failed or had to be assumed."""

import re
from typing import Final

from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.dag import Value, printed_type
from td_lsp.isel.debugger.walk import Finding
from td_lsp.isel.matcher import kinds
from td_lsp.isel.matcher.steps import (
    CURRENT,
    ApplyTransform,
    Branch,
    ComplexCheck,
    CopyToRegister,
    EmitNode,
    EmitValue,
    Finish,
    OpcodeCheck,
    PredicateCheck,
    Step,
    TypeCheck,
)
from td_lsp.isel.patterns.trees import kinds as pattern_kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import integer_of
from td_lsp.machine.target import Target

_IS: Final = ("is", "is not")
_HAS: Final = ("has", "does not have")
_CAN: Final = ("can", "cannot")
_SATISFIES: Final = ("satisfies", "does not satisfy")

# A verb in both senses, and its object. The step's `number` and `text` may be filled in.
_DEMANDS: Final = {
    kinds.CHECK_INTEGER: (_IS, "the constant {number}"),
    kinds.CHECK_CONDITION_CODE: (_IS, "the condition code {text}"),
    kinds.CHECK_AND_MASK: (_IS, "as good as an `and` with {number:#x}"),
    kinds.CHECK_OR_MASK: (_IS, "as good as an `or` with {number:#x}"),
    kinds.CHECK_ALL_ONES: (_IS, "a vector of all ones"),
    kinds.CHECK_ALL_ZEROS: (_IS, "a vector of all zeros"),
    kinds.CHECK_SAME: (_IS, "the same value as slot #{number}"),
    kinds.CHECK_FOLDABLE: (_CAN, "be folded into the instruction"),
    kinds.MERGE_CHAINS: (_CAN, "share one chain with the rest of the match"),
}
_ACTIONS: Final = {
    kinds.MOVE_CHILD: "go to operand {number}",
    kinds.MOVE_SIBLING: "go to operand {number} of the parent",
    kinds.MOVE_PARENT: "go back to the parent",
    kinds.RECORD: "record {subject} in slot #{number}",
    kinds.RECORD_MEMORY: "record the node's memory operand",
    kinds.CAPTURE_GLUE: "record the node's glue operand",
    kinds.CHECK_CONDITION: "check that {text}",
    kinds.CONVERT_TO_TARGET: "turn slot #{number} into a target constant",
    kinds.MERGE_CHAINS: "merge the chains of the matched nodes",
    kinds.SCOPE: "try {arms} alternatives in turn",
    kinds.SWITCH_OPCODE: "choose among {arms} cases by the node's opcode",
    kinds.SWITCH_TYPE: "choose among {arms} cases by the node's type",
}
_ONLY_RETURN: Final = re.compile(r"\s*return\s+([^;]{1,70}?)\s*;\s*")


def describe(step: Step, pattern: SelectionPattern, target: Target) -> str:
    """Says what a step does, on the way to one of its patterns."""
    subject = "the node" if step.child == CURRENT else f"operand {step.child}"
    if step.kind in _ACTIONS:
        arms = len(step.arms) if isinstance(step, Branch) else 0
        return _ACTIONS[step.kind].format(number=step.number, text=step.text, subject=subject, arms=arms)
    if isinstance(step, Finish):
        return f"turn the node into {step.node.instruction.record.label}" if step.node else "replace the node's results"
    if isinstance(step, EmitNode):
        return f"make the instruction {step.instruction.record.label}"
    if isinstance(step, EmitValue):
        is_register = step.kind is kinds.EMIT_REGISTER
        return f"make the operand {step.symbol.label if step.symbol else 'zero_reg' if is_register else step.number}"
    if isinstance(step, CopyToRegister):
        return f"copy slot #{step.number} to {step.register.label}"
    if isinstance(step, ApplyTransform):
        return f"apply {step.transform.record.label} to slot #{step.number}"
    (verb, _), wanted = _demand(step, pattern, target)
    return f"check that {f'slot #{step.number}' if isinstance(step, ComplexCheck) else subject} {verb} {wanted}"


def _demand(step: Step, pattern: SelectionPattern, target: Target) -> tuple[tuple[str, str], str]:
    if isinstance(step, OpcodeCheck):
        return _IS, step.text
    if isinstance(step, TypeCheck):
        if step.kind is kinds.CHECK_VALUE_TYPE:
            return _IS, f"the type operand {step.type.name}"
        wanted = "the pointer type" if step.is_wildcard else f"type {printed_type(step.type.name)}"
        return _HAS, f"{wanted} in result {step.number}" if step.number else wanted
    if isinstance(step, PredicateCheck):
        return _SATISFIES, _predicate(step, pattern)
    if isinstance(step, ComplexCheck):
        return _IS, f"accepted by the ComplexPattern {step.pattern.record.label} ({step.pattern.function})"
    for node in pattern.source.preorder() if step.kind is kinds.CHECK_INTEGER else ():
        if node.kind == pattern_kinds.INTRINSIC_ID and integer_of(node, target) == step.number:
            return _IS, f"the number of {node.operator.label}"
    verbs, wanted = _DEMANDS[step.kind]
    return verbs, wanted.format(number=step.number, text=step.text)


def _predicate(step: PredicateCheck, pattern: SelectionPattern) -> str:
    """Fragments with the same C++ share a step, so the name is taken from the pattern."""
    used = [call.predicate for node in pattern.source.preorder() for call in node.calls]
    predicate = next((each for each in used if each.code == step.predicate.code), step.predicate)
    short = _ONLY_RETURN.fullmatch(predicate.immediate_code or predicate.node_code)
    code = f" ({' '.join(short[1].split())})" if short and not predicate.tests else ""
    return predicate.record.label + code


class Wording:
    def __init__(self, target: Target, callbacks: Callbacks) -> None:
        self._target = target
        self._callbacks = callbacks

    def assumptions(self, finding: Finding, pattern: SelectionPattern) -> list[str]:
        if finding.step.kind is kinds.CHECK_CONDITION:
            return self._conditions(finding, pattern, None)
        (verb, _), wanted = self._demand(finding, pattern)
        return [f"{finding.subject} {verb} {wanted}"]

    def failures(self, finding: Finding, pattern: SelectionPattern) -> list[str]:
        if finding.lacks_operand is not None:
            return [f"{finding.subject} has no operand {finding.lacks_operand}"]
        if finding.step.kind is kinds.CHECK_CONDITION:
            return self._conditions(finding, pattern, False)
        (_, verb), wanted = self._demand(finding, pattern)
        return [f"{finding.subject} {verb} {wanted}{self._actually(finding)}"]

    def _demand(self, finding: Finding, pattern: SelectionPattern) -> tuple[tuple[str, str], str]:
        if finding.other is not None:
            return _IS, f"the same value as {finding.other}"
        return _demand(finding.step, pattern, self._target)

    def _actually(self, finding: Finding) -> str:
        step, node = finding.step, finding.subject.node
        if step.kind is kinds.CHECK_TYPE:
            return f": it has {(Value(node, step.number) if step.number else finding.subject).type}"
        if step.kind in (kinds.CHECK_FOLDABLE, kinds.MERGE_CHAINS):
            return ": it, or a node above it, is also needed elsewhere"
        is_about_operation = step.kind in (kinds.CHECK_OPCODE, kinds.CHECK_INTEGER)
        return f": it is {node.name}" if is_about_operation and not node.is_inline else ""

    def _conditions(self, finding: Finding, pattern: SelectionPattern, verdict: bool | None) -> list[str]:
        """The table tests a pattern's predicates and HwMode at once. This names those that had the verdict."""
        state = "true" if verdict is None else "false"
        parts = [(self._target.condition(each), f"{each.label} is {state}") for each in pattern.predicates]
        if pattern.mode is not None:
            parts.append(
                (pattern.mode_condition, f"the HwMode is {'' if verdict is None else 'not '}{pattern.mode.name}")
            )
        named = [words for code, words in parts if code and self._callbacks.condition(code) is verdict]
        return list(dict.fromkeys(named)) or [f"{finding.step.text} is {state}"]
