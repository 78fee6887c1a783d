"""Numbers the C++ that a table calls. The most used come first, since the first eight have opcodes of their own."""

from typing import TypeVar

from td_lsp.isel.matcher.kinds import predicates
from td_lsp.isel.matcher.steps import ApplyTransform, Block, Branch, ComplexCheck, PredicateCheck, Step
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.machine.operators.nodes import ComplexPattern, Transform

_Key = TypeVar("_Key")


class Callbacks:
    """Each dictionary maps to the numbers, and is in their order. Ties go to the one that the table uses first."""

    def __init__(self, uses: dict[Step, int], is_ranked: bool) -> None:
        conditions: dict[str, int] = {}
        complex_patterns: dict[ComplexPattern, int] = {}
        plain: dict[str, int] = {}
        with_operands: dict[str, int] = {}
        self.transforms: dict[Transform, int] = {}
        # Predicates with the same C++ share a number.
        self.predicates_by_code: dict[str, set[Predicate]] = {}
        for step, count in uses.items():
            if step.kind is predicates.CHECK_CONDITION:
                conditions[step.text] = count
            elif isinstance(step, ComplexCheck):
                complex_patterns[step.pattern] = complex_patterns.get(step.pattern, 0) + count
            elif isinstance(step, ApplyTransform):
                self.transforms.setdefault(step.transform, len(self.transforms))
            elif isinstance(step, PredicateCheck):
                code = step.body
                counts = with_operands if step.predicate.uses_operands else plain
                counts[code] = counts.get(code, 0) + count
                self.predicates_by_code.setdefault(code, set()).add(step.predicate)
        self.conditions = _rank(conditions, is_ranked)
        self.complex_patterns = _rank(complex_patterns, is_ranked)
        self.predicates = _rank(plain, is_ranked)
        self.predicates_with_operands = _rank(with_operands, is_ranked)

    def number_of(self, step: Step) -> int:
        """Returns 0 for a step that calls nothing."""
        if isinstance(step, ComplexCheck):
            return self.complex_patterns[step.pattern]
        if isinstance(step, ApplyTransform):
            return self.transforms[step.transform]
        if isinstance(step, PredicateCheck):
            predicate = step.predicate
            return (self.predicates_with_operands if predicate.uses_operands else self.predicates)[step.body]
        return self.conditions[step.text] if step.kind is predicates.CHECK_CONDITION else 0


def _rank(counts: dict[_Key, int], is_ranked: bool) -> dict[_Key, int]:
    keys = sorted(counts, key=counts.__getitem__, reverse=True) if is_ranked else list(counts)
    return {key: number for number, key in enumerate(keys)}


def count_uses(block: Block, uses: dict[Step, int]) -> None:
    """Counts the steps under a block, in the table's order."""
    for step in block.steps:
        if isinstance(step, Branch):
            for arm in step.arms:
                count_uses(arm, uses)
        else:
            uses[step] = uses.get(step, 0) + 1
