"""The records that `Class<arguments>` makes, which the editor only knows once the fields that hold them are read."""

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.program.usage import dependents
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.base.spans import Span


def instances_of(program: Program, class_name: str, with_extension: bool = False) -> dict[Record, Span]:
    """Returns all instances that derive from the class, each with the first place that asks for it."""
    question = ("instantiating", class_name, with_extension)
    program.dependencies.read_answer(question, lambda: _instantiating(program, class_name, with_extension))
    found: dict[Record, Span] = {}
    seen: set[Record] = set()
    for unit in _instantiating(program, class_name, with_extension):
        if not program.exact:
            unit.check()
        found.update(_asked_for(unit, class_name, seen))
    return found


def instantiated_classes(program: Program) -> list[Class]:
    """Returns those that have an instance among the fields read so far. It evaluates nothing."""
    return [each for each in program.evaluator.names.classes.values() if isinstance(each, Class) and each.instances]


def list_instances(program: Program, class_names: tuple[str, ...]) -> None:
    """Makes `Program.derived` complete for these classes. It evaluates each statement that may make an instance."""
    for name in () if program.exact else class_names:
        for unit in _instantiating(program, name, True):
            unit.check()
            listed = set(unit.instances)
            program.add_instances(unit, [record for record in _asked_for(unit, name, set()) if record not in listed])


def _asked_for(unit: Unit, class_name: str, seen: set[Record]) -> dict[Record, Span]:
    found: dict[Record, Span] = {}
    pending = _in_order(unit.obtained)
    for record, place in pending:
        if record not in seen and record.instance is not None:
            seen.add(record)
            if record.derives(class_name):
                found[record] = place
            pending += [(inner, place) for inner, _ in _in_order(record.instance.obtained)]
    return found


def _instantiating(program: Program, class_name: str, with_extension: bool) -> list[Unit]:
    """Most classes are only ever derived from, and then there is nothing to read."""
    if not program.evaluator.stages.is_instantiated(class_name):
        return []
    # An exact program has made all its instances, and may not have noted who reads what.
    units = [unit for unit in program.units if unit.obtained] if program.exact else _may_ask(program, class_name)
    return [unit for unit in units if with_extension or not program.is_in_extension(unit)]


def _may_ask(program: Program, class_name: str) -> list[Unit]:
    units: set[Unit] = set()
    for writer in sorted(program.evaluator.names.instantiators(class_name), key=_position):
        if writer not in units:
            units.update(dependents(writer))
    return sorted(units, key=_position)


def _position(unit: Unit) -> int:
    return unit.position


def _in_order(obtained: dict[Record, Span] | None) -> list[tuple[Record, Span]]:
    """Their own order is that in which fields happened to be read."""
    return sorted((obtained or {}).items(), key=lambda each: (each[1].locate().path, each[1].locate().start))
