"""The ways to remember what was worked out from a program. The program keeps them true: nothing else invalidates.

A memo is dropped as a whole when something that it read changes: `Program.derived`, `find_record`, or another memo.
So keep what is said of one record apart from what is said of all, or each edit will redo it for every record.

A memo that is made while another is worked out is a part of that one, and the two are dropped together.
"""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from td_lsp.analysis.program.dependencies import Memo
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Shape

Key = TypeVar("Key")
Result = TypeVar("Result")


class _Kept(Memo):
    def __init__(self, program: Program) -> None:
        super().__init__(program.dependencies)
        whole = self.dependencies.working
        if whole is not None:
            whole.depend_on(self)
            self.depend_on(whole)


class Once(_Kept, Generic[Result]):
    """One result. If it goes on to work things out lazily, it must `Program.watch` their classes from the start."""

    def __init__(self, program: Program, compute: Callable[[], Result]) -> None:
        super().__init__(program)
        self._compute = compute
        self._result: list[Result] = []

    def get(self) -> Result:
        self.read()
        if not self._result:
            outer = self.enter()
            try:
                self._result = [self._compute()]
            finally:
                self.leave(outer)
        return self._result[0]

    def clear(self) -> None:
        self._result = []


class RecordMap(_Kept, Generic[Result]):
    """A dict that records leave when they die. Whoever fills it answers for what its values depend on."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.entries: dict[Record, Result] = {}

    def put(self, record: Record, result: Result) -> Result:
        if not self.entries:
            self.dependencies.holders[self] = None
        self.entries[record] = result
        return result

    def clear(self) -> None:
        self.entries = {}
        self.dependencies.holders.pop(self, None)

    def discard(self, dead: set[Record]) -> None:
        for record in self.entries.keys() & dead:
            del self.entries[record]


class ByRecord(RecordMap[Result]):
    """One result for each record, which lives as long as the record."""

    def __init__(self, program: Program, compute: Callable[[Record], Result]) -> None:
        super().__init__(program)
        self._compute = compute

    def get(self, record: Record) -> Result:
        self.read()
        known = self.entries.get(record)
        if known is not None:
            return known
        if record in self.entries:
            return self.entries[record]
        outer = self.enter()
        try:
            return self.put(record, self._compute(record))
        finally:
            self.leave(outer)


class ByShape(_Kept, Generic[Result]):
    """One result for all records of a `def` statement, worked out from any one. It suits their constant fields."""

    def __init__(self, program: Program, compute: Callable[[Record], Result]) -> None:
        super().__init__(program)
        self._compute = compute
        self._results: dict[Shape, Result] = {}

    def get(self, record: Record) -> Result:
        self.read()
        if record.shape not in self._results:
            outer = self.enter()
            try:
                self._results[record.shape] = self._compute(record)
            finally:
                self.leave(outer)
            self.dependencies.holders[self] = None
        return self._results[record.shape]

    def clear(self) -> None:
        self._results = {}
        self.dependencies.holders.pop(self, None)

    def discard(self, dead: set[Record]) -> None:
        for record in dead:
            self._results.pop(record.shape, None)


class Groups(_Kept, Generic[Key]):
    """Records filed under keys, for work among a few of them, such as the instructions that share a mnemonic.

    A check files each record as it comes to it. Whatever reads the groups is dropped when one of them changes.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._keys: dict[Record, list[Key]] = {}
        self._members: dict[Key, dict[Record, None]] = {}
        self._crowded: dict[Key, None] = {}
        self._contents = Memo(self.dependencies)
        self.results: list[Callable[[Key], None]] = []
        """Each drops what a `ByGroup` knows of one group."""

    def file(self, record: Record, keys: Iterable[Key]) -> None:
        """Does nothing for a record that is filed already."""
        self.read()
        if record in self._keys:
            return
        distinct = list(dict.fromkeys(keys))
        if distinct:
            self.dependencies.holders[self] = None
            self._keys[record] = distinct
            for key in distinct:
                self._members.setdefault(key, {})[record] = None
            self._changed(distinct)

    def all_keys(self) -> list[Key]:
        self.read_contents()
        return list(self._members)

    def crowded_keys(self) -> list[Key]:
        """Returns those with more than one record, without looking at the others."""
        self.read_contents()
        return list(self._crowded)

    def members(self, key: Key) -> list[Record]:
        """Returns them in the order in which they are defined, whichever was filed first."""
        self.read_contents()
        return sorted(self._members.get(key, ()), key=Record.order)

    def size(self, key: Key) -> int:
        self.read_contents()
        return len(self._members.get(key, ()))

    def read_contents(self) -> None:
        self.read()
        self._contents.read()

    def clear(self) -> None:
        self._changed(list(self._members))
        self._keys, self._members, self._crowded = {}, {}, {}
        self.dependencies.holders.pop(self, None)

    def discard(self, dead: set[Record]) -> None:
        for record in self._keys.keys() & dead:
            keys = self._keys.pop(record)
            for key in keys:
                del self._members[key][record]
                if not self._members[key]:
                    del self._members[key]
            self._changed(keys)

    def _changed(self, keys: list[Key]) -> None:
        for key in keys:
            if len(self._members.get(key, ())) > 1:
                self._crowded[key] = None
            else:
                self._crowded.pop(key, None)
        for drop_result in self.results:
            for key in keys:
                drop_result(key)
        self._contents.drop()


class ByGroup(_Kept, Generic[Key, Result]):
    """One result for each group, worked out again only when a record joins or leaves that group."""

    def __init__(self, program: Program, groups: Groups[Key], compute: Callable[[Key, list[Record]], Result]) -> None:
        super().__init__(program)
        self._groups = groups
        self._compute = compute
        self._results: dict[Key, Result] = {}
        groups.results.append(self._drop_result)

    def get(self, key: Key) -> Result:
        self.read()
        self._groups.read_contents()
        if key in self._results:
            return self._results[key]
        members = self._groups.members(key)
        outer = self.enter()
        try:
            result = self._compute(key, members)
        finally:
            self.leave(outer)
        if members:
            self._results[key] = result
        return result

    def clear(self) -> None:
        self._results = {}

    def _drop_result(self, key: Key) -> None:
        self._results.pop(key, None)
