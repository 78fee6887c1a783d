"""The text of one file, and the one place that converts offsets to lines and columns."""

import json
from bisect import bisect_right
from typing import Final

BYTE_ORDER_MARK: Final = "\ufeff"
UTF_8: Final = "utf-8"
UTF_16: Final = "utf-16"
UTF_32: Final = "utf-32"


class SourceText:
    """One version of a file. Offsets count characters; bytes that are not UTF-8 are kept as surrogate escapes."""

    def __init__(self, path: str, text: str, encoding: str = UTF_8, size: int | None = None) -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self.size = len(text) if size is None else size
        self._line_starts: list[int] | None = None

    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            # Each keystroke makes a new version, and a regular expression is slow on a large one.
            text = self.text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in self.text else self.text
            starts = [0]
            while start := text.find("\n", starts[-1]) + 1:
                starts.append(start)
            self._line_starts = starts
        return self._line_starts

    def line_text(self, line: int) -> str:
        """Returns a line, counted from 0, without its line end."""
        starts = self.line_starts()
        end = starts[line + 1] if line + 1 < len(starts) else len(self.text)
        return self.text[starts[line] : end].rstrip("\r\n")

    def position(self, offset: int, units: str = UTF_32) -> tuple[int, int]:
        """Returns the line and the column, both from 0. The column counts code units of the encoding `units`."""
        starts = self.line_starts()
        offset = max(0, min(offset, len(self.text)))
        line = bisect_right(starts, offset) - 1
        if units == UTF_32:
            return line, offset - starts[line]
        before = self.text[starts[line] : offset]
        return line, len(before) if before.isascii() else sum(_width(character, units) for character in before)

    def offset(self, line: int, column: int, units: str = UTF_32) -> int:
        """Inverts `position`. A place past the end of its line, or of the text, means that end."""
        starts = self.line_starts()
        if line < 0:
            return 0
        if line >= len(starts):
            return len(self.text)
        content = self.line_text(line)
        if units == UTF_32 or content.isascii():
            return starts[line] + max(0, min(column, len(content)))
        for index, character in enumerate(content):
            column -= _width(character, units)
            if column < 0:
                return starts[line] + index
        return starts[line] + len(content)


def _width(character: str, units: str) -> int:
    point = ord(character)
    if units == UTF_16:
        return 2 if point > 0xFFFF else 1
    if point < 0x80 or 0xDC80 <= point <= 0xDCFF:
        return 1
    return 2 if point < 0x800 else 3 if point < 0x10000 else 4


def decode(path: str, data: bytes) -> SourceText:
    """Reads a file's bytes. A UTF-8 byte-order mark stays in the text; UTF-16 and UTF-32 are named in `encoding`."""
    codec = json.detect_encoding(data).removesuffix("-sig")
    text = data.decode(codec, "surrogateescape" if codec == UTF_8 else "replace")
    return SourceText(path, text, codec.removesuffix("-le").removesuffix("-be"), len(data))


def encode(text: str) -> bytes:
    """Returns the bytes that `decode` read, whatever their encoding was."""
    try:
        return text.encode(UTF_8, "surrogateescape")
    except UnicodeEncodeError:  # An editor can send half of a surrogate pair.
        return text.encode(UTF_8, "surrogatepass")
