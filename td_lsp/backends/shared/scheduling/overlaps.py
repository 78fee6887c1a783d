"""InstRWs of one model that match the same instruction."""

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


def overlaps(target: Target, key: Record) -> list[Diagnostic]:
    """Takes the key of a model."""
    instrws = target.model(InstRWs)
    records = target.model(Definitions).instrws.get().of(key)
    is_lenient = not read_bit(key, "FullInstRWOverlapCheck")
    classes = _Classes(target) if is_lenient else None
    firsts: dict[str, Record] = {}
    found: list[Diagnostic] = []
    for record in target.program.by_name(records) if is_lenient else records:
        names = instrws.coverage(record).names
        shared = sorted(firsts.keys() & names)
        if classes is not None:
            shared = [name for name in shared if classes.is_split(name, firsts[name], record)]
        if shared:
            first = firsts[shared[0]]
            quoted = few_of([f'"{name}"' for name in shared])
            message = f"Overlapping InstRW definition for {quoted}: {key.label} already has one"
            labels = (Label(instrws.place_of(first, shared[0]), f"previous match of {shared[0]}"),)
            span = instrws.place_of(record, shared[0])
            found.append(rejection(OVERLAPPING_INSTRW, record, span, message, labels).diagnostic)
        firsts.update(dict.fromkeys(names.difference(firsts), record))
    return found


class _Classes:
    """Each InstRW, of whichever model, parts the instructions that it matches from those that it does not."""

    def __init__(self, target: Target) -> None:
        self._instrws = target.model(InstRWs)
        self._instructions = target.model(InstructionNames).by_name()
        ordered = target.program.by_name(target.program.derived("InstRW"))
        self._ranks = {record: rank for rank, record in enumerate(ordered)}
        self._covering: dict[str, list[int]] = {}
        for record, rank in self._ranks.items():
            for name in self._instrws.coverage(record).names:
                self._covering.setdefault(name, []).append(rank)

    def is_split(self, name: str, first: Record, later: Record) -> bool:
        """Whether the later InstRW matches that instruction, but not all that were of one class with it."""
        left_out = self._instrws.coverage(first).names - self._instrws.coverage(later).names
        try:
            own = self._class_before(name, later)
            return any(self._class_before(other, later) == own for other in left_out)
        except Fault:
            return False  # The instruction's own check reports it.

    def _class_before(self, name: str, instrw: Record) -> object:
        limit = self._ranks[instrw]
        return sched_class(self._instructions[name]), [rank for rank in self._covering[name] if rank < limit]
