"""Subregister indices: the declared ones, and those made by composing or joining them."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_REGISTER
from td_lsp.machine.rejection import rejection


class Index:
    """Indices refer to each other by number, which is their enum value. One that is made up has no `record`."""

    __slots__ = ("composites", "covering", "is_artificial", "name", "record")

    def __init__(self, name: str, record: Record | None = None) -> None:
        self.name = name
        self.record = record
        self.composites: dict[int, int] = {}
        """For an index into this one's subregister, the index that leads there in one step."""
        self.covering: tuple[int, ...] = ()
        """The indices that together make up this one."""
        self.is_artificial = True

    def copy(self) -> "Index":
        other = Index(self.name, self.record)
        other.composites = dict(self.composites)
        other.covering = self.covering
        other.is_artificial = self.is_artificial
        return other


class IndexTable:
    """It learns from each register that is looked at. `lessons` grows whenever it does."""

    def __init__(self, indices: list[Index]) -> None:
        self.indices = indices
        self.numbers = {index.record: number for number, index in enumerate(indices) if index.record is not None}
        self.faults: list[Diagnostic] = []
        self.lessons = 0
        self._joined: dict[tuple[int, ...], int] = {}
        for number, index in enumerate(indices):
            if index.covering:
                self._joined.setdefault(index.covering, number)

    def copy(self) -> "IndexTable":
        return IndexTable([index.copy() for index in self.indices])

    def number(self, record: Record) -> int:
        number = self.numbers.get(record)
        if number is None:
            number = self.numbers[record] = self._add(Index(record.name, record))
        return number

    def declare(self, record: Record) -> None:
        """Takes in how an index says that it is made."""
        steps = [self.number(step) for step in read_records(record, "ComposedOf")]
        number = self.number(record)
        if steps:
            span = record.span_of("ComposedOf")
            if len(steps) != 2:
                raise rejection(INVALID_REGISTER, record, span, "ComposedOf must have exactly two entries")
            first = self.indices[self.indices[steps[0]].composites.setdefault(steps[1], number)].record
            if first is not None and first is not record:
                message = f"Ambiguous ComposedOf entries: '{first.label}' is composed of the same two"
                raise rejection(INVALID_REGISTER, record, span, message, (Label(first.span, "first composed here"),))
        covering = read_records(record, "CoveringSubRegIndices")
        if len(covering) == 1:
            message = "CoveringSubRegIndices must have two or more entries"
            raise rejection(INVALID_REGISTER, record, record.span_of("CoveringSubRegIndices"), message)
        self.indices[number].covering = tuple([self.number(each) for each in covering])

    def learn_real(self, number: int) -> None:
        if self.indices[number].is_artificial:
            self.indices[number].is_artificial = False
            self.lessons += 1

    def learn_covering(self, number: int, covering: tuple[int, ...]) -> None:
        """What was learnt first stands."""
        if covering and not self.indices[number].covering:
            self.indices[number].covering = covering
            self.lessons += 1

    def compose(self, outer: int, inner: int) -> int:
        index = self.indices[outer]
        number = index.composites.get(inner)
        if number is None:
            number = index.composites[inner] = self._add(Index(f"{index.name}_then_{self.indices[inner].name}"))
        return number

    def flatten_coverings(self) -> None:
        """Spells each index in its smallest pieces, so that a copy can `join` them however they are grouped."""
        for number, index in enumerate(self.indices):
            index.covering = self._smallest(index.covering, (number,))

    def join(self, numbers: tuple[int, ...]) -> int:
        covering = tuple([piece for number in numbers for piece in self.indices[number].covering or (number,)])
        joined = self._joined.get(covering)
        if joined is None:
            index = Index("_".join([self.indices[piece].name for piece in covering]))
            index.covering = covering
            joined = self._joined[covering] = self._add(index)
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
            if number in enclosing:
                self._refuse_circle(enclosing[enclosing.index(number) :])
                return ()
            covering = self.indices[number].covering
            smallest += self._smallest(covering, (*enclosing, number)) if covering else (number,)
        return tuple(smallest)

    def _refuse_circle(self, circle: tuple[int, ...]) -> None:
        members = [self.indices[number] for number in circle]
        declared = [index.record for index in members if index.record is not None]
        record = max(declared or self.numbers, key=Record.order)
        chain = " contains ".join([index.name for index in (*members, members[0])])
        message = f"A SubRegIndex is made up of itself, which crashes llvm-tblgen: {chain}"
        notes = ("An index contains its CoveringSubRegIndices, or else the indices of the registers in its register.",)
        self.faults.append(rejection(INVALID_REGISTER, record, record.span, message, notes=notes).diagnostic)
        for index in members:
            index.covering = ()

    def _add(self, index: Index) -> int:
        self.lessons += 1
        self.indices.append(index)
        return len(self.indices) - 1


def declared_indices(program: Program) -> IndexTable:
    records = program.derived("SubRegIndex")
    table = IndexTable([Index(""), *[Index(record.name, record) for record in program.by_name(records)]])
    for record in records:
        try:
            table.declare(record)
        except Fault as fault:
            if not fault.reported:
                table.faults.append(fault.diagnostic)
    return table
