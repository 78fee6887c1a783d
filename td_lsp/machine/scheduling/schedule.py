"""The questions that can be asked about scheduling. Each raises `Fault` where the model gives no answer."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final, Generic, TypeVar

from td_lsp.analysis.faults import fault
from td_lsp.analysis.program.memos import ByRecord, RecordMap
from td_lsp.analysis.records.reading import read_bit, read_int, read_optional_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.machine.scheduling.classes import ReadWrites, has_write, operand_read_writes, sched_class
from td_lsp.machine.scheduling.costs import Costs, MissingCostError
from td_lsp.machine.scheduling.definitions import Definitions, is_write
from td_lsp.machine.scheduling.instregex import InstructionNames
from td_lsp.machine.scheduling.instrws import InstRWs
from td_lsp.machine.scheduling.models import MachineModel, MachineModels
from td_lsp.machine.scheduling.resources import Occupation, occupations
from td_lsp.machine.scheduling.rules import MISSING_SCHED_RESOURCES
from td_lsp.machine.scheduling.variants import Case
from td_lsp.machine.target import Target

Result = TypeVar("Result")
_INSTRWS_A_STEP: Final = 20


class Timing:
    """What some writes cost on a model, if all of `predicates` hold."""

    def __init__(self, predicates: list[Record], operands: list[list[Record]]) -> None:
        self.predicates = predicates
        self.operands = operands
        """For each result, the WriteRes or SchedWriteRes of each step."""
        steps = [step for operand in operands for step in operand]
        self.is_supported = not any(read_bit(step, "Unsupported") for step in steps)
        self.latency = max([sum([read_int(step, "Latency") for step in operand]) for operand in operands], default=0)
        self.micro_ops = sum([read_int(step, "NumMicroOps") for step in steps])
        self.occupations: list[Occupation] = [each for step in steps for each in occupations(step)]


class Assignment:
    """An instruction's SchedReadWrites on a model. `source` is an InstRW, an ItinRW or the instruction itself."""

    def __init__(self, source: Record, read_writes: ReadWrites) -> None:
        self.source = source
        self.read_writes = read_writes


class Schedule:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._models = target.model(MachineModels)
        self._definitions = target.model(Definitions)
        self._costs: ByRecord[Costs] = ByRecord(target.program, self._read_costs)
        self._last: RecordMap[Costs] = RecordMap(target.program)

    def prepare(self) -> Iterator[None]:
        """Does in short steps the whole-target work that makes every question quick. Once done, it yields nothing."""
        yield from self._definitions.prepare()
        instrws = self._target.model(InstRWs)
        stale = [each for each in self._target.program.derived("InstRW") if not instrws.is_known(each)]
        for count, instrw in enumerate(stale, 1):
            instrws.coverage(instrw)
            if count % _INSTRWS_A_STEP == 0:
                yield None

    def models(self) -> list[MachineModel]:
        return [model for model in self._models.all() if not model.is_placeholder()]

    def costs(self, key: Record) -> Costs:
        """Takes the key of a model. The object stays the same through edits to other models."""
        return self._costs.get(key)

    def matches(self, pattern: str) -> list[Record]:
        """Returns the instructions that one string of an `instregex` matches."""
        names = self._target.model(InstructionNames)
        return [names.by_name()[name] for name in names.matching(pattern)]

    def instructions_of(self, instrw: Record) -> list[Record]:
        by_name = self._target.model(InstructionNames).by_name()
        return [by_name[name] for name in sorted(self._target.model(InstRWs).coverage(instrw).names)]

    def overrides(self, instruction: Record, model: MachineModel) -> list[Record]:
        """Returns the model's InstRWs that match it. The first counts."""
        instrws = self._target.model(InstRWs)
        candidates = self._definitions.instrws.get().of(model.key)
        found = [each for each in candidates if instruction.name in instrws.coverage(each).names]
        return self._target.program.by_name(found) if len(found) > 1 else found

    def assignment(self, instruction: Record, model: MachineModel) -> Assignment | None:
        """An InstRW comes first, then SchedRW, then the ItinRW of its itinerary class."""
        itinerary, read_writes = sched_class(instruction)
        overrides = self.overrides(instruction, model)
        source = overrides[0] if overrides else instruction
        if overrides:
            read_writes = operand_read_writes(source)
        if not has_write(read_writes):
            for itinrw in self.costs(model.key).itinrws.get(itinerary, []):
                return Assignment(itinrw, read_writes + operand_read_writes(itinrw))
        return Assignment(source, read_writes) if overrides or read_writes else None

    def timings(self, read_writes: ReadWrites, model: MachineModel) -> list[Timing]:
        """Returns one for each case that variants tell apart. For one SchedWrite, give `(write,)`."""
        costs = self.costs(model.key)
        writes = tuple([each for each in read_writes if is_write(each)])
        if not costs.is_per_operand or not writes:
            return []
        found: list[Timing] = []
        for case in costs.variants.cases(writes) or [Case([], [[write] for write in writes], [])]:
            try:
                operands = [costs.of_operand(operand) for operand in case.writes]
            except MissingCostError as missing:
                raise fault(MISSING_SCHED_RESOURCES, model.record.span, str(missing)) from None
            found.append(Timing(case.predicates(), operands))
        return found

    def instruction_timings(self, instruction: Record, model: MachineModel) -> list[Timing]:
        assignment = self.assignment(instruction, model)
        return [] if assignment is None else self.timings(assignment.read_writes, model)

    def itinerary(self, instruction: Record, model: MachineModel) -> Record | None:
        """Returns its InstrItinData."""
        itinerary = read_optional_record(instruction, "Itinerary")
        return None if itinerary is None else model.itinerary_data.get(itinerary)

    def _read_costs(self, key: Record) -> Costs:
        model = self._models.find(key)
        assert model is not None
        fresh, last = Costs(model, self._definitions, self._target.release.subtarget), self._last.entries.get(key)
        return last if last is not None and last.inputs == fresh.inputs else self._last.put(key, fresh)


def supports(model: MachineModel, predicates: Iterable[Record]) -> bool:
    """Whether none of an instruction's Predicates is among the model's UnsupportedFeatures."""
    return set(predicates).isdisjoint(read_records(model.record, "UnsupportedFeatures"))


class ByCosts(Generic[Result]):
    """One result for each model, which lasts as long as that model's `Costs`."""

    def __init__(self, target: Target, compute: Callable[[Costs], Result]) -> None:
        self._schedule = target.model(Schedule)
        self._compute = compute
        self._known: RecordMap[tuple[Costs, Result]] = RecordMap(target.program)

    def get(self, key: Record) -> Result:
        costs, known = self._schedule.costs(key), self._known.entries.get(key)
        if known is None or known[0] is not costs:
            known = self._known.put(key, (costs, self._compute(costs)))
        return known[1]
