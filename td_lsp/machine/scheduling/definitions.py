"""The defs of each machine model, found by what they are about."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import read_optional_record, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.machine.fields import read_fields
from td_lsp.machine.target import Target

RecordsByRecord = dict[Record, list[Record]]
_RECORDS_A_STEP: Final = 250
_NONE: Final[list[Record]] = []


class Index:
    """The defs of one class under their SchedModel, or None, in the order of the text. Faulty ones are left out."""

    def __init__(self, target: Target, class_name: str, topics: Callable[[Record], list[Record]] | None = None) -> None:
        self.by_model: dict[Record | None, list[Record]] = {}
        self.by_topic: dict[Record | None, RecordsByRecord] = {}
        self.everywhere: RecordsByRecord = {}
        """By topic alone."""
        self.repeated: list[tuple[Record, Record]] = []
        """Each model and topic that has more than one def."""
        self.is_sound = not target.program.may_have_lost(class_name)
        for record in target.program.derived(class_name):
            try:
                key = read_optional_record(record, "SchedModel")
                about = _NONE if topics is None else topics(record)
            except Fault:
                self.is_sound = False
                continue  # Its own check reports it.
            self.by_model.setdefault(key, []).append(record)
            for topic in about:
                rivals = self.by_topic.setdefault(key, {}).setdefault(topic, [])
                rivals.append(record)
                if len(rivals) == 2 and key is not None:
                    self.repeated.append((key, topic))
                self.everywhere.setdefault(topic, []).append(record)

    def of(self, key: Record | None) -> list[Record]:
        return self.by_model.get(key, _NONE)

    def topics(self, key: Record | None) -> RecordsByRecord:
        return self.by_topic.get(key, {})


class Definitions:
    """Each index is a memo of its own, so an edit rebuilds only that of its class."""

    def __init__(self, target: Target) -> None:
        def index(class_name: str, topics: Callable[[Record], list[Record]] | None = None) -> Once[Index]:
            memo = Once(target.program, lambda: Index(target, class_name, topics))
            self._sources[memo] = class_name
            return memo

        self._program = target.program
        self._sources: dict[Once[Index], str] = {}
        self._prepared: dict[Once[Index], int] = {}
        """How often each had been dropped when it was last built."""

        self.write_res = index("WriteRes", lambda record: [read_record(record, "WriteType")])
        self.read_advances = index("ReadAdvance", lambda record: [read_record(record, "ReadType")])
        self.own_writes = index("SchedWriteRes")
        self.own_reads = index("SchedReadAdvance")
        self.aliases = index("SchedAlias", _aliased)
        self.itinrws = index("ItinRW", _itinerary_classes)
        self.instrws = index("InstRW")
        self.units = index("ProcResourceUnits", lambda record: [read_record(record, "Kind")])
        self.groups = index("ProcResGroup")

    def prepare(self) -> Iterator[None]:
        """Evaluates the fields in short steps, after which building an index is quick."""
        for memo, class_name in self._sources.items():
            if self._prepared.get(memo) != memo.drops:
                for count, record in enumerate(self._program.derived(class_name), 1):
                    with suppress(Fault):
                        read_fields(record, "SchedModel WriteType ReadType")
                    if count % _RECORDS_A_STEP == 0:
                        yield None
            memo.get()
            self._prepared[memo] = memo.drops

    def of_costs(self) -> list[Once[Index]]:
        """Returns the indexes that tell what a SchedReadWrite costs."""
        return [
            self.write_res,
            self.read_advances,
            self.own_writes,
            self.aliases,
            self.itinrws,
            self.units,
            self.groups,
        ]


def _aliased(alias: Record) -> list[Record]:
    match = read_record(alias, "MatchRW")
    return [match] if is_write(match) == is_write(read_record(alias, "AliasRW")) else []


def _itinerary_classes(itinrw: Record) -> list[Record]:
    return list(dict.fromkeys(read_records(itinrw, "MatchedItinClasses")))


def is_write(read_write: Record) -> bool:
    return read_write.derives("SchedWrite")
