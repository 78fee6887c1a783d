"""Expressions that read a name."""

from td_lsp.analysis.faults import follow_on
from td_lsp.analysis.state.frames import (
    HAS_EFFECT,
    PENDING,
    READS_FIELD,
    READS_LOOP,
    READS_NAME,
    VARIES,
    Call,
    Expr,
    Frame,
    name_flag,
)
from td_lsp.analysis.substitution.capture import captured, name_of_def, read_apart, read_in_capture
from td_lsp.analysis.substitution.numbering import Ticket
from td_lsp.analysis.substitution.outlines import Part
from td_lsp.analysis.substitution.stages import COMPLETION, EARLIER, SUBSTITUTION
from td_lsp.analysis.values.types import STRING, UNTYPED, Type
from td_lsp.analysis.values.value import UNSET, ListValue, Value, Void, reference
from td_lsp.base.spans import Span


class Invalid(Expr):
    """Stands for text whose error has been reported."""

    __slots__ = ("span",)

    def __init__(self, span: Span) -> None:
        super().__init__(UNTYPED)
        self.flags = VARIES
        self.span = span

    def evaluate(self, frame: Frame) -> Value:
        raise follow_on(self.span)


class Slot(Expr):
    """A variable of the frame at `depth`."""

    __slots__ = ("depth", "index", "stage")

    def __init__(self, static_type: Type, depth: int, index: int) -> None:
        super().__init__(static_type)
        self.depth = depth
        self.index = index
        self.stage = EARLIER

    def evaluate(self, frame: Frame) -> Value:
        frame.evaluator.stages.note(self.stage)
        slots = frame.at(self.depth).slots
        value = slots[self.index]
        if isinstance(value, Part):
            value = slots[self.index] = read_apart(value.expr, value.frame, False)
        return value


class BoundVariable(Slot):
    """That of a bang operator, which sets it."""

    __slots__ = ("name",)

    def __init__(self, name: str, static_type: Type, depth: int, index: int) -> None:
        super().__init__(static_type, depth, index)
        self.name = name


class Parameter(Slot):
    __slots__ = ()

    def __init__(self, static_type: Type, index: int) -> None:
        super().__init__(static_type, 1, index)
        self.flags = VARIES
        self.parameters = 1 << index

    def evaluate(self, frame: Frame) -> Value:
        if frame.depth != 1:
            frame = frame.at(1)
        if frame.fresh:
            frame.note_read(self.index)
        if frame.evaluator.captures and frame.call is not None:
            return self._in_capture(frame, frame.call, False)
        value = frame.slots[self.index]
        if value is not PENDING:
            return value
        assert frame.call is not None
        return frame.fill(self.index, frame.call.arguments[self.index], frame.scope_of_argument(self.index))

    def has_outline(self) -> bool:
        return True

    def outline(self, frame: Frame) -> Value:
        frame = frame.at(1)
        call = frame.call
        if frame.evaluator.captures and call is not None:
            return self._in_capture(frame, call, True)
        if call is None or frame.is_new or not frame.needs_outline(self.index, call.arguments[self.index]):
            return self.evaluate(frame)
        return frame.fill(self.index, call.arguments[self.index], frame.scope_of_argument(self.index), True)

    def _in_capture(self, frame: Frame, call: Call, as_outline: bool) -> Value:
        scope = frame.scope_of_argument(self.index)
        return read_in_capture(self, frame, call.arguments[self.index], scope, frame, as_outline)


class Local(Slot):
    """A `defvar`. One that nothing reads is never evaluated."""

    __slots__ = ("expr",)

    def __init__(self, expr: Expr, depth: int, index: int) -> None:
        super().__init__(expr.type, depth, index)
        self.absorb([expr])
        self.flags |= VARIES
        self.expr = expr

    def evaluate(self, frame: Frame) -> Value:
        frame = frame.at(self.depth)
        frame.note_read(self.index)
        if frame.evaluator.captures:
            return read_in_capture(self, frame, self.expr, frame, None, False)
        value = frame.slots[self.index]
        return frame.fill(self.index, self.expr, frame) if value is PENDING else value

    def has_outline(self) -> bool:
        return self.expr.has_outline()

    def outline(self, frame: Frame) -> Value:
        frame = frame.at(self.depth)
        if frame.evaluator.captures:
            return read_in_capture(self, frame, self.expr, frame, None, True)
        if frame.needs_outline(self.index, self.expr):
            return frame.fill(self.index, self.expr, frame, True)
        return self.evaluate(frame)


