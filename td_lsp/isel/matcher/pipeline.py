"""The whole way from checked patterns to a table."""

from collections.abc import Callable
from typing import Final

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.contraction import contract
from td_lsp.isel.matcher.factoring import factor
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.isel.matcher.ordering import in_matcher_order
from td_lsp.isel.matcher.result_steps import Rewrite
from td_lsp.isel.matcher.roots import implied_opcodes
from td_lsp.isel.matcher.source_steps import Match
from td_lsp.isel.matcher.steps import Block, Step
from td_lsp.isel.matcher.table import Table
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern

_DEFAULTS: Final = MatcherOptions()
_PATTERNS_PER_REPORT: Final = 1_000


def build_table(
    patterns: list[SelectionPattern],
    checker: PatternChecker,
    options: MatcherOptions = _DEFAULTS,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """Orders the patterns, turns each into steps, factors out what they share, and encodes the tree.

    `progress` hears the fraction of the patterns that is done, and may raise to cancel.
    """
    context = MatcherContext(checker)
    alternatives: list[Block] = []
    for position, pattern in enumerate(in_matcher_order(patterns, context)):
        if progress is not None and position % _PATTERNS_PER_REPORT == 0:
            progress(position / len(patterns))
        for steps in pattern_steps(pattern, context):
            alternatives.append(Block(contract(steps, context.pool)))
    root = Block(factor(alternatives) if alternatives else [])
    return Table(root, context.target, context.traits, options)


def pattern_steps(pattern: SelectionPattern, context: MatcherContext) -> list[list[Step]]:
    """Returns a pattern's steps, before any optimisation. A ComplexPattern at the root has a list for each opcode."""
    try:
        match = Match(pattern, context)
        Rewrite(pattern, match, context).add_steps()
    except (Fault, MemoryError):
        raise
    except Exception as error:
        raise Fault(unexpected(pattern.record.span, error)) from error
    opcodes = implied_opcodes(pattern.source, context)
    return [[context.pool.check_opcode(node), *match.steps] for node in opcodes] or [match.steps]
