"""Diagnostics for a terminal, each with its source lines underlined."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Final

from td_lsp.base.diagnostics import Severity
from td_lsp.base.markup import log_text, terminal_line
from td_lsp.base.spans import Location
from td_lsp.cli.formats.paths import shown_path
from td_lsp.workspace.checking.findings import Finding, Related

_STYLE_OF: Final = {
    Severity.ERROR: "1;31",
    Severity.WARNING: "1;33",
    Severity.INFORMATION: "1;32",
    Severity.HINT: "1;36",
}
_BOLD: Final = "1"
_MARGIN: Final = "1;34"
_TAB: Final = "    "
_LONGEST_LINE: Final = 160
_CONTEXT: Final = 40
_MOST_LINES: Final = 4


def format_text(findings: Sequence[Finding], coloured: bool = False) -> str:
    if not findings:
        return ""
    blocks = ["\n".join(_Block(finding, coloured).lines()) for finding in findings]
    return log_text("\n\n".join([*blocks, summary(findings)]) + "\n")


def summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    nouns = {severity: "note" if severity is Severity.INFORMATION else severity.value for severity in Severity}
    return ", ".join(f"{counts[kind]} {noun}{'s' * (counts[kind] > 1)}" for kind, noun in nouns.items() if counts[kind])


class _Block:
    """The lines of one finding."""

    def __init__(self, finding: Finding, coloured: bool) -> None:
        self._finding = finding
        self._coloured = coloured
        by_line: dict[tuple[str, int], list[Related]] = {}
        for mark in [Related(finding.location, ""), *finding.related]:
            by_line.setdefault((mark.location.path, mark.location.line), []).append(mark)
        self._marks = [mark for marks in by_line.values() for mark in marks]
        self._gutter = max(len(str(mark.location.line + _MOST_LINES)) for mark in self._marks)

    def lines(self) -> list[str]:
        finding = self._finding
        headline, *more = finding.message.rstrip("\n").split("\n")
        title = self._paint(f"{finding.severity.value}[{finding.rule.code}]", _STYLE_OF[finding.severity])
        lines = [title + self._paint(f": {terminal_line(headline)}", _BOLD)]
        lines += [f"  {terminal_line(line)}" for line in more]
        shown: tuple[str, int] | None = None
        for mark in self._marks:
            lines += self._snippet(mark, shown)
            shown = mark.location.path, _line_range(mark.location)[-1]
        remarks = [("note", note) for note in finding.notes] + [("help", fix.title) for fix in finding.fixes]
        for kind, remark in remarks:
            first, *rest = map(terminal_line, remark.split("\n"))
            lines.append(f"{self._margin('', '=')} {self._paint(kind, _BOLD)}: {first}")
            lines += [" " * (self._gutter + len(" = note: ")) + line for line in rest]
        return lines

    def _snippet(self, mark: Related, shown: tuple[str, int] | None) -> list[str]:
        """Quotes and underlines a place. `shown` is the line that was quoted last, which need not be repeated."""
        location, source = mark.location, mark.location.source
        is_primary = shown is None
        style = _STYLE_OF[self._finding.severity] if is_primary else _MARGIN
        numbers = _line_range(location) if is_primary else _line_range(location)[:1]
        is_repeat = shown == (location.path, numbers[0])
        lines = []
        if not is_repeat:
            place = f"{shown_path(location.path)}:{location.line}:{source.position(location.start)[1] + 1}"
            arrow = self._paint("-->" if is_primary else ":::", _MARGIN)
            lines += [f"{' ' * self._gutter}{arrow} {terminal_line(place)}", self._margin("", "|")]
        for number in numbers:
            text, line_start = source.line_text(number), source.line_starts()[number]
            start = location.start - line_start if number == numbers[0] else len(text) - len(text.lstrip())
            before, marked, after = _excerpt(text, start, location.end - line_start)
            if not is_repeat or len(text) > _LONGEST_LINE:
                lines.append(f"{self._margin(str(number + 1), '|')} {before}{marked}{after}".rstrip())
            underline = ("^" if is_primary else "-") * max(1, _width(marked))
            caption = self._paint(f"{underline} {terminal_line(mark.message)}".rstrip(), style)
            lines.append(f"{self._margin('', '|')} {' ' * _width(before)}{caption}")
        return lines

    def _margin(self, number: str, bar: str) -> str:
        return self._paint(f"{number.rjust(self._gutter)} {bar}", _MARGIN)

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._coloured else text


def _line_range(location: Location) -> range:
    first = location.line - 1
    last = location.source.position(max(location.start, location.end - 1))[0]
    return range(first, min(last + 1, first + _MOST_LINES))


def _excerpt(text: str, start: int, end: int) -> tuple[str, str, str]:
    """Returns what comes before, in and after a range of a line, cut short if the line is very long."""
    before, marked, after = text[:start], text[start:end], text[max(start, end) :]
    if len(text) > _LONGEST_LINE:
        if len(before) > _CONTEXT:
            before = f"...{before[-_CONTEXT:]}"
        if len(marked) > 2 * _CONTEXT:
            marked, after = marked[: 2 * _CONTEXT], "..."
        elif len(after) > _CONTEXT:
            after = f"{after[:_CONTEXT]}..."
    return _visible(before), _visible(marked), _visible(after)


def _visible(text: str) -> str:
    return terminal_line(text.replace("\t", _TAB))


def _width(text: str) -> int:
    """Returns the number of terminal cells that the text takes."""
    spacing = [character for character in text if not unicodedata.combining(character)]
    return len(spacing) + sum(unicodedata.east_asian_width(character) in "WF" for character in spacing)
