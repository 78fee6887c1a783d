"""The assembly string of an instruction or an InstAlias, as one variant of the syntax reads it."""

import re
from typing import Final

from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span
from td_lsp.machine.strings import span_in_string

_FIELD: Final = "AsmString"
_ALTERNATIVES: Final = re.compile(r"(?<![$\\])\{")
_BRACE: Final = re.compile(r"\{|(?<!\\)\}")
_SPECIAL: Final = re.compile(r"\\.?|\$\$|\$\{(\w*)(?::(\w*))?\}?|\$(\w*)", re.ASCII | re.DOTALL)
_MNEMONIC: Final = re.compile(r"\s*([^\s$]*)")
_ESCAPED: Final = ("\\n", "\\t", "\\$", "\\{", "\\|", "\\}", "\\\\")


class Reference:
    """`$name`, `${name}` or `${name:modifier}`, from `start` to `end`. In `${:modifier}` the name is empty."""

    __slots__ = ("end", "is_closed", "modifier", "name", "name_start", "start")

    def __init__(self, found: re.Match[str]) -> None:
        has_braces = found[3] is None
        self.start = found.start()
        self.end = found.end()
        self.name: str = found[1] if has_braces else found[3]
        self.name_start = self.start + (2 if has_braces else 1)
        self.modifier: str | None = found[2]
        self.is_closed = not has_braces or found[0].endswith("}")


class AssemblyText:
    """`text` has just one side of each `{first|second}`. All offsets count in it."""

    __slots__ = ("_kept", "record", "text")

    def __init__(self, record: Record, variant: int = 0) -> None:
        written = read_string(record, _FIELD)
        self.record = record
        self._kept = _kept_ranges(written, variant)
        self.text = written if len(self._kept) == 1 else "".join([written[start:end] for start, end in self._kept])

    def mnemonic(self) -> str:
        """Returns the first word, up to any operand that is printed as a part of it."""
        found = _MNEMONIC.match(self.text)
        return found[1] if found else ""

    def references(self) -> list[Reference]:
        """Returns them as the printer reads them, malformed ones included."""
        return [Reference(found) for found in _SPECIAL.finditer(self.text) if found.lastindex]

    def bad_escapes(self) -> list[tuple[int, int]]:
        if "\\" not in self.text:
            return []
        escapes = [found for found in _SPECIAL.finditer(self.text) if found[0].startswith("\\")]
        return [found.span() for found in escapes if found[0] not in _ESCAPED]

    def span(self, start: int, end: int) -> Span | None:
        """Returns where that part was written, unless it was pasted together. It is too slow to ask of every record."""
        if start >= end:
            return None
        first, last = self._written_offset(start), self._written_offset(end - 1)
        return span_in_string(self.record, _FIELD, first, last + 1) if last - first < end - start else None

    def place(self, start: int, end: int) -> Span:
        """Like `span`, but settles for the start of the part, or else for the whole string."""
        return self.span(start, end) or self.span(start, min(start + 1, end)) or self.record.span_of(_FIELD)

    def _written_offset(self, offset: int) -> int:
        for start, end in self._kept:
            if offset < end - start:
                return start + offset
            offset -= end - start
        return self._kept[-1][1]


def _kept_ranges(written: str, variant: int) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    position = 0
    while opening := _ALTERNATIVES.search(written, position):
        ranges.append((position, opening.start()))
        closing = _closing_brace(written, opening.end())
        # A `|` divides even inside inner braces. A variant that has no side gets nothing.
        sides = written[opening.end() : closing].split("|")
        if 0 <= variant < len(sides):
            start = opening.end() + sum([len(side) + 1 for side in sides[:variant]])
            ranges.append((start, start + len(sides[variant])))
        position = min(closing + 1, len(written))
    ranges.append((position, len(written)))
    return ranges


def _closing_brace(written: str, start: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(written, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return len(written)
