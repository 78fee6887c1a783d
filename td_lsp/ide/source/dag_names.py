"""A pattern's `$names`. They mean something only inside one def, so no scope of the language knows them."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.ide.source.combines import combine_at
from td_lsp.ide.source.spot import Spot
from td_lsp.syntax import nodes
from td_lsp.syntax.lexer import tokenize

_RECORD_STATEMENTS: Final = (nodes.Def, nodes.Defm, nodes.Class)
# In an assembly string, `$$` and `\$` are a plain dollar.
_MENTION: Final = re.compile(r"[$\\]\$|\$\{?([A-Za-z_]\w*)", re.ASCII)


@dataclass(frozen=True)
class Mention:
    """A name without its `$`, in a dag or in a string such as an instruction's assembly syntax."""

    text: str
    start: int
    end: int
    is_bound: bool
    """Whether it follows a value and a colon."""


def statement_of(spot: Spot) -> nodes.SyntaxNode:
    """Returns the def, defm or class around a spot, or failing those the innermost statement."""
    statements = [node for node in spot.nodes if isinstance(node, nodes.Statement)]
    return next((node for node in statements if isinstance(node, _RECORD_STATEMENTS)), statements[-1])


def mentions_in(text: str, start: int, end: int) -> list[Mention]:
    found: list[Mention] = []
    previous = ""
    for token in tokenize(text[start:end]):
        if token.kind in ("VARIABLE", "STRING", "CODE"):
            base, is_bound = start + token.start, token.kind == "VARIABLE" and previous == ":"
            found += (
                Mention(name[1], base + name.start(1), base + name.end(1), is_bound)
                for name in _MENTION.finditer(token.text)
                if name[1]
            )
        previous = token.kind
    return found


def names_in(string: str) -> list[str]:
    return list(filter(None, _MENTION.findall(string))) if "$" in string else []


def dag_name_at(spot: Spot) -> list[Mention]:
    """Returns every mention of the `$name` at a spot, starting with the one that binds it."""
    if "$" not in spot.piece.text:
        return []
    statement = statement_of(spot)
    mentions = mentions_in(spot.piece.text, statement.start, statement.end)
    name = next((each.text for each in mentions if each.start - 1 <= spot.offset <= each.end), None)
    defining = None if name is None else _start_in_combine_rule(spot, name)
    same = (each for each in mentions if each.text == name)
    return sorted(same, key=lambda each: (each.start != defining, not each.is_bound))


def _start_in_combine_rule(spot: Spot, name: str) -> int | None:
    """There an instruction defines its results, with or without a colon."""
    combine = combine_at(spot)
    meaning = None if combine is None else combine.meanings().get(name)
    return meaning.name.bare_span.start if meaning and meaning.name.span.anchor is spot.piece else None
