"""Parses as many statements of a C++ function body as the grammar covers."""

import re
from functools import cache, lru_cache
from typing import Final

from lark import Lark, Token, Tree, UnexpectedInput

Syntax = Tree[Token]

_COMMENT_OR_STRING: Final = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"', re.DOTALL)
_INCREMENT: Final = re.compile(r"\+\+|--")
_UNKNOWN_REST: Final = "return unknown();"


@cache
def _parser() -> Lark:
    return Lark.open_from_package(__name__.rpartition(".")[0], "grammar.lark", parser="lalr")


@lru_cache(maxsize=8192)
def parse_body(code: str) -> Syntax:
    """From the first statement that is not understood, the body returns an unknown value."""
    bare = _COMMENT_OR_STRING.sub(lambda found: " " * len(found.group()), code)
    # The grammar would read `--Count` as two signs.
    if increment := _INCREMENT.search(bare):
        code = code[: _statement_start(bare, increment.start())] + _UNKNOWN_REST
    try:
        return _parser().parse(code)
    except UnexpectedInput as fault:
        understood = code[: _statement_start(bare, fault.pos_in_stream or 0)]
    try:
        return _parser().parse(understood + _UNKNOWN_REST)
    except UnexpectedInput:
        return _parser().parse(_UNKNOWN_REST)


def _statement_start(code: str, position: int) -> int:
    """Returns where the outermost statement that holds the position begins."""
    depth = start = 0
    for offset, character in enumerate(code[:position]):
        depth += (character in "({") - (character in ")}")
        if depth == 0 and character in ";}":
            start = offset + 1
    return start
