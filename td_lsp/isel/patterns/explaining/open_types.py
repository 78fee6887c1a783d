"""Explains types that inference left open, and offers the casts that would settle them."""

from typing import Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.base.diagnostics import Edit, Fix, Label
from td_lsp.base.rules.patterns import CANNOT_INFER_TYPE
from td_lsp.base.spans import Span, text_of
from td_lsp.isel.patterns.explaining.wording import describe_types
from td_lsp.isel.patterns.trees.places import fault_at, place_of, whole_of
from td_lsp.isel.patterns.trees.tree import PatternNode, subject
from td_lsp.isel.patterns.types.context import TypeContext
from td_lsp.isel.patterns.types.typesets import is_single

_MOST_FIXES: Final = 16
_MOST_LABELS: Final = 4
_LONGEST_EXAMPLE: Final = 40


def open_type_fault(context: TypeContext, trees: list[PatternNode], headline: str) -> Fault:
    if not context.knows_legal_types:
        return follow_on(trees[0].span)
    nodes = [node for tree in trees for node in tree.preorder() if not all(types.is_settled for types in node.types)]
    node = next((each for each in nodes if _can_be_cast(each)), nodes[0])
    types = next(types for types in node.types if not types.is_settled)
    message = f"{headline}: {subject(node)} could be {describe_types(context, types)}"
    fixes: list[Fix] = []
    if _can_be_cast(node):
        undecided = 0
        for mask in types.lanes.values():
            undecided |= 0 if is_single(mask) else mask
        names = [member.record.name for member in context.space.members(undecided)]
        fixes = [_cast_fix(node, name) for name in names[:_MOST_FIXES]]
        text = text_of(whole_of(node))
        example = text if len(text) <= _LONGEST_EXAMPLE and "\n" not in text else "..."
        message += f". A cast would settle it, as in ({names[0]} {example})"
    elif node.fragment is not None and node.extent is None:
        message += f". It is inside the fragment '{node.fragment.label}', where a cast would settle it"
    others = {place_of(each): each for each in nodes if place_of(each) != place_of(node)}
    labels = [Label(span, f"the type of {subject(each)} is open too") for span, each in others.items()]
    return fault_at(CANNOT_INFER_TYPE, node, message, tuple(labels[:_MOST_LABELS]), fixes=tuple(fixes))


def _can_be_cast(node: PatternNode) -> bool:
    return node.extent is not None and len(node.types) == 1


def _cast_fix(node: PatternNode, name: str) -> Fix:
    whole = whole_of(node)
    before, after = Span(whole.anchor, whole.start, whole.start), Span(whole.anchor, whole.end, whole.end)
    return Fix(f"Cast {subject(node).strip('`')} to {name}", (Edit(before, f"({name} "), Edit(after, ")")))
