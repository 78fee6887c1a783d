"""The text of one file, and the one place that converts offsets to lines and columns."""

import re
from bisect import bisect_right
from typing import Final

_LINE_END: Final = re.compile(r"\r\n|\r|\n")


class SourceText:
    """One version of a file. Offsets count characters; bytes that are not UTF-8 are kept as surrogate escapes."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._line_starts: list[int] | None = None

    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            self._line_starts = [0] + [end.end() for end in _LINE_END.finditer(self.text)]
        return self._line_starts

    def position(self, offset: int) -> tuple[int, int]:
        """Returns the line and the column in characters, both from 0."""
        starts = self.line_starts()
        line = bisect_right(starts, offset) - 1
        return line, offset - starts[line]
