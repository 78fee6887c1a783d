"""Places in source text."""

import os

from td_lsp.base.text import SourceText


class Location:
    """A range of one version of a file."""

    __slots__ = ("end", "source", "start")

    def __init__(self, source: SourceText, start: int, end: int) -> None:
        self.source = source
        self.start = start
        self.end = end

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def line(self) -> int:
        """The first line, from 1."""
        return self.source.position(self.start)[0] + 1

    def short_name(self) -> str:
        return f"{os.path.basename(self.path)}:{self.line}"


class Anchor:
    """What spans are relative to. An edit above a statement moves its anchor, so its spans stay valid."""

    def __init__(self, source: SourceText, offset: int) -> None:
        self.source = source
        self.offset = offset

    def locate(self, start: int, end: int) -> Location:
        return Location(self.source, self.offset + start, self.offset + end)


class Span:
    """A range of a statement, wherever that statement now stands."""

    __slots__ = ("anchor", "end", "start")

    def __init__(self, anchor: Anchor, start: int, end: int) -> None:
        self.anchor = anchor
        self.start = start
        self.end = end

    def locate(self) -> Location:
        return self.anchor.locate(self.start, self.end)

    def contains(self, other: "Span") -> bool:
        return self.anchor is other.anchor and self.start <= other.start and other.end <= self.end

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Span):
            return False
        return self.anchor is other.anchor and self.start == other.start and self.end == other.end

    def __hash__(self) -> int:
        return hash((id(self.anchor), self.start, self.end))


def span_in(source: SourceText, start: int, end: int) -> Span:
    """Returns a span of text that belongs to no statement."""
    return Span(Anchor(source, 0), start, end)


def text_of(span: Span) -> str:
    location = span.locate()
    return location.source.text[location.start : location.end]