class LoopVariable(Slot):
    __slots__ = ("name",)

    def __init__(self, name: str, static_type: Type, depth: int, items: Expr) -> None:
        super().__init__(static_type, depth, 0)
        self.name = name
        self.flags = VARIES | READS_LOOP | name_flag(name) | (items.flags & HAS_EFFECT)

    def evaluate(self, frame: Frame) -> Value:
        frame = frame.at(self.depth)
        if not frame.evaluator.captures:
            return _loop_item(frame)
        item = captured(self.name, frame, True)
        return read_apart(self, frame, False) if item is None else item

    def has_outline(self) -> bool:
        return True

    def outline(self, frame: Frame) -> Value:
        frame = frame.at(self.depth)
        item = None if frame.loop is None else frame.loop.item
        if isinstance(item, Part) and frame.needs_outline(0, item.expr) and not frame.evaluator.captures:
            frame.note_read(0)
            return frame.fill(0, item.expr, item.frame, True)
        return self.evaluate(frame)


def _loop_item(frame: Frame) -> Value:
    frame.note_read(0)
    value = frame.slots[0]
    if value is not PENDING:
        return value
    assert frame.loop is not None and frame.outer is not None
    item = frame.loop.item
    if isinstance(item, Part):
        return frame.fill(0, item.expr, item.frame)
    # The item named a record that did not exist when the loop began. By now it may.
    frame.evaluator.volatile += 1
    items = frame.loop.items.evaluate(frame.outer)
    assert isinstance(items, ListValue)
    return items.items[frame.loop.index]


class Detached(Expr):
    """A top-level value that did not fold, such as a `!cast` to a later record. Each reader evaluates it anew."""

    __slots__ = ("expr", "frame_size")

    def __init__(self, expr: Expr, frame_size: int) -> None:
        super().__init__(expr.type)
        self.absorb([expr])
        self.expr = expr
        self.frame_size = frame_size

    def evaluate(self, frame: Frame) -> Value:
        own = Frame(frame.evaluator, 0, [PENDING] * (self.frame_size + 1), None)
        return own.fill(self.frame_size, self.expr, own)


def unaliased(expr: Expr) -> Expr:
    """For llvm-tblgen a `defvar` is just another spelling of its value."""
    while isinstance(expr, Local | Detached):
        expr = expr.expr
    return expr


class FieldRead(Expr):
    """A field of the record itself. It binds late, so it sees every `let`."""

    __slots__ = ("_reference", "name")

    def __init__(self, name: str, static_type: Type) -> None:
        super().__init__(static_type)
        self.flags = VARIES | READS_FIELD | name_flag(name)
        self.name = name
        self._reference: Value | None = None

    def evaluate(self, frame: Frame) -> Value:
        evaluator = frame.evaluator
        evaluator.volatile += 1
        if evaluator.captures:
            item = captured(self.name, frame, False)
            return read_apart(self, frame, False) if item is None else item
        record = frame.record
        if record is not None:
            # A `foreach` variable hides a field of that name in all that the loop makes, inherited text included.
            if self.name in evaluator.loop_variables:
                loop = _loop_over(self.name, record.scope)
                if loop is not None:
                    return _loop_item(loop)
            field = None if evaluator.early else record.shape.field(self.name)
            if field is not None:
                value = record.raw(field)
                evaluator.stages.note(COMPLETION)
                if value is not UNSET and not isinstance(value, Void):
                    return value
        if self._reference is None:
            self._reference = reference(self.name, self.type)
        return self._reference


def _loop_over(name: str, frame: Frame | None) -> Frame | None:
    while frame is not None and (frame.loop is None or frame.loop.variable != name):
        frame = frame.caller if frame.outer is None else frame.outer
    return frame


def has_namesake(name: str, frame: Frame) -> bool:
    """Whether a loop variable or a field of that name can get into this frame. An instance takes only values."""
    record = frame.record
    if record is not None and (record.instance is not None or record.has(name)):
        return record.instance is None
    is_loop = name in frame.evaluator.loop_variables
    return is_loop and _loop_over(name, frame if record is None else record.scope) is not None


class RecordName(Expr):
    """`NAME` in a class."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(STRING)
        self.flags = VARIES | READS_NAME

    def evaluate(self, frame: Frame) -> Value:
        record = frame.record
        if record is not None and record.instance is not None:
            return reference(f"{record.shape.parents[0]}:NAME", STRING)
        if record is not None and record.has_late_name:
            return _late_name(record.name, frame)
        if record is None or not record.name:
            frame.evaluator.volatile += 1
            return reference("NAME", STRING)
        frame.evaluator.stages.note(SUBSTITUTION)
        name = name_of_def(frame) if frame.evaluator.captures else None
        return record.name if name is None else read_in_capture(self, frame, name[0], name[1], name[2], False)


class AnonymousName(Expr):
    """The name of a `defm` that has none."""

    __slots__ = ("ticket",)

    def __init__(self, ticket: Ticket) -> None:
        super().__init__(STRING)
        self.flags = VARIES
        self.ticket = ticket

    def evaluate(self, frame: Frame) -> Value:
        return _late_name(self.ticket.name, frame)


def _late_name(text: str, frame: Frame) -> Value:
    evaluator = frame.evaluator
    evaluator.volatile += 1
    if evaluator.early:
        return reference(text or "NAME", STRING)
    evaluator.stages.note_anonymous_name()
    return evaluator.text_of_name(text)
