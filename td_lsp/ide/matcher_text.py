"""Patterns on one line each, for the documents about the matcher."""

from td_lsp.base.spans import Location
from td_lsp.isel.patterns import kinds
from td_lsp.isel.patterns.pattern import SelectionPattern
from td_lsp.isel.patterns.tree import Node


def describe_tree(node: Node, with_types: bool = True) -> str:
    """Unlike the table's notes, it holds no number that an unrelated edit could change."""
    operator = node.operator
    text = str(node.value) if operator.kind == kinds.INTEGER else operator.label
    if with_types:
        text += "".join(":" + (types.only.name if types.only else types.text) for types in node.types)
    if not node.is_leaf:
        operands = [describe_tree(child, with_types) for child in node.children if child.kind != kinds.INTRINSIC_ID]
        text = f"({text} {', '.join(operands)})" if operands else f"({text})"
    text += "".join(f"<<{call.predicate.record.label}>>" for call in node.calls)
    return f"{text}:${node.name}" if node.name else text


def describe_pattern(pattern: SelectionPattern, with_types: bool = True) -> str:
    """Without the types, it also leaves out the HwMode that they are for."""
    text = f"{describe_tree(pattern.source, with_types)} -> {describe_tree(pattern.result, with_types)}"
    condition = " ".join((pattern.condition if with_types else pattern.terms.condition).split())
    return f"{text} if {condition}" if condition else text


def location_of(pattern: SelectionPattern) -> Location:
    return pattern.record.span.locate()
