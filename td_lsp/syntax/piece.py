"""A top-level statement, or the opening or end of a top-level block."""

from bisect import bisect_right
from collections.abc import Callable

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Anchor, Location
from td_lsp.base.text import SourceText
from td_lsp.syntax import lexer, nodes
from td_lsp.syntax.builder import build
from td_lsp.syntax.building import Building
from td_lsp.syntax.cuts import CLOSING, OPENING
from td_lsp.syntax.faults import ParseFailed, SyntaxFault
from td_lsp.syntax.parser import Parser
from td_lsp.syntax.salvage import broken_opening, broken_statement


class Segment:
    """From `start` on, a piece's text is that of `source` from `offset` on."""

    def __init__(self, start: int, source: SourceText, offset: int) -> None:
        self.start = start
        self.source = source
        self.offset = offset


class Piece(Anchor):
    """It stays the same object while its text does. The tree is not kept, only the compact tape that rebuilds it."""

    def __init__(self, source: SourceText, offset: int, text: str, kind: int, parser: Parser) -> None:
        super().__init__(source, offset)
        self.text = text
        self.kind = kind
        self.parser = parser
        self.tape: bytes | None = None
        self.look_for_tape: Callable[[], None] | None = None
        """Set while another process may be parsing its file."""
        self.segments: list[Segment] | None = None
        """Set only where included text is spliced into the statement."""
        self._faults: list[SyntaxFault] | None = None

    def parse(self) -> nodes.Statement:
        if self.kind == CLOSING:
            self._faults = []
            return nodes.BlockEnd(0, len(self.text))
        building = Building(self.text, self.parser.nesting, self.parser.traits)
        try:
            statement = build(building, self._steps())
        except ParseFailed as failed:
            self._faults = [failed.fault]
            return broken_opening(self.text) if self.kind == OPENING else broken_statement(self.text)
        self._faults = building.faults
        return statement

    def record_tape(self) -> bytes | None:
        """Returns the tape, or None if the grammar refuses the text."""
        try:
            return None if self.kind == CLOSING else self._steps()
        except ParseFailed:
            return None

    def _steps(self) -> bytes:
        if self.tape is None and self.look_for_tape is not None:
            self.look_for_tape()
        if self.tape is None:
            self.tape = self.parser.tape(self.text, lexer.scan(self.text))
        return self.tape

    def problems(self) -> list[Diagnostic]:
        if self._faults is None:
            self.parse()
        return [fault.at(self) for fault in self._faults or []]

    def locate(self, start: int, end: int) -> Location:
        segments = self.segments
        if segments is None:
            return Location(self.source, self.offset + start, self.offset + end)
        starts = [segment.start for segment in segments]
        index = bisect_right(starts, start) - 1
        first, last = segments[index], segments[max(index, bisect_right(starts, end - 1) - 1)]
        if last.source is not first.source or last.offset < first.offset:
            last, end = first, starts[index + 1]
        return Location(first.source, first.offset + start - first.start, last.offset + end - last.start)

    def relative(self, path: str, offset: int) -> int | None:
        """Returns the place in `text` of a place in a file, or None if it is outside. The end counts as inside."""
        if self.segments is None:
            is_inside = path == self.source.path and 0 <= offset - self.offset <= len(self.text)
            return offset - self.offset if is_inside else None
        ends = [segment.start for segment in self.segments[1:]] + [len(self.text)]
        for segment, end in zip(self.segments, ends, strict=True):
            if segment.source.path == path and 0 <= offset - segment.offset <= end - segment.start:
                return segment.start + offset - segment.offset
        return None
