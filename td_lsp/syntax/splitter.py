"""Cuts a preprocessed file into top-level pieces, looking only at braces, semicolons and the first word of lines.

Nothing here depends on parentheses or angle brackets being closed, so such a slip stays in its statement.
"""

import re
from bisect import bisect_left
from typing import Final

from td_lsp.syntax import lexer
from td_lsp.syntax.braces import missing_braces
from td_lsp.syntax.cuts import CLOSING, INCLUDE, OPENING, STATEMENT, Cuts, paired
from td_lsp.syntax.lexer import match_end, skip_trivia

_KEYWORD: Final = rf"(?:{'|'.join(lexer.STATEMENT_KEYWORDS)}|include)\b"
_LITERAL: Final = rf"{lexer.STRING_PATTERN}|{lexer.CODE_PATTERN}|\[(?!\{{)"
_IN_HEAD: Final = re.compile(
    rf'(?:[^{{}};"\[/\r\n]++|[\r\n][ \t\r\n]*+(?!{_KEYWORD})|{_LITERAL}|/(?![/*]))*+', re.ASCII
)
_IN_BRACES: Final = re.compile(rf'(?:[^{{}}"\[/]++|{_LITERAL}|{lexer.LINE_COMMENT_PATTERN}|/(?!\*))*+')
_STARTS_STATEMENT: Final = re.compile(_KEYWORD, re.ASCII)
_AWAITS_STATEMENT: Final = re.compile(r"(?<![\w$!])(?:in|then|else)\Z", re.ASCII)
_ELSE: Final = re.compile(r"else\b", re.ASCII)
_CONTINUES_AFTER_BRACE: Final = re.compile(r"[-,;:=>)\]{\[.#0-9]|(?:in|then|else)\b", re.ASCII)
_STARTS_BLOCK: Final = re.compile(r"(?:let|defset)\b", re.ASCII)
_INCLUDE: Final = re.compile(r"include\b", re.ASCII)
# An include may supply any part of a statement, and the others are plain names in old releases.
_MAY_CONTINUE: Final = re.compile(r"(?:include|dump|deftype)\b", re.ASCII)
_STRING: Final = re.compile(lexer.STRING_PATTERN)
_UNINDENTED_STATEMENT: Final = re.compile(rf"[\r\n](?={_KEYWORD})", re.ASCII)
_COMPARED_AT_ONCE: Final = 4096


def split(text: str) -> Cuts:
    cuts = _Splitter(text, []).run()
    if cuts.is_regular and cuts.pair_up():
        return cuts
    return paired(_Splitter(text, missing_braces(text)).run(), text)


def split_again(text: str, old_text: str, old: Cuts) -> Cuts:
    """Returns `split(text)`, reading only the part that differs from `old_text`."""
    if not old.is_regular:
        return split(text)
    same_head = _common_length(text, old_text, min(len(text), len(old_text)), False)
    same_tail = _common_length(text, old_text, min(len(text), len(old_text)) - same_head, True)
    shift = len(text) - len(old_text)
    # A piece's end depends on the token after it, and typing can join that token to the piece before.
    kept = max(0, bisect_left(old.ends, same_head) - 2)
    splitter = _Splitter(text, [])
    cuts = splitter.cuts = Cuts(old.kinds[:kept], old.starts[:kept], old.ends[:kept], True)
    offset = skip_trivia(text, old.ends[kept - 1] if kept else 0)
    while offset < len(text):
        if offset >= len(text) - same_tail:
            twin = bisect_left(old.starts, offset - shift)
            if twin < len(old.starts) and old.starts[twin] == offset - shift:
                for index in range(twin, len(old.starts)):
                    cuts.add(old.kinds[index], old.starts[index] + shift, old.ends[index] + shift)
                break
        offset = skip_trivia(text, splitter.cut(offset))
    return cuts if cuts.is_regular and cuts.pair_up() else split(text)


def _common_length(first: str, second: str, most: int, from_end: bool) -> int:
    length, step = 0, _COMPARED_AT_ONCE
    while step:
        reach = length + step
        if reach > most:
            is_same = False
        elif from_end:
            is_same = first.endswith(second[len(second) - reach : len(second) - length], 0, len(first) - length)
        else:
            is_same = first.startswith(second[length:reach], length)
        if is_same:
            length = reach
        else:
            step //= 2
    return length


