"""The tables of each model: what every scheduling class costs on it, its resources and its itineraries."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_records
from td_lsp.analysis.records.record import Record
from td_lsp.backends.subtarget.lookups import Lookups, flaws_of
from td_lsp.backends.subtarget.resources import ResourceTable, plain_resources
from td_lsp.base.diagnostics import Diagnostic, Label, Rule
from td_lsp.base.name_lists import few_of
from td_lsp.checks.protocol import Check, Options
from td_lsp.machine.fields import blamed_on, read_fields
from td_lsp.machine.rejection import problems_of, rejection, unreported
from td_lsp.machine.scheduling.classes import operand_read_writes, sched_class
from td_lsp.machine.scheduling.costs import Costs
from td_lsp.machine.scheduling.definitions import Definitions, is_write
from td_lsp.machine.scheduling.mc_predicates import check_predicate
from td_lsp.machine.scheduling.models import MachineModel, MachineModels
from td_lsp.machine.scheduling.resources import Resources
from td_lsp.machine.scheduling.rules import MISSING_SCHED_RESOURCES
from td_lsp.machine.scheduling.schedule import ByCosts, Schedule
from td_lsp.machine.scheduling.usage import Expansion, Usage, Use
from td_lsp.machine.target import Target

_PROPERTIES: Final = (
    "IssueWidth MicroOpBufferSize LoopMicroOpBufferSize LoadLatency HighLatency MispredictPenalty PostRAScheduler "
    "EnableIntervals"
)
_Gaps = dict[Record, dict[MachineModel, Record]]
"""For each SchedReadWrite, the models that have no cost for it, each with a def that makes it need one."""


class TablesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("RetireControlUnit", "MemoryQueue")
    rules: ClassVar[tuple[Rule, ...]] = (MISSING_SCHED_RESOURCES,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._schedule = target.model(Schedule)
        self._usage = target.model(Usage)
        self._flaws: ByRecord[list[Diagnostic]] = ByRecord(self.program, flaws_of)
        self._lookups: ByCosts[Lookups] = ByCosts(target, self._make_lookups)
        self._taken: ByCosts[list[Record]] = ByCosts(target, self._taken_resources)

    def check_record(self, record: Record) -> list[Diagnostic]:
        read_fields(record, "ReorderBufferSize MaxRetirePerCycle QueueDescriptor")
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        expansions: dict[MachineModel, list[Expansion]] = {}
        for _ in self._usage.expand_all(expansions):
            yield []
        everything = [each for own in expansions.values() for each in own]
        faults = _predicate_faults(everything)
        adopted = dict.fromkeys([pair for each in everything for pair in each.adopted if is_write(pair[1])])
        is_sound = all(index.get().is_sound for index in self.target.model(Definitions).of_costs())
        gaps: _Gaps = {}
        detailed: list[MachineModel] = []
        for model in self.target.model(MachineModels).all():
            faults += self._field_faults(model)
            own = [write for key, write in adopted if key is model.key]
            table = ResourceTable(self.target, self._schedule.costs(model.key), own)
            if own or self._schedule.costs(model.key).is_per_operand:
                detailed.append(model)
                yield from self._check_costs(model, table, faults, gaps)
            elif is_sound:
                faults += table.without_writes()
        yield list({(fault.span, fault.message): fault for fault in faults}.values())
        if gaps and not is_sound:
            raise follow_on(self.target.span())
        yield [fault for read_write, models in gaps.items() for fault in _missing(read_write, models, len(detailed))]

    def _check_costs(
        self, model: MachineModel, table: ResourceTable, faults: list[Diagnostic], gaps: _Gaps
    ) -> Iterator[list[Diagnostic]]:
        table.include(self._taken.get(model.key))
        faults += table.problems()
        sieve, uses = self._lookups.get(model.key).sieve, self._usage.uses(model)
        for _ in sieve.work(uses):
            yield []
        doubtful: dict[Record, None] = {}
        for use, outcome in sieve.results(uses):
            if use[0] is None and not self._is_looked_up(use, model):
                continue
            faults += outcome.faults
            doubtful.update(dict.fromkeys(outcome.doubtful))
            for read_write in outcome.missing:
                if model not in gaps.setdefault(read_write, {}):
                    gaps[read_write][model] = self._user(use, model, read_write)
        faults += [fault for write in doubtful for fault in problems_of(table.check_write, write)]
        yield []

    def _is_looked_up(self, use: Use, model: MachineModel) -> bool:
        """An InstRW's plain list is not, where an earlier InstRW or an ItinRW's variants decide instead."""
        expansions = self._usage.expansions(model.key)
        expansion = expansions.result(use)
        if expansion is not None and expansion.cases:
            return True
        costs = self._schedule.costs(model.key)
        for instrw in self._usage.users(use, model):
            for instruction in self._schedule.instructions_of(instrw):
                with suppress(Fault):
                    rivals = self._schedule.overrides(instruction, model)
                    deciding = rivals[1:] + costs.itinrws.get(sched_class(instruction)[0], [])
                    varies = any(costs.variants.cases(operand_read_writes(each)) for each in deciding)
                    if rivals[0] is instrw and not varies:
                        return True
        return False

    def _user(self, use: Use, model: MachineModel, read_write: Record) -> Record:
        itinrws = [] if use[0] is None else self._schedule.costs(model.key).itinrws.get(use[0], [])
        users = self._usage.users(use, model)
        return itinrws[0] if itinrws and (read_write not in use[1] or not users) else (users or [model.record])[0]

    def _field_faults(self, model: MachineModel) -> list[Diagnostic]:
        found = problems_of(lambda record: read_fields(record, _PROPERTIES), model.record)
        if model.itinerary_data:
            used = self._usage.itinerary_classes()
            entries = [entry for itinerary, entry in model.itinerary_data.items() if itinerary in used]
            found += problems_of(lambda record: _check_itineraries(record, entries), model.itineraries)
        return found

    def _make_lookups(self, costs: Costs) -> Lookups:
        key = costs.model.key
        return Lookups(costs, self._usage.expansions(key), self._flaws, plain_resources(self.target, key))

    def _taken_resources(self, costs: Costs) -> list[Record]:
        """Returns those that the model's own writes bring into it."""
        users: dict[Record, Record] = {}
        for write in costs.writes:
            with suppress(Fault):  # Its own check reports it.
                users.update(dict.fromkeys(read_records(write, "ProcResources"), write))
        found: list[Record] = []
        for kind, user in users.items():
            with suppress(Fault):
                found += self.target.model(Resources).chain(kind, costs.model.record, user)
        return found


