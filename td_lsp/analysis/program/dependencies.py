"""Notes what each memo read, and drops the memo when an edit changes that.

A record never changes, and goes with all that can reach it. So whatever is worked out from a record's fields holds for
as long as the record lives. Only what is asked of the whole program, or of another memo, has to be noted.
"""

from collections.abc import Callable, Hashable

from td_lsp.analysis.records.record import Record


class Memo:
    """Something that was worked out. By itself it holds nothing, and serves to watch what some work reads."""

    def __init__(self, dependencies: "Dependencies") -> None:
        self.dependencies = dependencies
        self.drops = 0
        self._readers: dict[Memo, None] = {}
        self._sources: list[Memo] = []

    def read(self) -> None:
        """Makes the memo that is being worked out depend on this one."""
        reader = self.dependencies.working
        if reader is not None and reader not in self._readers:
            reader.depend_on(self)

    def depend_on(self, source: "Memo") -> None:
        if source is not self and self not in source._readers:
            source._readers[self] = None
            self._sources.append(source)

    def enter(self) -> "Memo | None":
        """Takes on all that is read until `leave`, which is to be given the result."""
        outer = self.dependencies.working
        self.dependencies.working = self
        return outer

    def leave(self, outer: "Memo | None") -> None:
        self.dependencies.working = outer

    def drop(self) -> None:
        """Empties it, and all that read it."""
        pending: list[Memo] = [self]
        while pending:
            memo = pending.pop()
            memo.drops += 1
            memo.clear()
            for source in memo._sources:
                source._readers.pop(memo, None)
            pending += memo._readers
            memo._sources, memo._readers = [], {}

    def clear(self) -> None:
        pass

    def discard(self, dead: set[Record]) -> None:
        """Lets go of these records. It is called while the memo is among the `holders`."""


class _Answer(Memo):
    def __init__(self, dependencies: "Dependencies", ask: Callable[[], object], answer: object) -> None:
        super().__init__(dependencies)
        self.ask = ask
        self.answer = answer


class Dependencies:
    """One for each program, which tells it of every question and every edit."""

    def __init__(self) -> None:
        self.working: Memo | None = None
        self.holders: dict[Memo, None] = {}
        """The memos that keep something for single records."""
        self._classes: dict[str, Memo] = {}
        self._names: dict[str, Memo] = {}
        self._answers: dict[Hashable, _Answer] = {}

    def is_in_use(self) -> bool:
        return bool(self.holders or self._classes or self._names or self._answers)

    def read_class(self, name: str) -> None:
        """The empty name stands for all records."""
        self._read(self._classes, name)

    def read_name(self, name: str) -> None:
        self._read(self._names, name)

    def read_answer(self, question: Hashable, ask: Callable[[], object]) -> None:
        """For a rare question that is cheap enough to be asked again after each edit."""
        if self.working is not None:
            if question not in self._answers:
                self._answers[question] = _Answer(self, ask, ask())
            self._answers[question].read()

    def take_edit(self, changed: list[Record], classes: set[str]) -> None:
        """`changed` are the records that came or went, and `classes` all that they derive from."""
        for name in classes:
            _drop(self._classes, name)
        if self._names:
            for record in changed:
                _drop(self._names, record.name)
        for question, known in list(self._answers.items()):
            if known.ask() != known.answer:
                self._answers.pop(question).drop()

    def discard(self, dead: set[Record]) -> None:
        if dead:
            for holder in list(self.holders):
                holder.discard(dead)

    def _read(self, facts: dict[str, Memo], name: str) -> None:
        if self.working is not None:
            fact = facts.get(name)
            if fact is None:
                fact = facts[name] = Memo(self)
            fact.read()


def _drop(facts: dict[str, Memo], name: str) -> None:
    fact = facts.pop(name, None)
    if fact is not None:
        fact.drop()
