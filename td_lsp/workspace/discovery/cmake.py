"""Splits a `CMakeLists.txt` into its commands. Nothing is run."""

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

_TOKEN: Final = re.compile(
    r"""
      (?P<comment> \#\[(?P<comment_level>=*)\[.*?\](?P=comment_level)\] | \#[^\r\n]* )
    | (?P<bracket> \[(?P<level>=*)\[(?P<literal>.*?)\](?P=level)\] )
    | (?P<word> (?: "(?:\\.|[^"\\])*" | \\. | [^\s()\#"\\\ufeff] )+ )
    | [()]
    """,
    re.VERBOSE | re.DOTALL,
)
_VARIABLE: Final = re.compile(r"\$\{([\w./+-]+)\}")
_QUOTING: Final = re.compile(r'\\\r?\n|"|\\(?=\W)')


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Command(NamedTuple):
    name: Word
    arguments: list[Word]


def read_commands(text: str, variables: Mapping[str, list[str]]) -> Iterator[Command]:
    """Expands `variables` as they are when it comes to each command, and leaves the unknown ones as written."""
    name = Word("", 0, 0)
    arguments: list[Word] = []
    depth = 0
    for token in _TOKEN.finditer(text):
        if token["comment"]:
            continue
        if token[0] == "(":
            depth += 1
        elif token[0] == ")":
            if depth == 1:
                yield Command(name, arguments)
            depth = max(depth - 1, 0)
        elif depth == 0:
            name, arguments = Word(token[0].lower(), *token.span()), []
        elif token["bracket"]:
            arguments.append(Word(token["literal"], *token.span()))
        else:
            arguments += [Word(value, *token.span()) for value in _values(token[0], variables)]


def _values(written: str, variables: Mapping[str, list[str]]) -> list[str]:
    """A variable is a list, which makes several arguments unless it is quoted."""
    text = _VARIABLE.sub(lambda use: ";".join(variables.get(use[1], [use[0]])), _QUOTING.sub("", written))
    return [text] if written.startswith('"') else [value for value in text.split(";") if value]
