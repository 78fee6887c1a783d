"""What a search finds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Location
from td_lsp.ide.navigation.definition import makers_of
from td_lsp.ide.views.linked_text import LinkedText

Item = TypeVar("Item")


class BadQuery(Exception):
    """Its text says what is wrong with the question."""


@dataclass(frozen=True)
class Hit:
    """`record` is the instruction itself, or the alias, pattern or encoding that leads to it."""

    instruction: str
    record: Record
    summary: str
    details: dict[str, object] = field(default_factory=dict)
    """Further members of its JSON."""

    @property
    def location(self) -> Location:
        return makers_of(self.record)[0].locate()

    def as_json(self) -> dict[str, object]:
        location = self.location
        return {"instruction": self.instruction, "file": location.path, "line": location.line, **self.details}


class Skipped:
    """The records that could not be searched, since they have an error."""

    def __init__(self) -> None:
        self.records: dict[Record, None] = {}

    def collect(self, records: Iterable[Record], read: Callable[[Record], Iterable[Item]]) -> list[Item]:
        found: list[Item] = []
        for record in records:
            with self.if_faulty(record):
                found += read(record)
        return found

    @contextmanager
    def if_faulty(self, record: Record) -> Iterator[None]:
        try:
            yield
        except Fault:
            self.records[record] = None

    def warning(self) -> str | None:
        if not self.records:
            return None
        first, *others = self.records
        rest = f"and {len(others)} more have errors, and were" if others else "has an error, and was"
        return f"'{first.label}' {rest} not searched"


def hits_text(hits: Sequence[Hit]) -> LinkedText:
    document = LinkedText()
    for hit in hits:
        location = hit.location
        document.add("  ".join(filter(None, [hit.instruction, hit.summary, f"// {location.short_name()}"])), location)
    return document


def one_line(assembly: str) -> str:
    return " ".join(assembly.split())
