"""Markdown as plain text, for editors that would show its marks."""

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_SEPARATORS = {"root": "\n\n", "tr": "  ", "inline": "", "strong": "", "em": "", "link": ""}


def plain_text(markdown: str) -> str:
    return _text_of(SyntaxTreeNode(MarkdownIt().enable("table").parse(markdown)))


def _text_of(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type == "hr":
        return "---"
    if not node.is_root and not node.children:
        return node.content.removesuffix("\n") if node.token else ""
    text = _SEPARATORS.get(node.type, "\n").join(map(_text_of, node.children))
    return "- " + text.replace("\n", "\n  ") if node.type == "list_item" else text
