"""Patterns that the reference leaves out of the table without a word."""

from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.lints import DROPPED_PATTERN
from td_lsp.isel.patterns.context import Context
from td_lsp.isel.patterns.modes import named_modes
from td_lsp.isel.patterns.pattern import Checked, SelectionPattern
from td_lsp.isel.patterns.places import diagnostic_at, place_of
from td_lsp.isel.patterns.tree import Node, subject
from td_lsp.isel.patterns.wording import describe_types, mode_name


def dropped(context: Context, checked: Checked) -> list[Diagnostic]:
    node = checked.dropped
    if node is None:
        return []
    if not checked.patterns:
        message = f"This pattern is dropped, so it never matches: nothing gives {subject(node)} a type. Cast it"
        return [diagnostic_at(DROPPED_PATTERN, node, message)]
    pattern = checked.patterns[0]
    facts: dict[Node, str] = {}
    for mode in sorted(named_modes(pattern)):
        obstacle = _obstacle(pattern, mode)
        if obstacle is not None:
            facts[obstacle] = f"{facts.get(obstacle, _types(context, obstacle))}, not in {mode_name(context, mode)}"
    message = f"This pattern is dropped in every HwMode, so it never matches: {'; '.join(facts.values())}"
    labels = tuple([Label(place_of(each), fact) for each, fact in facts.items() if each is not node])
    return [diagnostic_at(DROPPED_PATTERN, node, message, labels)]


def _obstacle(pattern: SelectionPattern, mode: int) -> Node | None:
    """Returns the innermost node without a type in the mode, where a cast or a class is likely to be the cause."""
    for tree in (pattern.source, pattern.result):
        for node in tree.preorder()[::-1]:
            if any(not types.is_simple and types.lane(mode) == 0 for types in node.types):
                return node
    return None


def _types(context: Context, node: Node) -> str:
    return f"{subject(node)} is {', '.join([describe_types(context, types) for types in node.types])}"
