"""A def: a name, a shape and bound arguments. A field is computed when it is first read."""

import re
from typing import TYPE_CHECKING, Final

from td_lsp.analysis.faults import Fault, fault, follow_on, unexpected
from td_lsp.analysis.records.bit_fields import assemble, looked_up_again, single_bit
from td_lsp.analysis.records.shapes import OWN, Addition, Field, Shape
from td_lsp.analysis.records.storing import is_acceptable, stored
from td_lsp.analysis.state.definitions import Definition
from td_lsp.analysis.state.frames import PENDING, Const, Frame
from td_lsp.analysis.values.types import RecordType
from td_lsp.analysis.values.value import BitReference, Unset, Value, is_concrete, reference
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import MISSING_VALUE
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.evaluation.instances import Instance
    from td_lsp.analysis.evaluation.statements import Origin
    from td_lsp.analysis.program.unit import Unit

ANONYMOUS_NAME: Final = re.compile(r"anonymous_\d+")


class Failure(Unset):
    """Stands for a field that has no value. Without a diagnostic, the fault lies in something that it read."""

    def __init__(self, diagnostic: Diagnostic | None) -> None:
        self.diagnostic = diagnostic


class _Unfinished(Unset):
    """Stands for a field that is being computed."""


class _Leftover(_Unfinished):
    """In a record with a cycle, a field's final value with names left in it. Its first reader looks them up again."""

    def __init__(self, value: Value) -> None:
        self.value = value


_COMPUTING: Final = _Unfinished()


