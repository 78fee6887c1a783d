"""Columns in a file that the editor has not opened, as it will count them once it has decoded the file."""

import re
from typing import Final

from td_lsp.base.text import BYTE_ORDER_MARK, UTF_8, SourceText

_STRAY_BYTE: Final = re.compile("[\udc80-\udcff]")
_UNSURE: Final = re.compile("[^\0-\x7f]{2}|[^\0-\x7f\udc80-\udcff]")


def position_when_opened(source: SourceText, offset: int, units: str) -> tuple[int, int]:
    """Editors drop a byte-order mark. A byte that is not UTF-8 becomes a character, which takes two in UTF-8."""
    line, column = source.position(offset, units)
    if line == 0 and offset > 0 and source.text.startswith(BYTE_ORDER_MARK):
        column -= source.position(1, units)[1]
    if units == UTF_8:
        column += len(_STRAY_BYTE.findall(source.text, source.line_starts()[line], offset))
    return line, column


def is_column_sure(source: SourceText, offset: int) -> bool:
    """In a file that is not UTF-8, two bytes in a row may be one character or two: only the editor can tell."""
    line_start = source.line_starts()[source.position(offset)[0]]
    return not (_UNSURE.search(source.text, max(line_start, _start_of(source)), offset) and _has_stray_bytes(source))


def _start_of(source: SourceText) -> int:
    return int(source.text.startswith(BYTE_ORDER_MARK))


def _has_stray_bytes(source: SourceText) -> bool:
    return _STRAY_BYTE.search(source.text) is not None
