"""From a place in the source to the records that it helped to make."""

from collections.abc import Iterator
from heapq import heappop, heappush

from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.base.spans import Span


def dependents(start: Unit) -> Iterator[Unit]:
    """Yields the unit and, in order, those that use its classes, multiclasses, variables or lets, even indirectly."""
    evaluator = start.evaluator
    pending = [start.position]
    seen = {start.position}
    while pending:
        unit = evaluator.units[heappop(pending)]
        yield unit
        users = [reader for _, made in unit.definitions for reader in evaluator.names.readers.get(made.name, set())]
        if unit.block_after is not None and unit.block_after.opening is unit:
            users.extend(units_inside(unit))
        for user in users:
            if user.position > unit.position and user.position not in seen:
                seen.add(user.position)
                heappush(pending, user.position)


def units_inside(opening: Unit) -> list[Unit]:
    units = opening.evaluator.units
    end = opening.position + 1
    while end < len(units) and units[end].block is not opening.block:
        end += 1
    return units[opening.position + 1 : end]


def records_using(start: Unit, offset: int) -> Iterator[Record]:
    place = Span(start.piece, offset, offset)
    classes = [made for _, made in start.definitions if isinstance(made, Class)]
    multiclasses = [made for _, made in start.definitions if isinstance(made, Multiclass)]
    others: list[Record] = []
    has_match = False
    for unit in dependents(start):
        for record in unit.records:
            if _is_written_at(record, place) or (classes and record.derives(classes[0].name)):
                has_match = True
                yield record
            elif not has_match and (not multiclasses or _came_through(record, multiclasses[0])):
                others.append(record)
    for source in classes:
        yield from list(source.instances.values())
    # The text is a `defvar`, a `let` or a helper class, whose value any of these may have taken.
    if not has_match:
        yield from others


def _is_written_at(record: Record, place: Span) -> bool:
    if record.shape.extent is not None and record.shape.extent.contains(place):
        return True
    origin = record.origin
    while origin is not None and not origin.defm.span.contains(place):
        origin = origin.outer
    return origin is not None


def _came_through(record: Record, multiclass: Multiclass) -> bool:
    origin = record.origin
    while origin is not None and origin.target is not multiclass:
        origin = origin.outer
    return origin is not None


def outermost_defm(record: Record) -> Span | None:
    """Returns the whole `defm` statement outside any multiclass that made a record, if one did."""
    origin = record.origin
    while origin is not None and origin.outer is not None:
        origin = origin.outer
    return None if origin is None else origin.defm.span
