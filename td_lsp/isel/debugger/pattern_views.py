"""A pattern in short, and as a drawing."""

from collections.abc import Sequence
from dataclasses import dataclass

from td_lsp.base.spans import Location
from td_lsp.isel.debugger.dag import DagNode, Value, operands_first
from td_lsp.isel.debugger.drawing import trees_to_dot
from td_lsp.isel.patterns.explaining.wording import describe_lane
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.trees import kinds, tree
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import sketch
from td_lsp.isel.patterns.types.typesets import TypeSet


@dataclass(frozen=True)
class PatternAt:
    pattern: SelectionPattern
    index: int
    """Of its last step in the table."""

    @property
    def instruction(self) -> str:
        """The root of the result."""
        result = self.pattern.result
        return f"${result.name}" if result.is_leaf and result.name else _head(result)

    @property
    def instructions(self) -> list[str]:
        """All that the result is made of."""
        return [node.operator.label for node in self.pattern.result.preorder() if node.kind == kinds.INSTRUCTION]

    @property
    def location(self) -> Location:
        return self.pattern.record.span.locate()

    @property
    def place(self) -> str:
        return self.location.short_name()

    @property
    def instantiation(self) -> Location | None:
        """The outermost `defm`, if it is in a multiclass."""
        _, *outward = self.pattern.record.chain()
        return outward[-1].span.locate() if outward else None

    @property
    def text(self) -> str:
        return f"{sketch(self.pattern.source)} -> {sketch(self.pattern.result)}"


def patterns_to_dot(patterns: Sequence[SelectionPattern], context: PatternContext) -> str:
    """Draws the source and the result of each, with their types."""
    trees = []
    for pattern in patterns:
        for side, root in (("source", pattern.source), ("result", pattern.result)):
            caption = f"{side} of {pattern.record.label}" if len(patterns) > 1 else side
            trees.append((caption, operands_first([_as_graph(root, context, {})])))
    return trees_to_dot(patterns[0].record.label if len(patterns) == 1 else "", trees)


def _as_graph(node: tree.PatternNode, context: PatternContext, named: dict[str, DagNode]) -> DagNode:
    """A name that occurs twice is one node."""
    if node.name in named:
        return named[node.name]
    children = [child for child in node.children if child.kind != kinds.INTRINSIC_ID]
    operands = [Value(_as_graph(child, context, named)) for child in children]
    types = tuple(_type_text(each, context) for each in node.types) or ("no result",)
    drawn = DagNode(f"${node.name}" if node.name else "", _head(node), types, operands)
    if node.name:
        named[node.name] = drawn
    return drawn


def _type_text(types: TypeSet, context: PatternContext) -> str:
    """Short enough for a box: `i32, i64 in Wide`."""
    modes = context.target.modes()
    lanes = [(describe_lane(context.space, mask), mode) for mode, mask in types.meaning.lanes.items() if mask]
    return ", ".join(f"{names} in {modes[mode].name}" if mode else names for names, mode in lanes) or "no type"


def _head(node: tree.PatternNode) -> str:
    alone = node.with_children([])
    alone.name = ""
    return "node" if node.kind == kinds.BARE_NAME else sketch(alone).strip("()")
