"""Records that an `instregex` or a `sequence` picks by their names."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag, ListValue, Value
from td_lsp.base.spans import Span
from td_lsp.ide.source.spot import Spot
from td_lsp.machine.scheduling.instregex import InstRegex
from td_lsp.machine.scheduling.schedule import Schedule
from td_lsp.machine.set_operators import SetError, sequence_names
from td_lsp.syntax import nodes
from td_lsp.workspace.snapshot import Snapshot

_REGEX: Final = "instregex"
_SEQUENCE: Final = "sequence"
_SET_FIELDS: Final = {
    "InstRW": ("Instrs",),
    "RegisterClass": ("MemberList", "AltOrders"),
    "RegisterTuples": ("SubRegs",),
    "CalleeSavedRegs": ("SaveList", "OtherPreserved"),
}
_MOST_USERS: Final = 200
_LONGEST_SEQUENCE: Final = 10_000


@dataclass(frozen=True)
class NameSet:
    span: Span
    """One string of an `instregex`, or else the whole dag."""
    records: list[Record]
    is_regex: bool
    is_complete: bool
    """Text in a class or a loop stands for many sets, of which only the first count."""


def name_set_at(spot: Spot) -> NameSet | None:
    """A variable in such a dag keeps its own meaning."""
    written = next((node for node in reversed(spot.nodes) if isinstance(node, nodes.DagLiteral)), None)
    operator = None if written is None else written.operator.value
    if written is None or not isinstance(operator, nodes.Name) or operator.text not in (_REGEX, _SEQUENCE):
        return None
    if spot.occurrence is not None and operator not in spot.nodes:
        return None
    here, span = Span(spot.piece, spot.offset, spot.offset), Span(spot.piece, written.start, written.end)
    users = iter(spot.snapshot.program.records_using(spot.piece, spot.offset))
    dags = [dag for user in islice(users, _MOST_USERS) for dag in _dags_of(user) if dag.origin.span.contains(here)]
    found: dict[Record, None] = {}
    for dag in dags:
        if operator.text == _SEQUENCE:
            found.update(dict.fromkeys(_in_sequence(spot.snapshot, dag)))
        elif spot.snapshot.target is not None:
            strings = _strings(dag)
            chosen = [(text, place) for text, place in strings if place.contains(here)]
            span = chosen[0][1] if chosen else span
            for text, _ in chosen or strings:
                found.update(dict.fromkeys(spot.snapshot.target.model(Schedule).matches(text)))
    return NameSet(span, list(found), operator.text == _REGEX, next(users, None) is None) if dags else None


def name_sets_of(snapshot: Snapshot, records: list[Record]) -> Iterator[Span]:
    """Yields each `instregex` string and each `sequence` that picks one of these records."""
    instructions = sorted(record.name for record in records if record.derives("Instruction"))
    if not instructions and not any(record.derives("Register") for record in records):
        return
    wanted = set(records)
    for class_name in ["InstRW"] if instructions else _SET_FIELDS.keys() - {"InstRW"}:
        for dag in [dag for user in snapshot.program.derived(class_name) for dag in _dags_of(user)]:
            if _operator_of(dag) == _REGEX:
                yield from (place for text, place in _strings(dag) if InstRegex(text).select(instructions))
            elif not wanted.isdisjoint(_in_sequence(snapshot, dag)):
                yield dag.origin.span


def _dags_of(record: Record) -> list[Dag]:
    pending: list[Value] = []
    for field in [field for name, fields in _SET_FIELDS.items() if record.derives(name) for field in fields]:
        with suppress(Fault):
            pending.append(record.get(field))
    found: list[Dag] = []
    while pending:
        value = pending.pop()
        if isinstance(value, ListValue):
            pending += value.items
        elif isinstance(value, Dag) and _operator_of(value) in (_REGEX, _SEQUENCE):
            found.append(value)
        elif isinstance(value, Dag):
            pending += value.operands
    return found


def _operator_of(dag: Dag) -> str:
    return dag.operator.name if isinstance(dag.operator, Record) else ""


def _strings(dag: Dag) -> list[tuple[str, Span]]:
    return [
        (text, place) for text, place in zip(dag.operands, dag.origin.operands, strict=True) if isinstance(text, str)
    ]


def _in_sequence(snapshot: Snapshot, dag: Dag) -> list[Record]:
    """It ends at the first name that nothing has."""
    try:
        names = islice(sequence_names(list(dag.operands)), _LONGEST_SEQUENCE)
        return list(filter(None, takewhile(bool, map(snapshot.program.find_record, names))))
    except SetError:
        return []
