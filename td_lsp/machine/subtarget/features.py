"""Subtarget features and processors: what a feature implies, and which processors have it."""

from collections.abc import Iterable

from td_lsp.analysis.program.memos import ByRecord, Once
from td_lsp.analysis.records.reading import read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.machine.target import Target


class Features:
    def __init__(self, target: Target) -> None:
        self._program = target.program
        self._implied: ByRecord[frozenset[Record]] = ByRecord(target.program, _with_implied)
        self._by_name: Once[dict[str, Record]] = Once(target.program, self._index)

    def all(self) -> list[Record]:
        return self._program.derived("SubtargetFeature")

    def by_name(self) -> dict[str, Record]:
        """Returns them under the names that `-mattr` takes."""
        return self._by_name.get()

    def implied(self, features: Iterable[Record]) -> set[Record]:
        """Returns these features and all that they imply, directly or not."""
        found: set[Record] = set()
        for feature in features:
            found.update(self._implied.get(feature))
        return found

    def implying(self, feature: Record) -> list[Record]:
        """Returns the other features that turn it on."""
        return [other for other in self.all() if other is not feature and feature in self._implied.get(other)]

    def processors(self) -> list[Record]:
        return self._program.derived("Processor")

    def of_processor(self, processor: Record) -> set[Record]:
        """Returns what `-mcpu` turns on, which includes the tuning unless `-mtune` names another processor."""
        return self.implied(read_records(processor, "Features") + read_records(processor, "TuneFeatures"))

    def processors_with(self, feature: Record) -> list[Record]:
        return [processor for processor in self.processors() if feature in self.of_processor(processor)]

    def _index(self) -> dict[str, Record]:
        return {read_string(feature, "Name"): feature for feature in self.all()}


def _with_implied(feature: Record) -> frozenset[Record]:
    found: set[Record] = set()
    pending = [feature]
    while pending:
        current = pending.pop()
        if current not in found:
            found.add(current)
            pending += read_records(current, "Implies")
    return frozenset(found)
