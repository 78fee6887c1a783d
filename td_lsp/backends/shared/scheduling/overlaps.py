"""InstRWs of one model that match the same instruction."""

from collections.abc import Iterator
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.base.name_lists import few_of
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.classes import sched_class
from td_lsp.machine.scheduling.definitions import Definitions
from td_lsp.machine.scheduling.instregex import InstructionNames
from td_lsp.machine.scheduling.instrws import InstRWs
from td_lsp.machine.scheduling.rules import ON_KITE
from td_lsp.machine.target import Target

OVERLAPPING_INSTRW: Final = Rule(
    "overlapping-instrw",
    Severity.ERROR,
    "Two InstRWs of one model match the same instruction.",
    "A model with `FullInstRWOverlapCheck = false` allows it where the later one takes whole scheduling classes: all "
    "instructions that agree in SchedRW, Itinerary and earlier InstRWs. The first one then counts.",
    faulty=ON_KITE + 'def : InstRW<[KiteWriteLoad], (instregex "^LOAD", "^STORE")>;',
    fixed=ON_KITE + 'def : InstRW<[KiteWriteLoad], (instregex "^STORE")>;',
)
_INSTRWS_A_STEP: Final = 500


def overlaps(target: Target, keys: list[Record]) -> Iterator[list[Diagnostic]]:
    """Takes the keys of the models in which some instruction has two InstRWs."""
    lenient = {key for key in keys if not read_bit(key, "FullInstRWOverlapCheck")}
    splitting: dict[Record, list[str]] = {}
    if lenient:
        yield from _find_splits(target, splitting)
    for key in keys:
        records = target.model(Definitions).instrws.get().of(key)
        if key in lenient:
            yield _overlaps(target.model(InstRWs), key, target.program.by_name(records), splitting)
        else:
            yield _overlaps(target.model(InstRWs), key, records, None)


def _overlaps(
    instrws: InstRWs, key: Record, records: list[Record], splitting: dict[Record, list[str]] | None
) -> list[Diagnostic]:
    firsts: dict[str, Record] = {}
    found: list[Diagnostic] = []
    for record in records:
        names = instrws.coverage(record).names
        shared = sorted([name for name in (names if splitting is None else splitting[record]) if name in firsts])
        if shared:
            first = firsts[shared[0]]
            quoted = few_of([f'"{name}"' for name in shared])
            message = f"Overlapping InstRW definition for {quoted}: {key.label} already has one"
            labels = (Label(instrws.place_of(first, shared[0]), f"previous match of {shared[0]}"),)
            span = instrws.place_of(record, shared[0])
            found.append(rejection(OVERLAPPING_INSTRW, record, span, message, labels).diagnostic)
        firsts.update(dict.fromkeys(names.difference(firsts), record))
    return found


def _find_splits(target: Target, splitting: dict[Record, list[str]]) -> Iterator[list[Diagnostic]]:
    """Fills in, for each InstRW of any model, the instructions that it parts from others of their class."""
    classes: dict[object, set[str]] = {}
    class_of: dict[str, set[str]] = {}
    for name, instruction in target.model(InstructionNames).by_name().items():
        try:
            class_of[name] = classes.setdefault(sched_class(instruction), set())
        except Fault:
            class_of[name] = set()  # Its own check reports it.
        class_of[name].add(name)
    yield []
    instrws = target.model(InstRWs)
    for count, record in enumerate(target.program.by_name(target.program.derived("InstRW"))):
        names = instrws.coverage(record).names
        parted = splitting[record] = []
        for members in {id(class_of[name]): class_of[name] for name in names}.values():
            if not names.issuperset(members):
                leaving = members.intersection(names)
                members.difference_update(leaving)
                class_of.update(dict.fromkeys(leaving, leaving))
                parted += leaving
        if count % _INSTRWS_A_STEP == 0:
            yield []
