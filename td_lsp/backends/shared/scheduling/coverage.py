"""Which instructions each model knows: no InstRWs may overlap, and a complete model may leave none out."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import ByGroup, Groups
from td_lsp.analysis.records.reading import read_bit, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.backends.shared.scheduling.missing import NO_SCHEDULE, missing_schedules
from td_lsp.backends.shared.scheduling.overlaps import OVERLAPPING_INSTRW, overlaps
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.checks.protocol import Check, Options
from td_lsp.machine.instructions.instruction import has_opcode
from td_lsp.machine.scheduling.classes import has_write, is_itinerary, sched_class
from td_lsp.machine.scheduling.definitions import Definitions
from td_lsp.machine.scheduling.instrws import InstRWs
from td_lsp.machine.scheduling.models import MachineModel, MachineModels
from td_lsp.machine.scheduling.rules import INVALID_INSTRW
from td_lsp.machine.scheduling.schedule import Schedule, supports
from td_lsp.machine.target import Target

_Need = tuple[bool, bool, tuple[Record, ...]]
"""Of instructions that list no write: whether they have an itinerary class, whether they say `Sched<[]>` and no more,
and their Predicates."""


class CoverageCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "InstRW")
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_INSTRW, OVERLAPPING_INSTRW, NO_SCHEDULE)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._needs: Groups[_Need] = Groups(self.program)
        self._names: ByGroup[_Need, frozenset[str]] = ByGroup(self.program, self._needs, _names_of)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("Instruction") and has_opcode(record):
            with suppress(Fault):  # The checks of instructions and of usage report it.
                itinerary, read_writes = sched_class(record)
                if not has_write(read_writes) and not read_bit(record, "hasNoSchedulingInfo"):
                    is_empty = not read_writes and not is_itinerary(itinerary) and record.get("SchedRW") is not UNSET
                    predicates = tuple(read_records(record, "Predicates"))
                    self._needs.file(record, [(is_itinerary(itinerary), is_empty, predicates)])
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        for _ in self.target.model(Schedule).prepare():
            yield []
        index = self.target.model(Definitions).instrws.get()
        covered: dict[Record | None, set[str]] = {}
        doubtful: set[Record | None] = set()
        overlapping: list[Record] = []
        for key, records in index.by_model.items():
            coverages = [self.target.model(InstRWs).coverage(record) for record in records]
            names = covered[key] = set()
            for coverage in coverages:
                names.update(coverage.names)
            if key is not None and sum([len(each.names) for each in coverages]) > len(names):
                overlapping.append(key)
            if not all(each.is_whole for each in coverages):
                doubtful.add(key)
            problems = [problem for each in coverages for problem in each.problems]
            yield [] if problems and self.program.may_have_lost("Instruction") else problems
        yield from overlaps(self.target, overlapping)
        complete = [model for model in self.target.model(MachineModels).all() if _is_complete(model)]
        is_sound = index.is_sound and None not in index.by_model
        known = [model for model in complete if is_sound and model.record not in doubtful]
        anywhere = {name for names in covered.values() for name in names} if self._has_empty_lists() else set()
        lacking = {model: self._lacking(model, covered.get(model.record, set()), anywhere) for model in known}
        yield missing_schedules(self.target, lacking)
        if len(known) < len(complete):
            raise follow_on(self.target.span())

    def _has_empty_lists(self) -> bool:
        return any(is_empty for _, is_empty, _ in self._needs.all_keys())

    def _lacking(self, model: MachineModel, covered: set[str], anywhere: set[str]) -> set[str]:
        lacking: set[str] = set()
        for need in self._needs.all_keys():
            has_itinerary, is_empty, predicates = need
            if not (has_itinerary and model.itinerary_data) and supports(model, predicates):
                names = self._names.get(need) - covered
                # An empty list passes only until another model has an InstRW for the instruction.
                lacking.update(names & anywhere if is_empty else names)
        return lacking


def _names_of(_need: _Need, instructions: list[Record]) -> frozenset[str]:
    return frozenset([each.name for each in instructions])


def _is_complete(model: MachineModel) -> bool:
    try:
        read_records(model.record, "UnsupportedFeatures")
        return read_bit(model.record, "CompleteModel")
    except Fault:
        return False  # Its processor's check reports it.
