"""Puts the table's steps into words: what each asks, and why one failed or had to be assumed."""

from td_lsp.isel.debugger.checks import is_of_type
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.dag import Value, printed_type
from td_lsp.isel.debugger.walk import Finding
from td_lsp.isel.matcher.kind import Route
from td_lsp.isel.matcher.kinds import predicates
from td_lsp.isel.matcher.steps import Step, TypeCheck
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.machine.target import Target


def describe(step: Step, pattern: SelectionPattern, target: Target) -> str:
    """Says what a step does, on the way to one of its patterns."""
    kind, route = step.kind, Route(pattern, target, printed_type)
    if kind.says is not None:
        return kind.says(step, route)
    subject = step.place if kind.subject_slot is None else f"slot #{kind.subject_slot(step)}"
    return f"check that {subject} {kind.verb[0]} {_wanted(step, route)}"


def _wanted(step: Step, route: Route) -> str:
    assert step.kind.wants is not None, "a step that can fail says what it wants"
    return step.kind.wants(step, route)


class Wording:
    def __init__(self, target: Target, callbacks: Callbacks) -> None:
        self._target = target
        self._callbacks = callbacks

    def assumptions(self, finding: Finding, pattern: SelectionPattern) -> list[str]:
        if finding.step.kind is predicates.CHECK_CONDITION:
            return self._conditions(finding, pattern, None)
        if modes := self._fitting_modes(finding):
            return [f"the HwMode is {' or '.join(modes)}"]
        return [f"{finding.subject} {finding.step.kind.verb[0]} {self._wanted(finding, pattern)}"]

    def failures(self, finding: Finding, pattern: SelectionPattern) -> list[str]:
        if finding.lacks_operand is not None:
            return [f"{finding.subject} has no operand {finding.lacks_operand}"]
        if finding.step.kind is predicates.CHECK_CONDITION:
            return self._conditions(finding, pattern, False)
        failure = f"{finding.subject} {finding.step.kind.verb[1]} {self._wanted(finding, pattern)}"
        return [f"{failure}: {finding.instead}" if finding.instead else failure]

    def _fitting_modes(self, finding: Finding) -> list[str]:
        """For a type that depends on the HwMode, returns the modes in which the value surely has it."""
        step, value = finding.step, finding.subject
        if not isinstance(step, TypeCheck) or step.type.only is not None:
            return []
        actual = (Value(value.node, step.number) if step.number else value).type
        return [step.type.modes[mode].name for mode, each in step.type.by_mode.items() if is_of_type(actual, each)]

    def _wanted(self, finding: Finding, pattern: SelectionPattern) -> str:
        if finding.other is not None:
            return f"the same value as {finding.other}"
        return _wanted(finding.step, Route(pattern, self._target, printed_type))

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
