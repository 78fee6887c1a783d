"""Finds the def that says what a SchedWrite or SchedRead costs on one model."""

from td_lsp.analysis.records.reading import read_bit, read_optional_record, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Label
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.definitions import Definitions
from td_lsp.machine.scheduling.models import MachineModel
from td_lsp.machine.scheduling.rules import DUPLICATE_SCHED_ENTRY, INVALID_SCHED_ALIAS
from td_lsp.machine.scheduling.variants import Variants, circular, limit_depth, repeated
from td_lsp.releases.subtarget import SubtargetTraits


class MissingCostError(Exception):
    def __init__(self, read_write: Record) -> None:
        super().__init__(f"Processor does not define resources for {read_write.label}")
        self.read_write = read_write


class Costs:
    def __init__(self, model: MachineModel, definitions: Definitions, traits: SubtargetTraits) -> None:
        self.model = model
        self._traits = traits
        key = model.key
        self._aliases = definitions.aliases.get()
        self._write_res = definitions.write_res.get().topics(key)
        self._read_advances = definitions.read_advances.get().topics(key)
        self.itinrws = definitions.itinrws.get().topics(key)
        """The ItinRWs that list each InstrItinClass."""
        self.writes = definitions.write_res.get().of(key) + definitions.own_writes.get().of(key)
        """Its WriteRes and SchedWriteRes defs."""
        self.is_per_operand = bool(self.writes or definitions.itinrws.get().of(key))
        """Otherwise it has at most itineraries, and SchedReadWrites mean nothing to it."""
        self.variants = Variants(model, self._aliases)
        own = [index.get().of(key) for index in definitions.of_costs()]
        self.inputs: list[object] = [model.record, own, self._aliases.by_model]
        """The defs on which its answers depend."""

    def of_operand(self, writes: list[Record]) -> list[Record]:
        """Returns a WriteRes or SchedWriteRes for each step of these writes. One that is Unsupported ends the list."""
        found: list[Record] = []
        for step in [step for write in writes for step in self.steps(write)]:
            found.append(self.of_step(step))
            if read_bit(found[-1], "Unsupported"):
                break
        return found

    def steps(self, write: Record, outer: tuple[Record, ...] = ()) -> list[Record]:
        """Follows aliases and sequences to the writes that have resources of their own."""
        if write in outer:
            raise circular(write, [alias for each in outer[outer.index(write) :] for alias in self._own_aliases(each)])
        limit_depth(write, len(outer))
        meaning = self._one_meaning(write, self._own_aliases(write))
        if meaning is not None:
            return self.steps(meaning, (*outer, write))
        if not write.derives("WriteSequence"):
            return [write]
        parts = read_records(write, "Writes")
        return repeated(write, [step for part in parts for step in self.steps(part, (*outer, write))])

    def of_step(self, write: Record) -> Record:
        found = self._find(write, "SchedWriteRes", self._write_res)
        if found is None:
            raise MissingCostError(write)
        return found

    def of_read(self, read: Record) -> Record | None:
        """Returns its ReadAdvance or SchedReadAdvance. Only ReadDefault needs none."""
        found = self._find(read, "SchedReadAdvance", self._read_advances)
        if found is None and read.name != "ReadDefault":
            raise MissingCostError(read)
        return found

    def all_aliases(self, read_write: Record) -> list[Record]:
        """Returns its SchedAliases on any model."""
        return self._aliases.everywhere.get(read_write, [])

    def _own_aliases(self, write: Record) -> list[Record]:
        return self._aliases.topics(None).get(write, []) + self._aliases.topics(self.model.key).get(write, [])

    def _find(self, read_write: Record, own_class: str, table: dict[Record, list[Record]]) -> Record | None:
        if read_write.derives(own_class):
            return read_write
        # Here an alias applies by the model of what it leads to, whatever its own model is.
        aliases = [alias for alias in self.all_aliases(read_write) if self._leads_here(alias)]
        meaning = self._one_meaning(read_write, aliases)
        if meaning is not None and meaning.derives(own_class):
            return meaning
        found = table.get(read_write, [])
        if meaning is not None:
            found = found + table.get(meaning, [])
        if len(found) > 1 and (meaning is not None or not self._traits.takes_first_cost):
            first, second = sorted(found, key=Record.order)[:2]
            message = (
                f"Resources are defined for both '{read_write.label}' and its alias, or twice, "
                f"on processor {self.model.name}"
            )
            rule = DUPLICATE_SCHED_ENTRY if len(table.get(read_write, [])) > 1 else INVALID_SCHED_ALIAS
            fault = rejection(rule, second, second.span, message, (Label(first.span, "the first"),))
            fault.reported = self._traits.rejects_repeated_costs and rule is DUPLICATE_SCHED_ENTRY
            raise fault
        return found[0] if found else None

    def _leads_here(self, alias: Record) -> bool:
        meaning = read_record(alias, "AliasRW")
        if not meaning.has("SchedModel"):
            message = (
                f"'{meaning.label}' does not have a field named `SchedModel', so {self.model.name} "
                f"can't tell whether this alias applies to it"
            )
            note = "Alias to a SchedWriteRes, a SchedReadAdvance, a WriteSequence or a variant."
            raise rejection(INVALID_SCHED_ALIAS, alias, alias.span, message, notes=(note,))
        key = read_optional_record(meaning, "SchedModel")
        return key is None or key is self.model.key

    def _one_meaning(self, read_write: Record, aliases: list[Record]) -> Record | None:
        if len(aliases) > 1:
            first, second = sorted(aliases, key=Record.order)[:2]
            message = f"Multiple aliases defined for processor {self.model.name}: '{read_write.label}' already has one"
            raise rejection(INVALID_SCHED_ALIAS, second, second.span, message, (Label(first.span, "the first"),))
        return read_record(aliases[0], "AliasRW") if aliases else None
