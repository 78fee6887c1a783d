"""Compiled statements, and how each turns into records. A multiclass's body is run, never copied."""

from typing import TYPE_CHECKING

from td_lsp.analysis.evaluation.expansion import Expansion
from td_lsp.analysis.evaluation.expressions.control import If
from td_lsp.analysis.faults import Fault, fault, follow_on
from td_lsp.analysis.records.shapes import Check, Shape
from td_lsp.analysis.records.storing import cause_of
from td_lsp.analysis.records.templates import Multiclass
from td_lsp.analysis.state.frames import HAS_EFFECT, PENDING, Call, Const, Expr, Frame, LoopStep
from td_lsp.analysis.substitution.numbering import Ticket
from td_lsp.analysis.substitution.stages import EARLIER
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.types import ListType
from td_lsp.analysis.values.value import ListValue, Unresolved, Value, as_int, is_concrete, reference
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import UNRESOLVED_VALUE
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.evaluation.inheritance import Extension


class MulticlassUse:
    """One multiclass with its arguments, after the `:` of a `defm` or of another multiclass."""

    def __init__(self, target: Multiclass, call: Call, span: Span) -> None:
        self.target = target
        self.call = call
        self.span = span
        self.mismatch: Diagnostic | None = None
        """An argument of the wrong type. In inheritance that is no error until a field can't take it."""


class Origin:
    """The chain of `defm`s that a record came through, innermost first."""

    __slots__ = ("defm", "frame", "has_effect", "is_extended", "outer", "target", "use")

    def __init__(self, defm: "Defm", use: MulticlassUse, frame: Frame, outer: "Origin | None") -> None:
        self.defm = defm
        self.use = use
        self.target = use.target
        self.frame = frame
        """The frame that the `defm` stands in."""
        self.outer = outer
        self.has_effect: bool = bool(use.call.flags & HAS_EFFECT) or (outer is not None and outer.has_effect)
        """Whether an argument on the way has an effect that may be still to come."""
        self.is_extended: bool = (defm.extension is not None and defm.extension.has_effect) or (
            outer is not None and outer.is_extended
        )
        """Whether a class or a `let` that a `defm` adds has one."""

    def labels(self) -> list[Label]:
        here = Label(self.use.span, f"instantiated from multiclass {self.target.name} here")
        return [here] if self.outer is None else [here, *self.outer.labels()]

    def frame_of(self, mark: object) -> Frame:
        extension = self.defm.extension
        if self.outer is None or (extension is not None and extension.mark is mark):
            return self.frame
        return self.outer.frame_of(mark)


