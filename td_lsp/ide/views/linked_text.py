"""A generated document whose lines lead back to the source."""

from dataclasses import dataclass

from td_lsp.base.spans import Location


@dataclass(frozen=True)
class LineLink:
    """Lines count from 0, and both ends are included."""

    line: int
    end_line: int
    location: Location


class LinkedText:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.links: list[LineLink] = []

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line in self.lines)

    def add(self, text: str = "", location: Location | None = None) -> None:
        """Appends one line or several."""
        first = len(self.lines)
        self.lines += text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if location is None:
            return
        if self.links and self.links[-1].location is location and self.links[-1].end_line == first - 1:
            first = self.links.pop().line
        self.links.append(LineLink(first, len(self.lines) - 1, location))
