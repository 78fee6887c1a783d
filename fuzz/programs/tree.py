"""A generated program as a tree, so that it can be made smaller and still make sense."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field


@dataclass
class Node:
    parts: "list[str | Node]"
    kind: str = ""
    """Any node below it of the same kind can take its place."""
    simplest: list[str] = field(default_factory=list)
    """Texts that can take its place. One that may be left out has the empty text."""

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def children(self) -> "list[Node]":
        return [part for part in self.parts if isinstance(part, Node)]

    def descendants(self) -> "Iterator[Node]":
        for child in self.children():
            yield child
            yield from child.descendants()


def optional(*parts: str | Node, kind: str = "") -> Node:
    return Node(list(parts), kind, [""])


def shrink(root: Node, still_differs: Callable[[str], bool]) -> str:
    """Simplifies the tree in place until no single step keeps the difference."""
    refused: set[str] = set()

    def simplify(node: Node) -> bool:
        before, length = node.parts, len(str(node))
        below = [each.parts for each in node.descendants() if node.kind and each.kind == node.kind]
        for parts in [*([text] for text in node.simplest), *below]:
            node.parts = list(parts)
            if len(str(node)) < length and (text := str(root)) not in refused:
                if still_differs(text):
                    return True
                refused.add(text)
        node.parts = before
        return any([simplify(child) for child in reversed(node.children())])  # noqa: C419 (each one gets its turn)

    while simplify(root):
        pass
    return str(root)
