"""Undoes what terminals, shells and web pages do to a log."""

import re
from dataclasses import dataclass
from typing import Final

from td_lsp.base.markup import valid_unicode
from td_lsp.base.text import SourceText

# A pager or a web page shows the escape character as `^[`, `␛` or `\033`.
_COLOUR_CODE: Final = re.compile(r"(?:\x1b|\^\[|␛|\\033|\\x1[bB]|\\e)(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)")
_ODD_SPACES: Final = str.maketrans(dict.fromkeys("\t\f\v\xa0\u2007\u202f\u200b\ufeff\u3000", " "))
_QUOTES: Final = "\"'`“”‘’«»"  # noqa: RUF001


@dataclass(frozen=True)
class Line:
    number: int
    """From 0."""
    offset: int
    raw: str
    text: str
    """Without colour codes, trailing space, and the closing one of a pair of quote marks."""

    def offset_of(self, column: int) -> int:
        """Returns where a column of `text` is in the log."""
        for code in _COLOUR_CODE.finditer(self.raw):
            if code.start() > column:
                break
            column += len(code.group())
        return self.offset + min(column, len(self.raw))


def lines_of(source: SourceText) -> list[Line]:
    starts = source.line_starts()
    lines = []
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], len(source.text)], strict=True)):
        raw = valid_unicode(source.text[start:end].rstrip("\r\n"))
        text = _COLOUR_CODE.sub("", raw).translate(_ODD_SPACES).rstrip()
        if text and text[-1] in _QUOTES and text[:-1].lstrip("> ").startswith(tuple(_QUOTES)):
            text = text[:-1].rstrip()
        lines.append(Line(number, start, raw, text))
    return lines
