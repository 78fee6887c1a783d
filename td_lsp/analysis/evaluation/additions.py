"""`let append` and `let prepend`. They join the values without a look at the new one's type, or else replace a `?`."""

from typing import Final

from td_lsp.analysis.evaluation.expressions.data import Operation, joined_strings
from td_lsp.analysis.evaluation.operators import dags, lists
from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import OWN, Addition, Field
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.state.frames import HAS_EFFECT, PENDING, VARIES, Const, Expr, Frame
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.types import DAG, STRING, UNTYPED, ListType
from td_lsp.analysis.values.value import UNSET, Value, is_concrete, reference
from td_lsp.base.rules.language import TYPE_MISMATCH
from td_lsp.base.spans import Span

_UNKNOWN: Final = reference("...", UNTYPED)


def field_with_addition(evaluator: Evaluator, old: Field, mode: str, added: Expr, level: int, span: Span) -> Field:
    joined = _Joined(_joining(old, mode, span), added, mode == "prepend")
    if isinstance(added, Const) and isinstance(old.expr, Const) and old.is_constant:
        value = joined.join(old.expr.value, added.value, evaluator)
        if is_concrete(value) and converted(value, old.type) is value:
            return Field(old.declaration, Const(value, old.type), level, span)
    return Field(old.declaration, joined, level, span).over(old, None)


def _joining(field: Field, mode: str, span: Span) -> Operation:
    if isinstance(field.type, ListType):
        return Operation("listconcat", [], field.type, span, lists.concatenate)
    if field.type is STRING:
        return Operation("strconcat", [], STRING, span, joined_strings)
    if field.type is DAG:
        return Operation("con", [], DAG, span, dags.con)
    message = f"Cannot {mode} to field '{field.name}' of type '{field.type}': it is no list, string, code or dag"
    raise fault(TYPE_MISMATCH, span, message)


class _Joined(Addition):
    __slots__ = ("added", "is_in_front", "operation")

    def __init__(self, operation: Operation, added: Expr, is_in_front: bool) -> None:
        super().__init__(operation.type)
        self.absorb([added])
        self.flags |= VARIES | (HAS_EFFECT if operation.type is DAG else 0)
        self.operation = operation
        self.added = added
        self.is_in_front = is_in_front

    def evaluate(self, frame: Frame) -> Value:
        return self.added.evaluate(frame)

    def added_to(self, below: Field, record: Record, level: int) -> Value:
        frame = record.frame(level)
        if self.is_in_front:
            added = self.added.evaluate(frame)
            earlier = _value_of(below, record)
        else:
            earlier = _value_of(below, record)
            added = self.added.evaluate(frame)
        if earlier is UNSET and _is_unset_as_parsed(below, record, level):
            return added
        return self.join(earlier, added, frame.evaluator)

    def join(self, earlier: Value, added: Value, evaluator: Evaluator) -> Value:
        values = [added, earlier] if self.is_in_front else [earlier, added]
        result = self.operation.fold(self.operation, values, evaluator)
        return self.operation.unresolved(values) if result is None else result


def _value_of(field: Field, record: Record) -> Value:
    if field.is_constant and isinstance(field.expr, Const):
        return field.expr.value
    evaluator = record.unit.evaluator
    evaluator.descend()
    try:
        return record.evaluate(field)
    finally:
        evaluator.depth -= 1


def _is_unset_as_parsed(field: Field, record: Record, level: int) -> bool:
    """Whether it is `?` without the variables around the `let`, or a name made of them, which come later."""
    around = record.frame(level)
    twin = Record("", record.span, record.unit, record.shape, _without(around, record.scope), record.origin)
    twin.frames = [
        _without(around, record.frame(index)) if each.call is None else None
        for index, each in enumerate(record.shape.levels)
    ]
    twin.frames.append(None)
    twin.frames[level] = _unknown(around)
    evaluator = record.unit.evaluator
    early = evaluator.early
    evaluator.early = True
    try:
        is_in_class = level != OWN and record.shape.levels[level].source is not None
        name = None if is_in_class or record.shape.name is None else record.shape.name.evaluate(twin.frame(OWN))
        twin.name = name if isinstance(name, str) else ""
        return _value_of(field, twin) is UNSET
    except Fault:
        return False
    finally:
        evaluator.early = early


def _unknown(frame: Frame) -> Frame:
    slots: list[Value] = [_UNKNOWN] * len(frame.slots)
    return Frame(frame.evaluator, frame.depth, slots, None if frame.outer is None else _unknown(frame.outer))


def _without(around: Frame, frame: Frame | None) -> Frame | None:
    """Copies the frames of the multiclasses and loops below a `defm`, so that they don't know the variables of that."""
    if frame is None:
        return None
    if frame is around:
        return _unknown(frame)
    if frame.call is not None:
        slots = frame.call.slots.copy()
    else:
        slots = [value if index == 0 and frame.loop else PENDING for index, value in enumerate(frame.slots)]
    copy = Frame(frame.evaluator, frame.depth, slots, _without(around, frame.outer))
    copy.call = frame.call
    copy.caller = _without(around, frame.caller)
    copy.loop = frame.loop
    return copy