def _check_itineraries(itineraries: Record, entries: list[Record]) -> None:
    if read_records(itineraries, "FU"):
        read_records(itineraries, "BP")
    for entry in entries:
        part = entry
        try:
            read_fields(entry, "OperandCycles Bypasses NumMicroOps")
            for part in read_records(entry, "Stages"):
                read_fields(part, "Cycles Units TimeInc Kind")
        except Fault as fault:
            raise blamed_on(itineraries, part, fault) from None


def _predicate_faults(expansions: list[Expansion]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for arm in dict.fromkeys([arm for each in expansions for case in each.cases for arm in case.arms]):
        try:
            if arm.predicate is not None:
                check_predicate(arm.variant, arm.predicate)
        except Fault as fault:
            found += unreported(fault)
    return found


def _missing(read_write: Record, users: dict[MachineModel, Record], model_count: int) -> list[Diagnostic]:
    """What no model has is new, and its user is blamed. Otherwise an instruction's models have fallen behind."""
    entry = f"WriteRes<{read_write.label}, [...]>" if is_write(read_write) else f"ReadAdvance<{read_write.label}, 0>"
    notes = (f"Add `def : {entry};` or a SchedAlias to each such model.",)
    by_blamed: dict[Record, list[MachineModel]] = {}
    for model, user in users.items():
        is_behind = len(users) < model_count and user.derives("Instruction")
        by_blamed.setdefault(model.record if is_behind else user, []).append(model)
    found: list[Diagnostic] = []
    for blamed, models in by_blamed.items():
        names = few_of([model.name for model in models], 5)
        message = f"Processor does not define resources for {read_write.label}: it has no cost in {names}"
        user = users[models[0]]
        lacking = tuple([Label(model.record.span, "this model has no cost for it") for model in models])
        labels = lacking if blamed is user else (Label(user.span, "it is used here"),)
        fault = rejection(MISSING_SCHED_RESOURCES, blamed, blamed.span, message, labels, notes).diagnostic
        found.append(replace(fault, instance=read_write.label))
    return found
