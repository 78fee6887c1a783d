"""What is wrong only if an instruction gets to it, or only if none does."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import Groups
from td_lsp.analysis.records.reading import read_optional_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.scheduling.definitions import check_values_in_place
from td_lsp.backends.shared.scheduling.repeats import repeated
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Check, Options
from td_lsp.machine.rejection import rejection, unreported
from td_lsp.machine.scheduling.definitions import Definitions
from td_lsp.machine.scheduling.models import MachineModel, MachineModels
from td_lsp.machine.scheduling.resources import Resources
from td_lsp.machine.scheduling.rules import DUPLICATE_SCHED_ENTRY
from td_lsp.machine.scheduling.usage import Expansion, Usage
from td_lsp.machine.target import Target

_LATE: Final = (
    KITE + "def WriteDiv : SchedWrite;\ndef ReadLate : SchedRead;\nlet SchedModel = KiteModel in\n"
    "def : ReadAdvance<ReadLate, 1, "
)
UNUSED_VALID_WRITE: Final = Rule(
    "unused-valid-write",
    Severity.ERROR,
    "A ReadAdvance names a write that nothing uses.",
    "Some instruction, InstRW or ItinRW must list it, or a SchedAlias must lead to it.",
    faulty=_LATE + "[WriteDiv]>;",
    fixed=_LATE + "[KiteWriteMul]>;",
)
_USERS: Final = ("Instruction", "InstRW", "ItinRW", "SchedAlias")


class UsageCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "InstRW", "ReadAdvance", "SchedReadAdvance")
    rules: ClassVar[tuple[Rule, ...]] = (UNUSED_VALID_WRITE,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._usage = target.model(Usage)
        self._advances: Groups[Record] = Groups(self.program)
        """Under each of their ValidWrites."""

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("Instruction") or record.derives("InstRW"):
            check_values_in_place(record, list(self._usage.file(record)))
        elif read_optional_record(record, "SchedModel") is not None:
            self._advances.file(record, read_records(record, "ValidWrites"))
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield self._repeated_itinerary_classes()
        expansions: dict[MachineModel, list[Expansion]] = {}
        for _ in self._usage.expand_all(expansions):
            yield []
        everything = [each for own in expansions.values() for each in own]
        faults = [fault for each in everything for fault in each.faults]
        adopted = dict.fromkeys([pair for each in everything for pair in each.adopted])
        faults += [fault for key, record in adopted for fault in self._check_adopted(key, record)]
        yield list({(fault.span, fault.message): fault for fault in faults}.values())
        yield self._unused_writes([record for _, record in adopted if record.derives("SchedReadAdvance")])

    def _repeated_itinerary_classes(self) -> list[Diagnostic]:
        index = self.target.model(Definitions).itinrws.get()
        found: list[Diagnostic] = []
        for key, itinerary in index.repeated:
            if itinerary in self._usage.itinerary_classes():
                first, *others = index.topics(key)[itinerary]
                message = f"Duplicate itinerary class {itinerary.label} in ItinResources for {key.label}"
                found += [repeated(DUPLICATE_SCHED_ENTRY, other, first, message) for other in others]
        return found

    def _check_adopted(self, key: Record, record: Record) -> list[Diagnostic]:
        model = self.target.model(MachineModels).find(key)
        if model is not None and record.derives("SchedWriteRes"):
            try:
                self.target.model(Resources).taken_by(record, model.record)
            except Fault as fault:
                return unreported(fault)
        return []

    def _unused_writes(self, adopted: list[Record]) -> list[Diagnostic]:
        try:
            used = self._usage.read_writes()
        except Fault as fault:
            if fault.reported:
                raise
            return [fault.diagnostic]
        if not self.target.release.subtarget.checks_valid_writes:
            return []
        unused = [write for write in self._advances.all_keys() if write not in used]
        pairs = [(advance, write) for write in unused for advance in self._advances.members(write)]
        pairs += [(each, write) for each in adopted for write in read_records(each, "ValidWrites") if write not in used]
        if pairs and not (self._usage.is_sound() and not any(self.program.may_have_lost(name) for name in _USERS)):
            raise follow_on(pairs[0][0].span)
        found: list[Diagnostic] = []
        for advance, write in sorted(set(pairs), key=lambda pair: (pair[0].order(), pair[1].order())):
            message = f"ReadAdvance referencing a ValidWrite that is not used by any instruction ({write.label})"
            found.append(rejection(UNUSED_VALID_WRITE, advance, advance.span, message).diagnostic)
        return found
