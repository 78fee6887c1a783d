"""Subregister indices: the declared ones, and those made by composing or joining them."""

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_REGISTER
from td_lsp.machine.rejection import rejection


class Index:
    """Indices refer to each other by number, which is their enum value."""

    __slots__ = ("composites", "is_artificial", "name", "parts")

    def __init__(self, name: str) -> None:
        self.name = name
        self.composites: dict[int, int] = {}
        """For an index into this one's subregister, the index that leads there in one step."""
        self.parts: tuple[int, ...] = ()
        """The indices that together make up this one."""
        self.is_artificial = True


class IndexTable:
    def __init__(self, program: Program) -> None:
        records = program.by_name(program.derived("SubRegIndex"))
        self.numbers = {record: number for number, record in enumerate(records, 1)}
        self.indices = [Index(""), *[Index(record.name) for record in records]]
        self._joined: dict[tuple[int, ...], int] = {}

    def number(self, record: Record) -> int:
        number = self.numbers.get(record)
        if number is None:
            number = self.numbers[record] = self._create(record.name)
        return number

    def read(self, record: Record) -> None:
        """Takes in how a declared index says that it is made."""
        steps = [self.number(step) for step in read_records(record, "ComposedOf")]
        number = self.number(record)
        if steps:
            span = record.span_of("ComposedOf")
            if len(steps) != 2:
                raise rejection(INVALID_REGISTER, record, span, "ComposedOf must have exactly two entries")
            first = self.indices[steps[0]].composites.setdefault(steps[1], number)
            if first != number:
                message = f"Ambiguous ComposedOf entries: '{self.indices[first].name}' is composed of the same two"
                raise rejection(INVALID_REGISTER, record, span, message)
        parts = read_records(record, "CoveringSubRegIndices")
        if len(parts) == 1:
            message = "CoveringSubRegIndices must have two or more entries"
            raise rejection(INVALID_REGISTER, record, record.span_of("CoveringSubRegIndices"), message)
        if parts:
            self.indices[number].parts = tuple([self.number(part) for part in parts])

    def compose(self, outer: int, inner: int) -> int:
        index = self.indices[outer]
        number = index.composites.get(inner)
        if number is None:
            number = index.composites[inner] = self._create(f"{index.name}_then_{self.indices[inner].name}")
        return number

    def settle_parts(self) -> None:
        """Spells each index in its smallest parts, so that `join` finds it however its parts are grouped."""
        for number, index in enumerate(self.indices):
            if index.parts:
                index.parts = self._smallest(index.parts, (number,))
                self._joined.setdefault(index.parts, number)

    def join(self, numbers: tuple[int, ...]) -> int:
        parts = tuple([part for number in numbers for part in self.indices[number].parts or (number,)])
        joined = self._joined.get(parts)
        if joined is None:
            joined = self._joined[parts] = self._create("_".join([self.indices[part].name for part in parts]))
            self.indices[joined].parts = parts
        return joined

    def outermost_first(self) -> list[int]:
        """Orders the indices so that each comes before those that are composed from it."""
        finished: list[int] = []
        seen: set[int] = set()
        for number in range(len(self.indices) - 1, 0, -1):
            self._finish(number, seen, finished)
        return finished[::-1]

    def _finish(self, number: int, seen: set[int], finished: list[int]) -> None:
        if number not in seen:
            seen.add(number)
            composites = self.indices[number].composites
            for inner in sorted(composites, reverse=True):
                self._finish(composites[inner], seen, finished)
            finished.append(number)

    def _smallest(self, numbers: tuple[int, ...], enclosing: tuple[int, ...]) -> tuple[int, ...]:
        smallest: list[int] = []
        for number in numbers:
            parts = self.indices[number].parts
            smallest += self._smallest(parts, (*enclosing, number)) if parts and number not in enclosing else (number,)
        return tuple(smallest)

    def _create(self, name: str) -> int:
        self.indices.append(Index(name))
        return len(self.indices) - 1
