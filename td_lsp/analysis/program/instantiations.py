"""The records that `Class<arguments>` makes, which the editor only knows once the fields that hold them are read."""

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.usage import dependents
from td_lsp.analysis.records.record import Record
from td_lsp.base.spans import Span


def instances_of(program: Program, class_name: str) -> dict[Record, Span]:
    """Returns all instances that derive from the class, each with the first place that asks for it."""
    program.dependencies.read_answer(("instantiating", class_name), lambda: _instantiating(program, class_name))
    found: dict[Record, Span] = {}
    seen: set[Record] = set()
    for unit in _instantiating(program, class_name):
        unit.check()
        pending = _in_order(unit.obtained)
        for record, place in pending:
            if record not in seen and record.instance is not None:
                seen.add(record)
                if record.derives(class_name):
                    found[record] = place
                pending += [(inner, place) for inner, _ in _in_order(record.instance.obtained)]
    return found


def _instantiating(program: Program, class_name: str) -> list[Unit]:
    """Most classes are only ever derived from, and then there is nothing to read."""
    units: set[Unit] = set()
    for writer in sorted(program.evaluator.names.instantiators(class_name), key=_position):
        if writer not in units:
            units.update(dependents(writer))
    return sorted([unit for unit in units if not program.is_in_extension(unit)], key=_position)


def _position(unit: Unit) -> int:
    return unit.position


def _in_order(obtained: dict[Record, Span] | None) -> list[tuple[Record, Span]]:
    """Their own order is that in which fields happened to be read."""
    return sorted((obtained or {}).items(), key=lambda each: (each[1].locate().path, each[1].locate().start))
