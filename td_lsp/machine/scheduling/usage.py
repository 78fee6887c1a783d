"""The lists of SchedReadWrites that are in use, and what their variants become on each model."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Final, Generic, TypeVar

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Groups, Once
from td_lsp.analysis.records.reading import read_optional_record, read_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.machine.fields import read_fields
from td_lsp.machine.rejection import unreported
from td_lsp.machine.scheduling.classes import (
    NO_ITINERARY,
    ReadWrites,
    has_write,
    operand_read_writes,
    parts_of,
    sched_class,
)
from td_lsp.machine.scheduling.costs import Costs
from td_lsp.machine.scheduling.definitions import Definitions
from td_lsp.machine.scheduling.models import MachineModel, model_key
from td_lsp.machine.scheduling.schedule import ByCosts, Schedule
from td_lsp.machine.scheduling.variants import Case, flattened
from td_lsp.machine.target import Target

Use = tuple[Record | None, ReadWrites]
"""An InstrItinClass and a SchedRW list, or None and the list of an InstRW."""
Result = TypeVar("Result")
_USES_A_STEP: Final = 200


class Sieve(Generic[Result]):
    """Looks at each use once. Most give None, and cost nothing when they are met again."""

    def __init__(self, examine: Callable[[Use], Result | None]) -> None:
        self._examine = examine
        self._seen: set[Use] = set()
        self._results: dict[Use, Result] = {}

    def work(self, uses: set[Use]) -> Iterator[None]:
        for count, use in enumerate(uses - self._seen, 1):
            result = self._examine(use)
            self._seen.add(use)
            if result is not None:
                self._results[use] = result
            if count % _USES_A_STEP == 0:
                yield None

    def results(self, uses: set[Use]) -> list[tuple[Use, Result]]:
        found = [(use, result) for use, result in self._results.items() if use in uses]
        return sorted(found, key=lambda entry: _order(entry[0]))

    def result(self, use: Use) -> Result | None:
        return self._results.get(use)


class Expansion:
    def __init__(self) -> None:
        self.cases: list[Case] = []
        self.faults: list[Diagnostic] = []
        self.is_known = True
        self.adopted: list[tuple[Record, Record]] = []
        """Each model that takes on a SchedWriteRes or SchedReadAdvance of another, with that def."""


class Usage:
    """A check files the instructions and InstRWs. The rest is for whole-target work."""

    def __init__(self, target: Target) -> None:
        self._program = target.program
        self._schedule = target.model(Schedule)
        self._definitions = target.model(Definitions)
        self._classes: Groups[Use] = Groups(target.program)
        self._overrides: Groups[tuple[Record, ReadWrites]] = Groups(target.program)
        self._uses: Once[dict[Record | None, set[Use]]] = Once(target.program, self._collect_uses)
        self._sieves: ByCosts[Sieve[Expansion]] = ByCosts(target, _make_sieve)

    def file(self, record: Record) -> ReadWrites:
        """Takes an instruction or an InstRW, and returns what it lists."""
        if record.derives("InstRW"):
            read_writes = operand_read_writes(record)
            self._overrides.file(record, [(model_key(record), read_writes)])
            return read_writes
        use = sched_class(record)
        self._classes.file(record, [use])
        return use[1]

    def is_sound(self) -> bool:
        """Whether all instructions and InstRWs could be filed."""
        filed = sum([self._classes.size(key) for key in self._classes.all_keys()])
        filed += sum([self._overrides.size(key) for key in self._overrides.all_keys()])
        defs = self._program.derived("Instruction") + self._program.derived("InstRW")
        return filed == sum([each.instance is None for each in defs])

    def uses(self, model: MachineModel) -> set[Use]:
        """Those of instructions count even where an InstRW overrides them."""
        uses = self._uses.get()
        return uses[None] | uses.get(model.key, set())

    def users(self, use: Use, model: MachineModel) -> list[Record]:
        return self._overrides.members((model.key, use[1])) if use[0] is None else self._classes.members(use)

    def itinerary_classes(self) -> set[Record | None]:
        return {itinerary for itinerary, _ in self._uses.get()[None]}

    def read_writes(self) -> set[Record]:
        """Returns all that an instruction, an InstRW or an ItinRW lists, or that an alias leads to."""
        found: set[Record] = set()
        for uses in self._uses.get().values():
            for _, read_writes in uses:
                found.update(read_writes)
        for record in self._program.derived("ItinRW") + self._program.derived("SchedAlias"):
            with suppress(Fault):  # Its own check reports it.
                found.update(read_fields(record, "OperandReadWrites AliasRW"))
        pending = list(found)
        while pending:
            fresh = [part for part in parts_of(pending.pop()) if part not in found]
            found.update(fresh)
            pending += fresh
        return found

    def expansions(self, key: Record) -> Sieve[Expansion]:
        return self._sieves.get(key)

    def expand_all(self, found: dict[MachineModel, list[Expansion]]) -> Iterator[None]:
        """Fills `found` in short steps."""
        yield from self._definitions.prepare()
        for model in self._schedule.models():
            sieve, uses = self.expansions(model.key), self.uses(model)
            yield from sieve.work(uses)
            found[model] = [expansion for _, expansion in sieve.results(uses)]
            yield None

    def _collect_uses(self) -> dict[Record | None, set[Use]]:
        uses: dict[Record | None, set[Use]] = {None: set(self._classes.all_keys())}
        no_itinerary = self._program.find_record(NO_ITINERARY)
        if no_itinerary is not None:
            uses[None].add((no_itinerary, ()))
        for key, read_writes in self._overrides.all_keys():
            own = uses.setdefault(key, set())
            own.add((None, read_writes))
            if not has_write(read_writes):  # Then the itinerary class of each instruction supplies them.
                for instrw in self._overrides.members((key, read_writes)):
                    with suppress(Fault):
                        own.update([(sched_class(each)[0], ()) for each in self._schedule.instructions_of(instrw)])
        return uses


def _make_sieve(costs: Costs) -> Sieve[Expansion]:
    return Sieve(lambda use: _expand(use, costs))


def _order(use: Use) -> list[tuple[int, int]]:
    return [each.order() for each in (*use[1], use[0]) if each is not None]


def _expand(use: Use, costs: Costs) -> Expansion | None:
    itinerary, read_writes = use
    found = Expansion()
    try:
        for itinrw in [] if itinerary is None else costs.itinrws.get(itinerary, [])[:1]:
            found.cases += costs.variants.cases(operand_read_writes(itinrw))
            _adopt(list(operand_read_writes(itinrw)), costs, found)
        own = costs.variants.cases(read_writes) if itinerary is None or has_write(read_writes) else []
        found.cases += own
        alone = [operand[0] for case in found.cases for operand in case.writes + case.reads if len(operand) == 1]
        _adopt(alone, costs, found)
    except Fault as fault:
        found.is_known = False
        found.faults = unreported(fault)
    return found if found.cases or found.adopted or not found.is_known else None


def _adopt(read_writes: list[Record], costs: Costs, found: Expansion) -> None:
    """A model takes on what an ItinRW lists or a variant selects, and so does each model that has an alias for it."""
    pending = [(costs.model.key, each) for each in dict.fromkeys(read_writes)]
    seen = set(pending)
    while pending:
        key, read_write = pending.pop()
        has_cost = read_write.derives("SchedWriteRes") or read_write.derives("SchedReadAdvance")
        if has_cost and read_optional_record(read_write, "SchedModel") is not key:
            found.adopted.append((key, read_write))
        for alias in costs.all_aliases(read_write):
            owner = read_optional_record(alias, "SchedModel") or key
            fresh = [(owner, each) for each in flattened(read_record(alias, "AliasRW")) if (owner, each) not in seen]
            seen.update(fresh)
            pending += fresh
