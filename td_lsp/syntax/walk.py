"""Walks over any syntax tree."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from td_lsp.syntax import nodes

# The parts of each kind of node, in the order in which they are written. Leaves have no entry.
_PARTS: Final[dict[type, Callable[[Any], Sequence[nodes.SyntaxNode | None]]]] = {
    nodes.ListOf: lambda node: [node.element],
    nodes.BitsLiteral: lambda node: node.items,
    nodes.ListLiteral: lambda node: [*node.items, node.element],
    nodes.DagItem: lambda node: [node.value, node.name],
    nodes.DagLiteral: lambda node: [node.operator, *node.operands],
    nodes.Argument: lambda node: [node.name, node.value],
    nodes.Instantiation: lambda node: [node.name, *node.arguments],
    nodes.Operation: lambda node: [node.name, node.type, *node.operands],
    nodes.FieldAccess: lambda node: [node.base, node.field],
    nodes.Range: lambda node: [node.first, node.last],
    nodes.BitSlice: lambda node: [node.base, *node.ranges],
    nodes.ListSlice: lambda node: [node.base, *node.ranges],
    nodes.Paste: lambda node: [node.left, node.right],
    nodes.Parameter: lambda node: [node.type, node.name, node.default],
    nodes.Parent: lambda node: [node.name, *node.arguments],
    nodes.FieldDeclaration: lambda node: [node.type, node.name, node.value],
    nodes.Assignment: lambda node: [node.name, *node.ranges, node.value],
    nodes.Defvar: lambda node: [node.name, node.value],
    nodes.Deftype: lambda node: [node.name, node.type],
    nodes.Assert: lambda node: [node.condition, node.message],
    nodes.Dump: lambda node: [node.message],
    nodes.Class: lambda node: [node.name, *node.parameters, *node.parents, *node.body],
    nodes.Def: lambda node: [node.name, *node.parents, *node.body],
    nodes.Multiclass: lambda node: [node.name, *node.parameters, *node.parents, *node.body],
    nodes.Defm: lambda node: [node.name, *node.parents],
    nodes.Defset: lambda node: [node.type, node.name, *node.body],
    nodes.Let: lambda node: [*node.bindings, *node.body],
    nodes.Foreach: lambda node: [node.variable, *node.ranges, *node.body],
    nodes.If: lambda node: [node.condition, *node.then, *node.otherwise],
    nodes.LetOpening: lambda node: node.bindings,
    nodes.DefsetOpening: lambda node: [node.type, node.name],
    nodes.BrokenOpening: lambda node: [node.name],
    nodes.Broken: lambda node: [name for _, name in node.declared],
}


def children(node: nodes.SyntaxNode) -> list[nodes.SyntaxNode]:
    parts = _PARTS.get(type(node))
    return [] if parts is None else [part for part in parts(node) if part is not None]


def walk(node: nodes.SyntaxNode) -> list[nodes.SyntaxNode]:
    """Returns the node and all below it, each before its children."""
    found: list[nodes.SyntaxNode] = []
    pending = [node]
    while pending:
        found.append(pending.pop())
        pending.extend(children(found[-1])[::-1])
    return found


def path_to(node: nodes.SyntaxNode, offset: int) -> list[nodes.SyntaxNode]:
    """Returns the node and those below it that hold a place, outermost first. A node holds its own end too."""
    path = [node]
    while holders := [child for child in children(path[-1]) if child.start <= offset <= child.end]:
        path.append(holders[-1])
    return path
