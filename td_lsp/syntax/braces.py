"""Guesses, from indentation, where a text with unclosed braces should have closed them."""

import re
from typing import Final

from td_lsp.syntax import lexer

_LINE_BREAK: Final = re.compile(r"[\r\n]([ \t]*)\Z")
_MOST_REPAIRS: Final = 8
_KEYWORDS: Final = frozenset(lexer.STATEMENT_KEYWORDS) | {"include"}
_NEVER_IN_A_RECORD: Final = _KEYWORDS - {"let", "defvar", "assert", "dump", "include"}
_DEFINES_RECORD: Final = ("def", "class")


class _Brace:
    def __init__(self, owner: str, indent: int, holds_values: bool) -> None:
        self.owner = owner
        """The keyword of its statement."""
        self.indent = indent
        """That of the line on which its statement starts."""
        self.holds_values = holds_values
        self.is_indented: bool | None = None
        self.suspect_end = -1
        """The first place where its content seems to have ended."""
        self.fallback_end = -1


class _Word:
    def __init__(self, name: str, start: int, indent: int, previous: str, previous_end: int) -> None:
        self.name = name
        self.start = start
        self.indent = indent
        """-1 unless it is the first token of its line."""
        self.previous = previous
        self.previous_end = previous_end


def missing_braces(text: str) -> list[int]:
    """Returns, in order, the places where a `}` is taken to be. Each is the end of a token."""
    words = _words(text)
    places: list[int] = []
    for _ in range(_MOST_REPAIRS):
        place = _first_missing(words, places)
        if place < 0:
            break
        places.append(place)
    return sorted(places)


def _words(text: str) -> list[_Word]:
    """Returns the braces, semicolons and keywords, and the first token of each line."""
    tokens = lexer.scan(text)
    words: list[_Word] = []
    previous, previous_end = "", 0
    for kind, start, end in zip(tokens.kinds, tokens.starts, tokens.ends, strict=True):
        name = lexer.KIND_NAMES[kind]
        line_break = _LINE_BREAK.search(text, previous_end, start) if start > previous_end else None
        indent = len(line_break[1].expandtabs()) if line_break is not None else -1 if previous else 0
        if indent >= 0 or name in _KEYWORDS or name in ("{", "}", ";"):
            words.append(_Word(name, start, indent, previous, previous_end))
        previous, previous_end = name, end
    return words


def _first_missing(words: list[_Word], repaired: list[int]) -> int:
    """Returns the likeliest place of a missing `}`, or -1 if none is missing before the end."""
    opened: list[_Brace] = []
    suspects: list[int] = []
    owner, owner_indent, line_indent = "", 0, 0
    for word in words:
        for _ in range(min(repaired.count(word.previous_end), len(opened))):
            opened.pop()
        if not opened:
            suspects.clear()
        elif _ends_before(opened[-1], word):
            suspects.append(word.previous_end)
        if word.indent >= 0:
            line_indent = word.indent
        if word.name in _KEYWORDS:
            # In a chain such as `let ... in def`, the body is indented from the leftmost part.
            is_chained = word.previous in ("in", "then", "else")
            owner, owner_indent = word.name, min(owner_indent, line_indent) if is_chained else line_indent
        elif word.name == "{":
            holds_values = word.previous in ("=", ",", "<", "(", "{") and owner != "defset"
            opened.append(_Brace(owner, owner_indent, holds_values))
        elif word.name == "}" and opened:
            closed = opened.pop()
            owner, owner_indent = closed.owner, closed.indent
    if not opened:
        return -1
    if suspects:
        return suspects[0]
    # A `let` or `defset` block is often not indented, and does no harm to the statements in it if it stays open.
    return next((brace.fallback_end for brace in opened[::-1] if brace.owner not in ("let", "defset")), -1)


def _ends_before(brace: _Brace, word: _Word) -> bool:
    """Whether this word is the first sign that the brace's content is over."""
    if brace.suspect_end >= 0:
        return False
    starts_statement = word.name in _KEYWORDS and word.previous not in ("in", "then", "else")
    is_outdented = 0 <= word.indent <= brace.indent
    if brace.is_indented is None and word.indent >= 0:
        brace.is_indented = not is_outdented
    if starts_statement and is_outdented and brace.fallback_end < 0:
        brace.fallback_end = word.previous_end
    if (
        (brace.holds_values and (word.name == ";" or starts_statement))
        or (brace.owner in _DEFINES_RECORD and word.name in _NEVER_IN_A_RECORD)
        or (brace.owner == "multiclass" and word.name in ("class", "multiclass"))
        or (starts_statement and is_outdented and bool(brace.is_indented))
        or (word.name == "}" and 0 <= word.indent < brace.indent)
    ):
        brace.suspect_end = word.previous_end
    return brace.suspect_end >= 0
