"""Operators on lists, and those that take any value."""

from td_lsp.analysis.evaluation.expressions.data import Applied
from td_lsp.analysis.evaluation.operators.numbers import are_equal
from td_lsp.analysis.records.hierarchy import type_of
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.values.types import INT, ListType
from td_lsp.analysis.values.value import UNSET, Dag, ListValue, Value, Void, is_concrete
from td_lsp.base.text import encode


def size(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    value = values[0]
    if isinstance(value, ListValue):
        return len(value.items)
    if isinstance(value, Dag):
        return len(value.operands)
    return len(encode(value)) if isinstance(value, str) else None


def empty(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    length = size(operation, values, evaluator)
    return None if length is None else 0 if length else 1


def initialized(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    if values[0] is UNSET:
        return 0
    return 1 if is_concrete(values[0]) else None


def head_or_tail(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    source = values[0]
    if not isinstance(source, ListValue):
        return None
    if not source.items:
        failure = operation.illegal(f"empty list argument in !{operation.name}")
        if operation.name == "tail":
            raise failure
        return Void(operation.type, failure.diagnostic, False)
    return source.items[0] if operation.name == "head" else ListValue(source.items[1:], source.element)


def concatenate(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    first = values[0]
    items: list[Value] = []
    for value in values:
        if not isinstance(value, ListValue):
            return None
        items.extend(value.items)
        evaluator.allow_length(len(items), operation.span)
    assert isinstance(first, ListValue)
    return evaluator.bounded(ListValue(items, first.element), operation.span)


def flatten(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    source = values[0]
    if not isinstance(source, ListValue):
        return None
    if not isinstance(source.element, ListType):
        return source
    return concatenate(operation, [ListValue([], source.element.element), *source.items], evaluator)


def splat(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    item = values[0]
    count = values[1]
    if item is UNSET or not isinstance(count, int):
        return None
    if count < 0:
        raise operation.illegal(f"!listsplat count {count} is negative")
    evaluator.allow_length(count, operation.span)
    return evaluator.bounded(ListValue([item] * count, type_of(item)), operation.span)


def remove(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    source = values[0]
    unwanted = values[1]
    if not isinstance(source, ListValue) or not isinstance(unwanted, ListValue):
        return None
    return ListValue(
        [source.items[index] for index in kept_indexes(operation, source, unwanted, evaluator)], source.element
    )


def kept_indexes(operation: Applied, source: ListValue, unwanted: ListValue, evaluator: Evaluator) -> list[int]:
    """`!listremove` does not wait for unknown items: they equal nothing."""
    evaluator.iterate(len(source.items) * len(unwanted.items) // 16, operation.span)
    return [
        index for index, item in enumerate(source.items) if not any(are_equal(item, other) for other in unwanted.items)
    ]


def half_open_range(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    first = values[0]
    bounds = [len(first.items)] if isinstance(first, ListValue) else values
    numbers = [bound for bound in bounds if isinstance(bound, int)]
    if len(numbers) != len(values):
        return None
    if len(numbers) == 1:
        return numbers_from(0, numbers[0], 1, operation, evaluator)
    step = numbers[2] if len(numbers) > 2 else 1
    if step == 0:
        raise operation.illegal("Step of !range can't be 0")
    return numbers_from(numbers[0], numbers[1], step, operation, evaluator)


def closed_range(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    first = values[0]
    last = values[1]
    if not isinstance(first, int) or not isinstance(last, int):
        return None
    step = 1 if first <= last else -1
    return numbers_from(first, last + step, step, operation, evaluator)


def numbers_from(start: int, stop: int, step: int, operation: Applied, evaluator: Evaluator) -> ListValue:
    evaluator.allow_length((stop - start) // step, operation.span)
    return ListValue(list(range(start, stop, step)), INT)


def subscript(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    """`list[index]` gives an item, and `list[indexes]` a list."""
    source = values[0]
    indexes = values[1]
    if not isinstance(source, ListValue):
        return None
    picked: list[Value] = []
    for index in indexes.items if isinstance(indexes, ListValue) else [indexes]:
        if not isinstance(index, int):
            return None
        if not 0 <= index < len(source.items):
            return operation.stuck(values, f"index {index} is out of range for a list of {len(source.items)}")
        picked.append(source.items[index])
    if isinstance(indexes, ListValue):
        return evaluator.bounded(ListValue(picked, source.element), operation.span)
    return picked[0]
