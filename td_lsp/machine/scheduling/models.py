"""The machine models, which are those that some processor uses."""

from contextlib import suppress
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.reading import read_optional_record, read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.rules import INVALID_SCHED_MODEL
from td_lsp.machine.target import Target

NO_MODEL: Final = "NoSchedModel"


class MachineModel:
    """A SchedMachineModel, or the itineraries of a processor that has none. `key` is whichever of the two it is."""

    def __init__(self, key: Record, record: Record, itineraries: Record) -> None:
        self.key = key
        self.name = key.label
        self.record = record
        self.itineraries = itineraries
        entries = read_records(itineraries, "IID")
        self.itinerary_data = {read_record(entry, "TheClass"): entry for entry in entries}
        """The InstrItinData of each InstrItinClass."""
        self.processors: list[Record] = []

    def is_placeholder(self) -> bool:
        return self.key.name == NO_MODEL


class MachineModels:
    def __init__(self, target: Target) -> None:
        self._program = target.program
        self._by_key: Once[dict[Record, MachineModel]] = Once(target.program, self._collect)

    def all(self) -> list[MachineModel]:
        return list(self._by_key.get().values())

    def find(self, key: Record) -> MachineModel | None:
        return self._by_key.get().get(key)

    def is_sound(self) -> bool:
        """Whether the model of every processor is known."""
        return sum([len(model.processors) for model in self.all()]) == len(self._program.derived("Processor"))

    def _collect(self) -> dict[Record, MachineModel]:
        models: dict[Record, MachineModel] = {}
        placeholder = self._program.find_record(NO_MODEL)
        if placeholder is not None:
            models[placeholder] = MachineModel(placeholder, placeholder, read_record(placeholder, "Itineraries"))
        for processor in self._program.derived("Processor"):
            with suppress(Fault):  # Its own check reports it.
                key = key_of_processor(processor)
                if key not in models:
                    models[key] = model_of_processor(processor)
                models[key].processors.append(processor)
        return models


def key_of_processor(processor: Record) -> Record:
    record = read_record(processor, "SchedModel")
    itineraries = read_record(processor, "ProcItin")
    return itineraries if read_records(itineraries, "IID") else record


def model_of_processor(processor: Record) -> MachineModel:
    key, record = key_of_processor(processor), read_record(processor, "SchedModel")
    return MachineModel(key, record, read_record(record, "Itineraries") if key is record else key)


def model_key(member: Record) -> Record:
    key = read_optional_record(member, "SchedModel")
    if key is None:
        note = "Define it inside `let SchedModel = MyModel in { ... }`."
        message = f"SchedModel is undefined in '{member.label}'"
        raise rejection(INVALID_SCHED_MODEL, member, member.span, message, notes=(note,))
    return key
