"""Patterns that llvm-tblgen leaves out of the table without a word."""

from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.lints import DROPPED_PATTERN
from td_lsp.isel.patterns.context import PatternContext
from td_lsp.isel.patterns.expanding.modes import named_modes
from td_lsp.isel.patterns.explaining.wording import describe_types, either, mode_name
from td_lsp.isel.patterns.trees.pattern import Checked, SelectionPattern
from td_lsp.isel.patterns.trees.places import diagnostic_at, place_of
from td_lsp.isel.patterns.trees.tree import PatternNode, subject


def dropped(context: PatternContext, checked: Checked) -> list[Diagnostic]:
    node = checked.dropped
    if node is None:
        return []
    if not checked.patterns:
        message = f"This pattern is dropped, so it never matches: nothing gives {subject(node)} a type. Cast it"
        return [diagnostic_at(DROPPED_PATTERN, node, message)]
    pattern = checked.patterns[0]
    lacking: dict[PatternNode, list[str]] = {}
    for mode in sorted(named_modes(pattern)):
        lacking.setdefault(_obstacle(pattern, mode) or node, []).append(mode_name(context, mode))
    facts = {each: f"{subject(each)} has no type in {either(modes)}" for each, modes in lacking.items()}
    message = f"This pattern is dropped in every HwMode, so it never matches: {', and '.join(facts.values())}"
    labels = tuple([Label(place_of(each), f"this is {describe_types(context, each.types[0])}") for each in facts])
    return [diagnostic_at(DROPPED_PATTERN, next(iter(facts), node), message, labels)]


def _obstacle(pattern: SelectionPattern, mode: int) -> PatternNode | None:
    """Returns the innermost node without a type in the mode, where a cast or a class is likely to be the cause."""
    for tree in (pattern.source, pattern.result):
        for node in tree.preorder()[::-1]:
            if any(not types.is_simple and types.lane(mode) == 0 for types in node.types):
                return node
    return None