class Statement:
    def __init__(self, span: Span, has_effect: bool) -> None:
        self.span = span
        self.has_effect = has_effect
        """Whether one of its stages may have an effect."""

    def run(self, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        raise NotImplementedError


def any_has_effect(body: list[Statement]) -> bool:
    return any(statement.has_effect for statement in body)


def run_all(body: list[Statement], frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
    may_skip = expansion.may_skip and (origin is None or not (origin.has_effect or origin.is_extended))
    for statement in body:
        if may_skip and not statement.has_effect:
            continue
        try:
            statement.run(frame, origin, expansion)
        except Fault as failure:
            expansion.fail(failure, origin)


class Def(Statement):
    def __init__(self, span: Span, name: Expr | None, shape: Shape, has_effect: bool) -> None:
        super().__init__(span, has_effect)
        self.name = name
        self.shape = shape
        self.is_named_name = False
        """Whether it is a `def NAME`."""
        self.spare_name: Ticket | None = None
        """The anonymous name that it got when it was parsed, which goes to its first record."""

    def run(self, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        expansion.make(self, frame, origin)


class Defm(Statement):
    def __init__(self, span: Span) -> None:
        super().__init__(span, False)
        self.uses: list[MulticlassUse] = []
        self.extension: Extension | None = None
        """The classes and lets that it adds to each record."""
        self.shapes: list[Shape] | None = None
        """Those of the defs that it may make, once somebody has asked."""

    def run(self, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        for use in self.uses:
            self.run_use(use, frame, origin, expansion)

    def add(self, use: MulticlassUse) -> None:
        self.uses.append(use)
        self.has_effect = self.has_effect or use.target.has_effect or bool(use.call.flags & HAS_EFFECT)

    def run_use(self, use: MulticlassUse, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        inner = Frame(frame.evaluator, 1, use.call.slots.copy(), None)
        inner.call = use.call
        inner.caller = frame
        if expansion.defm is self:
            inner.mark_arguments_fresh()
        expansion.enter(use.span)
        try:
            run_all(use.target.body, inner, Origin(self, use, frame, origin), expansion)
        finally:
            expansion.depth -= 1


class Lost(Statement):
    """A `def` or `defm` with an error that has been reported."""

    def run(self, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        raise follow_on(self.span)


class Loop(Statement):
    def __init__(self, span: Span, variable: str, items: Expr, frame_size: int, body: list[Statement]) -> None:
        super().__init__(span, bool(items.flags & HAS_EFFECT) or any_has_effect(body))
        self.variable = variable
        self.items = items
        self.frame_size = frame_size
        self.body = body
        self.least_turns: int = 0
        """The turns that it and the loops right inside it are sure to take, so that a runaway fails at once."""
        if isinstance(items, Const) and isinstance(items.value, ListValue):
            inner = sum([statement.least_turns for statement in body if isinstance(statement, Loop)])
            self.least_turns = len(items.value.items) * (1 + inner)

    def run(self, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        if not expansion.can_decide(self.items):
            return
        outer = frame.evaluator.stages.begin_reading()
        items = self._outline(frame)
        is_fresh = frame.evaluator.stages.end_reading(outer) != EARLIER or origin is None
        # A loop that an earlier stage unrolled has kept only the items that its body uses.
        if is_fresh and not is_concrete(items):
            items = self.items.evaluate(frame)
        if isinstance(items, ListValue):
            expansion.iterate(len(items.items), self.span, self.least_turns)
            for index, item in enumerate(items.items):
                if expansion.unit.is_exhausted:
                    break
                inner = self._turn(item, index, frame)
                inner.fresh = 1 if is_fresh else 0
                run_all(self.body, inner, origin, expansion)
        elif expansion.is_rehearsal and isinstance(self.items.type, ListType):
            run_all(
                self.body, self._turn(reference(self.variable, self.items.type.element), -1, frame), origin, expansion
            )
        else:
            raise _unresolved(items, self.span, f"attempting to loop over '{brief(items)}', expected a list")

    def _outline(self, frame: Frame) -> Value:
        """The name of an anonymous `defm` is no string yet, and an `!exists` is not yet 0."""
        stages = frame.evaluator.stages
        anonymous_reads, final_lookups = stages.anonymous_reads, stages.final_lookups
        items = self.items.outline(frame)
        has_name = stages.anonymous_reads != anonymous_reads
        if (has_name or stages.final_lookups != final_lookups) and not _is_list_in_time(self.items, frame):
            cause = "the NAME of an anonymous defm" if has_name else "an !exists that finds no record"
            message = f"attempting to loop over a list that depends on {cause}, expected a list"
            raise fault(UNRESOLVED_VALUE, self.span, message)
        return items

    def _turn(self, item: Value, index: int, frame: Frame) -> Frame:
        """An index of -1 stands for all the turns of an unknown list."""
        slots: list[Value] = [PENDING] * self.frame_size
        slots[0] = item if index < 0 or is_concrete(item) else PENDING
        inner = Frame(frame.evaluator, frame.depth + 1, slots, frame)
        inner.loop = LoopStep(self.variable, self.items, index, item)
        return inner


def _is_list_in_time(items: Expr, frame: Frame) -> bool:
    """Only the condition of one `!if` around the list is settled for a loop."""
    evaluator = frame.evaluator
    early = evaluator.outline_early(items, frame)
    if not isinstance(early, Unresolved):
        return True
    if not isinstance(items, If):
        return early.prefix == "!if("
    condition = items.operands[0]
    chosen = items.operands[1 if as_int(condition.evaluate(frame)) else 2]
    if as_int(evaluator.evaluate_early(condition, frame)) is not None:
        return _is_list_in_time(chosen, frame)
    return isinstance(evaluator.outline_early(chosen, frame), ListValue)


class Branch(Statement):
    """The `then` or the `else` of an `if`. llvm-tblgen completes one before it parses the other."""

    def __init__(self, span: Span, condition: Expr, is_then: bool, body: list[Statement]) -> None:
        super().__init__(span, bool(condition.flags & HAS_EFFECT) or any_has_effect(body))
        self.condition = condition
        self.is_then = is_then
        self.body = body

    def run(self, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        if not expansion.can_decide(self.condition):
            return
        condition = self.condition.evaluate(frame)
        number = as_int(condition)
        if number is None and not expansion.is_rehearsal:
            raise _unresolved(condition, self.span, f"unable to resolve if condition '{brief(condition)}'")
        if number is None or (number != 0) == self.is_then:
            run_all(self.body, frame, origin, expansion)


class Assertion(Statement):
    """An `assert` or a `dump` outside any record."""

    def __init__(self, check: Check) -> None:
        super().__init__(check.span, any(expr.flags & HAS_EFFECT for expr in check.exprs()))
        self.check = check

    def run(self, frame: Frame, origin: Origin | None, expansion: Expansion) -> None:
        expansion.assert_that(self.check, frame, origin)


def _unresolved(value: Value, span: Span, message: str) -> Fault:
    cause = cause_of(value)
    return fault(UNRESOLVED_VALUE, span, message) if cause is None else Fault(cause)


def shapes_in(body: list[Statement]) -> list[Shape]:
    """Returns a few shapes of the defs that these statements make."""
    shapes: list[Shape] = []
    for statement in body:
        if isinstance(statement, Def):
            shapes.append(statement.shape)
        elif isinstance(statement, Loop | Branch):
            shapes.extend(shapes_in(statement.body))
        elif isinstance(statement, Defm) and statement.uses:
            shapes.extend(shapes_in(statement.uses[0].target.body))
        if len(shapes) > 4:
            break
    return shapes