class Record(Definition):
    __slots__ = (
        "early_index",
        "frames",
        "has_late_name",
        "index",
        "instance",
        "is_anonymous",
        "origin",
        "scope",
        "serial",
        "shape",
        "values",
    )

    def __init__(
        self, name: str, span: Span, unit: "Unit", shape: Shape, scope: Frame | None, origin: "Origin | None"
    ) -> None:
        super().__init__(name, span, unit)
        self.shape = shape
        self.scope = scope
        self.origin = origin
        self.index = len(unit.records)
        """How many records of its unit come before it. It sees only those."""
        self.early_index = self.index
        """How many came before it was complete. A `defm` completes none until it has made all."""
        self.serial = unit.evaluator.next_serial()
        self.is_anonymous = False
        self.has_late_name = False
        """Whether its name has an anonymous number in it."""
        self.instance: Instance | None = None
        """Set if `Class<arguments>` made it, not a `def`."""
        self.frames: list[Frame | None] | None = None
        self.values: dict[str, Value] | None = None

    def __repr__(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        """Its name for messages. In the editor anonymous numbers mean nothing, so it has none."""
        if self.is_anonymous:
            return f"anonymous {self.shape.parents[0] if self.shape.parents else 'def'}"
        return ANONYMOUS_NAME.sub("(anonymous)", self.name) if "anonymous_" in self.name else self.name

    def order(self) -> tuple[int, int]:
        """Sorts as llvm-tblgen's record IDs do."""
        return self.unit.position, self.serial

    def derives(self, class_name: str) -> bool:
        return class_name in self.shape.ancestors

    def is_a(self, wanted: RecordType) -> bool:
        ancestors = self.shape.ancestors
        return all(name in ancestors for name in wanted.classes)

    def class_names(self) -> list[str]:
        """Returns its ancestors. One that two parents share comes twice."""
        return [level.source.name for level in self.shape.levels if level.source is not None]

    def field_names(self) -> list[str]:
        return list(self.shape.fields())

    def has(self, name: str) -> bool:
        return self.shape.field(name) is not None

    def span_of(self, name: str) -> Span:
        """Returns where the value that won was written."""
        field = self.shape.field(name)
        return self.span if field is None else field.span

    def chain(self) -> tuple[Label, ...]:
        labels = [Label(self.span, "in this instance" if self.instance is not None else "in this def")]
        return tuple(labels if self.origin is None else labels + self.origin.labels())

    def get(self, name: str) -> Value:
        """Returns a field's final value, or raises `Fault`."""
        field = self.shape.field(name)
        if field is None:
            raise fault(MISSING_VALUE, self.span, f"Record `{self.label}' does not have a field named `{name}'")
        value = self.raw(field)
        if not is_concrete(value) and self.instance is None and not is_acceptable(field, value):
            raise follow_on(field.span)
        return value

    def take(self, name: str) -> Value:
        """Like `get`, for a large value that is read once: the record does not keep it."""
        value = self.get(name)
        if self.values is not None:
            self.values.pop(name, None)
        return value

    def raw(self, field: Field) -> Value:
        """Like `get`, but lets an unresolved value through."""
        value = self.outcome(field)
        if isinstance(value, Failure):
            raise follow_on(field.span)
        return value

    def outcome(self, field: Field) -> Value:
        """Returns a field's value, or its `Failure`."""
        if field.is_constant:
            assert isinstance(field.expr, Const)
            return field.expr.value
        values = self.values
        if values is None:
            values = self.values = {}
        else:
            found = values.get(field.name, PENDING)
            if found is not PENDING:
                return self._unfinished(field, values, found) if isinstance(found, _Unfinished) else found
        value = values[field.name] = self._compute(field, values)
        return value if self.values is values else self.outcome(field)

    def _compute(self, field: Field, values: dict[str, Value]) -> Value:
        evaluator = self.unit.evaluator
        outer = evaluator.enter(self, False)
        values[field.name] = _COMPUTING
        try:
            value = self.evaluate(field)
        except Fault as failure:
            value = Failure(None if failure.reported else failure.diagnostic)
        except Exception as error:
            value = Failure(unexpected(field.span, error))
        evaluator.leave(outer)
        return value

    def _unfinished(self, field: Field, values: dict[str, Value], state: _Unfinished) -> Value:
        if isinstance(state, _Leftover):
            values[field.name] = _COMPUTING
            value = values[field.name] = looked_up_again(self, field, state.value)
            return value
        evaluator = self.unit.evaluator
        if evaluator.reader is not self or self in evaluator.in_cycle:
            return reference(field.name, field.type)
        evaluator.in_cycle.add(self)
        try:
            self.values = self._computed_in_order()
        finally:
            evaluator.in_cycle.remove(self)
        return self.values[field.name]

    def _computed_in_order(self) -> dict[str, Value]:
        """Where a field reads itself, as in `let b{1} = b{0}`, the order of the fields decides every value.

        All readers of a field get what the first one got, in which the read that closed the cycle stays a name.
        The field's own value is computed apart from that, so it gets one step further.
        """
        as_read: dict[str, Value] = {}
        self.values = as_read
        final: dict[str, Value] = {}
        for field in self.shape.in_order(self.shape.varying()):
            value = as_read.get(field.name, PENDING)
            if value is PENDING or not is_concrete(value):
                value = self._compute(field, final)
            read = as_read.setdefault(field.name, value if is_concrete(value) else _Leftover(value))
            final[field.name] = read if isinstance(read, Failure) else value
        return final

    def evaluate(self, field: Field) -> Value:
        """Computes a field as things stand, and remembers nothing."""
        if field.width >= 0:
            return stored(field, assemble(self, field))
        if field.below is None:
            value = stored(field, field.expr.evaluate(self.frame(field.level)))
            return single_bit(self, field, value) if isinstance(value, BitReference) else value
        assert isinstance(field.expr, Addition)
        return stored(field, field.expr.added_to(field.below, self, field.level))

    def frame(self, level: int) -> Frame:
        frames = self.frames
        if frames is None:
            frames = self.frames = [None] * (len(self.shape.levels) + 1)
        frame = frames[level]
        if frame is None:
            frame = frames[level] = self._make_frame(level)
        return frame

    def _make_frame(self, index: int) -> Frame:
        evaluator = self.unit.evaluator
        if index == OWN:
            scope = self.scope
            frame = Frame(evaluator, 1 if scope is None else scope.depth + 1, [PENDING] * self.shape.frame_size, scope)
        else:
            level = self.shape.levels[index]
            if level.call is None:
                assert self.origin is not None
                return self.origin.frame_of(level.extension)
            frame = Frame(evaluator, 1, level.call.slots.copy(), None)
            frame.call = level.call
            frame.caller_level = level.caller
        frame.record = self
        return frame

    def forget(self) -> None:
        """Frees what was computed. It can be computed again."""
        self.frames = None
        self.values = None
