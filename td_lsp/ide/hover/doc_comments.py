"""Finds the comment that documents a declaration."""

import re
import textwrap
from typing import Final

from td_lsp.base.spans import Location
from td_lsp.base.text import SourceText
from td_lsp.syntax.lexer import tokenize

_LINE_COMMENT: Final = re.compile(r"\s*//[/!]?<?(.*)")
_RULER: Final = re.compile(r"[-=*/]{4}")
_LET_PREFIX: Final = re.compile(r"\s*let\b[^{};]*\bin\s*")
_MOST_LINES: Final = 80


def doc_comment(name: Location, above: bool = True) -> str:
    """Returns the comment directly above a name's line, or else the one at the end of that line."""
    source, line = name.source, name.line - 1
    lines = (_comment_above(source, line) if above else []) or _comment_beside(source.line_text(line))
    return textwrap.dedent("\n".join(lines)).strip()


def _comment_above(source: SourceText, line: int) -> list[str]:
    line -= 1
    while line >= 0 and _LET_PREFIX.fullmatch(source.line_text(line)):
        line -= 1
    preceding = [source.line_text(each) for each in range(line, max(-1, line - _MOST_LINES), -1)]
    if preceding and preceding[0].rstrip().endswith("*/"):
        before, opening, block = "\n".join(reversed(preceding)).rpartition("/*")
        return _block_lines(opening + block) if opening and not before.rpartition("\n")[2].strip() else []
    lines: list[str] = []
    for text in preceding:
        comment = _LINE_COMMENT.fullmatch(text)
        if comment is None or _RULER.match(comment[1].lstrip()):
            break
        lines.append(comment[1])
    return lines[::-1]


def _comment_beside(line: str) -> list[str]:
    tokens = tokenize(line)
    if not tokens or tokens[-1].kind != "COMMENT":
        return []
    comment = _LINE_COMMENT.fullmatch(tokens[-1].text)
    return [comment[1]] if comment else _block_lines(tokens[-1].text)


def _block_lines(comment: str) -> list[str]:
    return [line.strip().lstrip("*").strip() for line in comment.rstrip()[2:-2].split("\n")]
