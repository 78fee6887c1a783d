"""The whole way from checked patterns to a table."""

from collections.abc import Callable
from typing import Final

from td_lsp.base.releases.profile import Release
from td_lsp.isel.matcher.context import Context
from td_lsp.isel.matcher.contraction import contract
from td_lsp.isel.matcher.factoring import factor
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.isel.matcher.ordering import in_matcher_order
from td_lsp.isel.matcher.result_steps import Rewrite
from td_lsp.isel.matcher.source_steps import Match
from td_lsp.isel.matcher.steps import Block, Step
from td_lsp.isel.matcher.table import Table
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.pattern import SelectionPattern
from td_lsp.isel.target.model import Target

_DEFAULTS: Final = MatcherOptions()
_PATTERNS_PER_REPORT: Final = 1_000


def build_table(
    patterns: list[SelectionPattern],
    checker: PatternChecker,
    target: Target,
    release: Release,
    options: MatcherOptions = _DEFAULTS,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """Orders the patterns, turns each into steps, factors out what they share, and encodes the tree.

    `progress` hears the fraction of the patterns that is done, and may raise to cancel.
    """
    context = Context(checker, target)
    alternatives: list[Block] = []
    for position, pattern in enumerate(in_matcher_order(patterns, context)):
        if progress is not None and position % _PATTERNS_PER_REPORT == 0:
            progress(position / len(patterns))
        for steps in pattern_steps(pattern, context):
            alternatives.append(Block(contract(steps, context.pool)))
    root = Block(factor(alternatives) if alternatives else [])
    return Table(root, target, release.matcher, options)


def pattern_steps(pattern: SelectionPattern, context: Context) -> list[list[Step]]:
    """Returns a pattern's steps, before any optimisation. A ComplexPattern at the root has a list for each opcode."""
    match = Match(pattern, context)
    Rewrite(pattern, match, context).add_steps()
    root = pattern.source.operator.complex
    if root is None:
        return [match.steps]
    return [[context.pool.check_opcode(context.target.node(node)), *match.steps] for node in root.roots]
