"""The values of numbers and strings."""

import re
from typing import Final

from td_lsp.syntax import nodes
from td_lsp.syntax.faults import failure

_ESCAPE: Final = re.compile(r"\\(.)")
_ESCAPED: Final = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "n": "\n"}
_MOST_DECIMAL_DIGITS: Final = 20


def integer(text: str, start: int, end: int, clamps_decimals: bool) -> nodes.Integer:
    word = text[start:end]
    if word.startswith("0x"):
        value = int(word, 16)
    elif len(word) < _MOST_DECIMAL_DIGITS - 1:
        return nodes.Integer(start, end, int(word))
    else:
        # Python refuses to convert thousands of digits, and one more than fit is enough to be out of range.
        value = int(word.lstrip("+-0")[: _MOST_DECIMAL_DIGITS + 1] or "0") * (-1 if word.startswith("-") else 1)
        if clamps_decimals:
            value = max(-(1 << 63), min(value, (1 << 63) - 1))
    return nodes.Integer(start, end, _wrapped(value, start, end))


def binary(text: str, start: int, end: int) -> nodes.Binary:
    return nodes.Binary(start, end, _wrapped(int(text[start:end], 2), start, end), end - start - len("0b"))


def _wrapped(value: int, start: int, end: int) -> int:
    if not -(1 << 63) <= value < 1 << 64:
        raise failure(start, end, "Number out of range: it does not fit in 64 bits")
    return value - (1 << 64) if value >= 1 << 63 else value


def string(text: str, start: int, end: int) -> nodes.String:
    content = text[start + 1 : end - 1]
    if "\\" not in content:
        return nodes.String(start, end, content)
    for escape in _ESCAPE.finditer(text, start, end):
        if escape[1] not in _ESCAPED:
            message = f"Invalid escape in string literal: '{escape[0]}'. TableGen has only \\\\, \\', \\\", \\t and \\n"
            raise failure(escape.start(), escape.end(), message)
    return nodes.String(start, end, unescaped(content))


def unescaped(content: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[0]), content)
