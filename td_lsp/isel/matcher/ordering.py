"""The order in which patterns are tried."""

from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode


def priority(pattern: SelectionPattern, context: MatcherContext) -> tuple[bool, bool, int, int, int]:
    """Lower comes first: scalars, integers, then what covers most, makes fewest instructions, and the smallest ones."""
    is_vector = is_fp = False
    if pattern.source.types:
        for root_type in pattern.source.types[0].by_mode.values():
            is_vector = is_vector or root_type.is_vector
            is_fp = is_fp or root_type.is_fp
    cost, code_size = result_cost(pattern.result, context)
    return is_vector, is_fp, -pattern.complexity, cost, code_size


def in_matcher_order(patterns: list[SelectionPattern], context: MatcherContext) -> list[SelectionPattern]:
    return sorted(patterns, key=lambda pattern: (priority(pattern, context), pattern.order))


def result_cost(node: PatternNode, context: MatcherContext) -> tuple[int, int]:
    """Returns the cost and the code size of a result's instructions."""
    cost = code_size = 0
    instruction = node.operator.instruction
    if instruction is not None:
        facts = context.facts(instruction)
        cost, code_size = facts.cost, facts.code_size
    for child in node.children:
        if not child.is_leaf:
            child_cost, child_size = result_cost(child, context)
            cost += child_cost
            code_size += child_size
    return cost, code_size
