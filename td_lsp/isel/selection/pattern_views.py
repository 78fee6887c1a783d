"""A pattern in short, and as a drawing."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from td_lsp.base.spans import Location
from td_lsp.isel.patterns import kinds, tree
from td_lsp.isel.patterns.pattern import SelectionPattern
from td_lsp.isel.patterns.typesets import TypeSet, bit_numbers
from td_lsp.isel.selection.dag import Node, Value, operands_first
from td_lsp.isel.selection.drawing import trees_to_dot
from td_lsp.isel.target.model import Target


@dataclass(frozen=True)
class PatternAt:
    pattern: SelectionPattern
    index: int
    """Of its last step in the table."""

    @property
    def instruction(self) -> str:
        """The root of the result."""
        result = self.pattern.result
        return f"${result.name}" if result.is_leaf and result.name else _word(result)

    @property
    def instructions(self) -> list[str]:
        """All that the result is made of."""
        return [_word(node) for node in self.pattern.result.preorder() if node.kind == kinds.INSTRUCTION]

    @property
    def location(self) -> Location:
        return self.pattern.record.span.locate()

    @property
    def place(self) -> str:
        return short_place(self.location)

    @property
    def instantiation(self) -> Location | None:
        """The outermost `defm`, if it is in a multiclass."""
        _, *outward = self.pattern.record.chain()
        return outward[-1].span.locate() if outward else None

    @property
    def text(self) -> str:
        return f"{_brief(self.pattern.source)} -> {_brief(self.pattern.result)}"


def short_place(location: Location) -> str:
    return f"{os.path.basename(location.path)}:{location.line}"


def _word(node: tree.Node) -> str:
    return str(node.value) if node.kind == kinds.INTEGER else node.operator.label


def _head(node: tree.Node) -> str:
    word = "" if node.kind in (kinds.BARE_NAME, kinds.PLACEHOLDER) and node.name else _word(node)
    return word + "".join(f"<{call.predicate.record.label}>" for call in node.calls)


def _named(text: str, node: tree.Node) -> str:
    return f"{text}:${node.name}".lstrip(":") if node.name else text


def _children(node: tree.Node) -> list[tree.Node]:
    return [child for child in node.children if child.kind != kinds.INTRINSIC_ID]


def _brief(node: tree.Node) -> str:
    operands = ", ".join(_brief(child) for child in _children(node))
    return _named(f"({_head(node)} {operands})" if operands else _head(node), node)


def patterns_to_dot(patterns: Sequence[SelectionPattern], target: Target) -> str:
    """Draws the source and the result of each, with their types."""
    trees = []
    for pattern in patterns:
        for side, root in (("source", pattern.source), ("result", pattern.result)):
            caption = f"{side} of {pattern.record.label}" if len(patterns) > 1 else side
            trees.append((caption, operands_first([_as_graph(root, target, {})])))
    return trees_to_dot(patterns[0].record.label if len(patterns) == 1 else "", trees)


def _as_graph(node: tree.Node, target: Target, named: dict[str, Node]) -> Node:
    """A name that occurs twice is one node."""
    if node.name in named:
        return named[node.name]
    operands = [Value(_as_graph(child, target, named)) for child in _children(node)]
    types = tuple(_type_text(each, target) for each in node.types) or ("no result",)
    drawn = Node(f"${node.name}" if node.name else "", _head(node) or "node", types, operands)
    if node.name:
        named[node.name] = drawn
    return drawn


def _type_text(types: TypeSet, target: Target) -> str:
    by_number = {value_type.number: value_type.name for value_type in target.types().all}
    lanes = {mode: " or ".join(by_number[number] for number in bit_numbers(mask)) for mode, mask in types.lanes.items()}
    if len(set(lanes.values())) == 1:
        return lanes.popitem()[1]
    return ", ".join(
        f"{names} in {target.modes()[mode].name}" if mode else names for mode, names in lanes.items() if names
    )