class _Splitter:
    def __init__(self, text: str, missing: list[int]) -> None:
        self.text = text
        self.missing = missing[::-1]
        """The places where a `}` is taken to be, nearest last."""
        self.cuts = Cuts([], [], [], True)

    def run(self) -> Cuts:
        offset = skip_trivia(self.text, 0)
        while offset < len(self.text):
            while self.missing and self.missing[-1] <= offset:
                self.missing.pop()
                self.cuts.add(CLOSING, offset, offset)
            offset = skip_trivia(self.text, self.cut(offset))
        return self.cuts

    def cut(self, start: int) -> int:
        """Adds the piece that starts here, and returns its end."""
        text = self.text
        if text.startswith("}", start):
            kind, end = CLOSING, start + 1
        elif _INCLUDE.match(text, start):
            name = skip_trivia(text, start + len("include"))
            end = match_end(_STRING, text, name)
            kind, end = INCLUDE, end if end > name else start + len("include")
        else:
            kind, end = self._statement(start)
        self.cuts.add(kind, start, end)
        return end

    def _statement(self, start: int) -> tuple[int, int]:
        text = self.text
        offset = end = start
        while True:
            stop = match_end(_IN_HEAD, text, offset)
            if stop > offset:
                end = offset + len(text[offset:stop].rstrip(" \t\r\n"))
            if stop == len(text) or text.startswith("}", stop):
                return STATEMENT, end
            if text.startswith(";", stop):
                end = stop + 1
                offset = skip_trivia(text, end)
                if not _ELSE.match(text, offset):
                    return STATEMENT, end
            elif text.startswith("{", stop):
                if _STARTS_BLOCK.match(text, start) and _opens_block(text, start, stop):
                    return OPENING, stop + 1
                end = self._after_braces(stop)
                offset = skip_trivia(text, end)
                if not _CONTINUES_AFTER_BRACE.match(text, offset):
                    return STATEMENT, end
            elif text.startswith("[", stop):
                return STATEMENT, self._after_open_code(stop)
            else:
                offset = skip_trivia(text, stop)
                if text.startswith("/*", offset):
                    return STATEMENT, len(text)
                if _starts_next_statement(text, end, offset):
                    return STATEMENT, end

    def _after_braces(self, offset: int) -> int:
        text = self.text
        depth = 0
        while offset < len(text):
            if text.startswith("{", offset):
                depth += 1
                offset += 1
            elif text.startswith("}", offset):
                depth -= 1
                offset += 1
                if depth == 0:
                    return offset
            elif text.startswith("[", offset):
                return self._after_open_code(offset)
            else:
                offset = lexer.comment_end(text, offset)
                if offset < 0:
                    break
            offset = match_end(_IN_BRACES, text, offset)
            while self.missing and self.missing[-1] <= offset:
                place = self.missing.pop()
                depth -= 1
                if depth == 0:
                    return place
        self.cuts.is_regular = False
        return len(text)

    def _after_open_code(self, offset: int) -> int:
        # Learning that a block is open takes reading the rest of the text, so only one is recovered from.
        following = _UNINDENTED_STATEMENT.search(self.text, offset) if self.cuts.is_regular else None
        self.cuts.is_regular = False
        return len(self.text) if following is None else following.start()


def _starts_next_statement(text: str, end: int, offset: int) -> bool:
    """Whether the statement that so far ends at `end` lacks its ending, as another starts at `offset`."""
    if not _STARTS_STATEMENT.match(text, offset) or _AWAITS_STATEMENT.search(text, max(0, end - len("then")), end):
        return False
    if not _MAY_CONTINUE.match(text, offset):
        return True
    # It is meant to continue if it is indented, or if something has to follow.
    return text[offset - 1] in "\r\n" and text[end - 1] not in "[(<,:=#"


def _opens_block(text: str, start: int, brace: int) -> bool:
    """Whether the brace opens a plain `let` or `defset` block, even one that lacks its `in`."""
    names = [lexer.KIND_NAMES[kind] for kind in lexer.scan(text[start:brace]).kinds]
    keywords = {name for name in names if name in lexer.STATEMENT_KEYWORDS}
    if keywords != {"let"}:
        return keywords == {"defset"}
    return names[-1] == "in" or _STARTS_STATEMENT.match(text, skip_trivia(text, brace + 1)) is not None
