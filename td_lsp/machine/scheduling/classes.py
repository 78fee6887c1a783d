"""What an instruction says about its own scheduling. LLVM calls instructions that agree a scheduling class."""

from typing import Final

from td_lsp.analysis.records.reading import read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.machine.scheduling.definitions import is_write

NO_ITINERARY: Final = "NoItinerary"
ReadWrites = tuple[Record, ...]
SchedClass = tuple[Record, ReadWrites]
"""An InstrItinClass and a SchedRW list."""


def sched_class(instruction: Record) -> SchedClass:
    listed = [] if instruction.get("SchedRW") is UNSET else read_records(instruction, "SchedRW")
    return read_record(instruction, "Itinerary"), tuple(listed)


def operand_read_writes(record: Record) -> ReadWrites:
    """For an InstRW or an ItinRW."""
    return tuple(read_records(record, "OperandReadWrites"))


def has_write(read_writes: ReadWrites) -> bool:
    return any(is_write(each) for each in read_writes)


def is_itinerary(itinerary: Record) -> bool:
    return itinerary.name != NO_ITINERARY


def parts_of(read_write: Record) -> list[Record]:
    """Returns what a sequence or a variant lists, on any model."""
    if read_write.derives("WriteSequence"):
        return read_records(read_write, "Writes")
    if read_write.derives("SchedVariant"):
        return [each for arm in read_records(read_write, "Variants") for each in read_records(arm, "Selected")]
    return []
