"""Says what to do about a node that cannot be selected."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Final

from td_lsp.isel.debugger.conditions.accesses import memory_fact
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.conditions.value_types import TypeObject
from td_lsp.isel.debugger.dag import UNKNOWN_TYPE, DagNode, Value, printed_type
from td_lsp.isel.debugger.inquiry import Inquiry
from td_lsp.isel.debugger.pattern_views import PatternAt
from td_lsp.isel.debugger.walk import Finding, Outcome
from td_lsp.isel.matcher.kinds import checks, predicates
from td_lsp.isel.matcher.steps import PredicateCheck, TypeCheck
from td_lsp.machine.target import Target

_MOST_CHANGES: Final = 3
_MOST_FEATURES_TRIED: Final = 8
_MOST_CONDITIONS_TRIED: Final = 40
_MOST_CHOICES: Final = 3

Changes = tuple[str, ...]


class Adviser:
    def __init__(self, target: Target, callbacks: Callbacks) -> None:
        self._target = target
        self._callbacks = callbacks
        self._subtarget = callbacks.subtarget.without_doubts()

    def advise(self, node: DagNode, inquiry: Inquiry, has_failed: bool) -> str:
        """Unless llc has failed on the node, the target's C++ may select it, and then nothing is amiss."""
        near = inquiry.nearest_outcomes()
        advice = self._on_features([*inquiry.matches, *near])
        if not inquiry.matches:
            advice = advice or self._on_memory_type(node, near) or self._on_type(near)
        return advice or (_last_resort(node, inquiry) if has_failed else "")

    def _on_features(self, outcomes: Sequence[Outcome]) -> str:
        instructions: dict[tuple[str, ...], str] = {}
        for outcome in outcomes:
            if all(finding.step.kind is predicates.CHECK_CONDITION for finding in outcome.match.missed):
                pattern = outcome.pattern
                codes = filter(None, (*map(self._target.condition, pattern.predicates), pattern.mode_condition))
                instructions.setdefault(tuple(codes), PatternAt(pattern, outcome.place).instruction)
        cures: dict[Changes, str] = {}
        for conditions, instruction in islice(instructions.items(), _MOST_CONDITIONS_TRIED):
            for changes in self._smallest_changes(conditions):
                cures.setdefault(changes, instruction)
        least = min(map(self._cost, cures), default=None)
        best = [changes for changes in cures if self._cost(changes) == least][:_MOST_CHOICES]
        choices = ", or ".join(f"`-mattr={','.join(changes)}` for {cures[changes]}" for changes in best)
        modes = [word[1:] for word in best[0] if self._is_mode(word)] if best else []
        return choices and f"add {choices}" + (f"; the triple usually sets `{modes[0]}`" if modes else "")

    def _smallest_changes(self, conditions: Sequence[str]) -> list[Changes]:
        """Returns each shortest list of features to turn on or off that leaves no condition false."""
        false = list(self._false_conditions(conditions, ()))
        words = [self._subtarget.opposite(feature) for feature in self._subtarget.catalog.read_by(" ".join(false))]
        for size in range(1, _MOST_CHANGES + 1):
            tried = combinations(words[:_MOST_FEATURES_TRIED], size)
            if found := [changes for changes in tried if not any(self._false_conditions(conditions, changes))]:
                return found
        return []

    def _false_conditions(self, conditions: Sequence[str], changes: Changes) -> Iterator[str]:
        callbacks = Callbacks(self._subtarget.changed(changes), self._callbacks.uses)
        return (code for code in conditions if callbacks.condition(code) is False)

    def _cost(self, changes: Changes) -> tuple[int, int, int]:
        return sum(map(self._is_mode, changes)), sum(word.startswith("-") for word in changes), len(changes)

    def _is_mode(self, word: str) -> bool:
        catalog = self._subtarget.catalog
        return catalog.find(word[1:]) in catalog.modes

    def _on_memory_type(self, node: DagNode, near: Sequence[Outcome]) -> str:
        actual = memory_fact(node, "getMemoryVT")
        if not isinstance(actual, TypeObject) or actual.name == UNKNOWN_TYPE:
            return ""
        nearest = [outcome for outcome in near if len(outcome.match.missed) == len(near[0].match.missed)]
        names = _either(name for outcome in nearest for name in _other_memory_types(outcome, node, actual.name))
        if not names:
            return ""
        return f"the memory type is {actual.name}, and the patterns take {names}: add one, or lower it to such a type"

    def _on_type(self, near: Sequence[Outcome]) -> str:
        findings = [finding for outcome in near for finding in outcome.match.missed]
        wrong = next(filter(None, map(_mistyped_value, near[0].match.missed)), None) if near else None
        if wrong is None:
            return ""
        steps = [each.step for each in findings if _mistyped_value(each) == wrong and isinstance(each.step, TypeCheck)]
        types = [each for step in steps for each in step.type.possible(self._callbacks.condition) if each]
        names = _either(printed_type(each.name).replace(UNKNOWN_TYPE, "a pointer") for each in types)
        return names and f"{wrong} has type {wrong.type}, and the patterns take {names}: add one, or legalise the type"


def _other_memory_types(outcome: Outcome, node: DagNode, actual: str) -> list[str]:
    steps = [finding.step for finding in outcome.match.missed if finding.subject.node is node]
    wanted = [step.predicate.memory_type for step in steps if isinstance(step, PredicateCheck)]
    return [each.name for each in wanted if each is not None and each.name != actual]


def _mistyped_value(finding: Finding) -> Value | None:
    if finding.step.kind is not checks.CHECK_TYPE or finding.lacks_operand is not None:
        return None
    return Value(finding.subject.node, finding.step.number) if finding.step.number else finding.subject


def _either(names: Iterable[str]) -> str:
    *others, last = sorted(set(names), key=lambda name: (len(name), name)) or [""]
    return f"{', '.join(others)} or {last}" if others else last


def _last_resort(node: DagNode, inquiry: Inquiry) -> str:
    if inquiry.candidates:
        first = inquiry.candidates[0]
        if not inquiry.candidates[-1].assumes:
            return "compare llc's features and sources with these, and look at the target's Select()"
        return f"find out what {first.at.instruction} lacks; llc found one of these false: {'; '.join(first.assumes)}"
    if misses := inquiry.near_misses():
        return f"add a pattern, or lower the node; the nearest, {misses[0].at.instruction}, fails: {misses[0].failed}"
    if node.name.startswith("llvm."):
        return "no pattern has this intrinsic: add one, or lower it in C++"
    if "::" in node.opcode:
        return "no pattern has this opcode: add one, or select it in the target's Select()"
    return "no pattern has this opcode: it must be expanded or custom-lowered"
