"""Operators that choose or repeat. They also visit the parts that llvm-tblgen works out without need."""

from typing import Final

from td_lsp.analysis.evaluation.expressions.data import Applied, DagLiteral, ListLiteral, Operation
from td_lsp.analysis.evaluation.expressions.unrolling import wait_for_outline
from td_lsp.analysis.evaluation.expressions.variables import BoundVariable, has_namesake
from td_lsp.analysis.state.frames import HAS_EFFECT, VARIES, Const, Expr, Frame
from td_lsp.analysis.substitution.capture import Capture, Wait, read_apart
from td_lsp.analysis.substitution.identity import is_same_value
from td_lsp.analysis.substitution.outlines import Part, filled_in
from td_lsp.analysis.substitution.stages import COMPLETION
from td_lsp.analysis.substitution.visits import visit
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.types import UNTYPED, ListType, Type
from td_lsp.analysis.values.value import Compound, Dag, ListValue, StuckCond, Value, as_int, is_concrete, reference
from td_lsp.base.spans import Span
from td_lsp.base.text import encode

_REST: Final = reference("...", UNTYPED)
"""Stands for the operands that an unresolved operator did not evaluate."""


class If(Applied):
    __slots__ = ()

    def evaluate(self, frame: Frame) -> Value:
        condition = self.operands[0].evaluate(frame)
        number = as_int(condition)
        return (
            self._undecided(condition, frame) if number is None else self.operands[1 if number else 2].evaluate(frame)
        )

    def has_outline(self) -> bool:
        return self.operands[1].has_outline() or self.operands[2].has_outline()

    def outline(self, frame: Frame) -> Value:
        condition = self.operands[0].evaluate(frame)
        number = as_int(condition)
        return self._undecided(condition, frame) if number is None else self.operands[1 if number else 2].outline(frame)

    def _undecided(self, condition: Value, frame: Frame) -> Value:
        visit(self.operands[1], frame)
        visit(self.operands[2], frame)
        return self.unresolved([condition, _REST])


class Cond(Applied):
    """Its operands alternate between conditions and values."""

    __slots__ = ()

    def evaluate(self, frame: Frame) -> Value:
        stages = frame.evaluator.stages
        operands = self.operands
        is_open = False  # Whether no earlier stage can have decided it.
        for index in range(0, len(operands), 2):
            outer = stages.begin_reading()
            condition = operands[index].evaluate(frame)
            number = as_int(condition)
            if (stages.ends_undecided(outer) or number is None) and not is_open:
                is_open = True
                for passed in range(1, index, 2):
                    visit(operands[passed], frame)
            if number is None and is_concrete(condition):
                return self._as_written(frame)
            if is_open and not number:
                visit(operands[index + 1], frame)
            if number == 0:
                continue
            value = self.unresolved([condition, _REST]) if number is None else operands[index + 1].evaluate(frame)
            if is_open:
                self._visit_later_cases(index, number is not None, frame)
            result = converted(value, self.type)
            return value if result is None else result
        raise self.illegal("This !cond does not have any true condition")

    def _visit_later_cases(self, index: int, is_true: bool, frame: Frame) -> None:
        short_circuits = frame.evaluator.traits.short_circuits_cond
        for later in range(index + 2, len(self.operands), 2):
            if is_true and short_circuits:
                return
            visit(self.operands[later], frame)
            is_true = short_circuits and bool(as_int(self.operands[later].evaluate(frame)))
            visit(self.operands[later + 1], frame)

    def _as_written(self, frame: Frame) -> Value:
        values: list[Value] = []
        for index in range(0, len(self.operands), 2):
            values += [self.operands[index].evaluate(frame), self.operands[index + 1].evaluate(frame)]
            if frame.evaluator.traits.short_circuits_cond and as_int(values[index]):
                break
        if not all(is_concrete(value) for value in values):
            return self.unresolved(values)
        cases = [f"{show(values[index])}: {show(values[index + 1])}" for index in range(0, len(values), 2)]
        return StuckCond(self.type, f"!cond({', '.join(cases)})", values)


class ShortCircuit(Operation):
    """`!and` stops at an operand of 0, and `!or` at one of all ones."""

    __slots__ = ()

    def evaluate(self, frame: Frame) -> Value:
        deciding = 0 if self.name == "and" else -1
        values: list[Value] = []
        for operand in self.operands:
            value = operand.evaluate(frame)
            values.append(value)
            if as_int(value) == deciding:
                break
        result = self.fold(self, values, frame.evaluator)
        return self.unresolved(values) if result is None else result


class Iteration(Applied):
    """An operator that evaluates a body for each item, with its variables in slots of the current frame."""

    __slots__ = ("body", "enclosing_lists", "is_unrolled", "source", "variables")

    def __init__(
        self, name: str, inputs: list[Expr], variables: list[BoundVariable], body: Expr, static_type: Type, span: Span
    ) -> None:
        super().__init__(name, [*inputs, body], static_type, span)
        self.bound &= ~variables[0].bound
        self.source = inputs[-1]
        self.variables = variables
        self.body = body
        self.enclosing_lists: list[Expr] = []
        """Those of the operators around it, if its own list is made of their items."""
        has_effect = isinstance(self.source, ListLiteral) and bool(self.source.flags & HAS_EFFECT)
        self.is_unrolled = name in ("foreach", "foldl") and (has_effect or isinstance(self.source, DagLiteral))
        """Whether the items went into the body as it was parsed, so that each is worked out only where it is used."""

    def evaluate(self, frame: Frame) -> Value:
        evaluator = frame.evaluator
        stages = evaluator.stages
        capture = self._capture(frame) if self.flags & VARIES else None
        inputs = [self.operands[0].evaluate(frame)] if len(self.operands) > 2 and capture is None else []
        stage = stages.current
        outer = stages.begin_reading()
        source = self.source.outline(frame) if self.is_unrolled else self.source.evaluate(frame)
        source_stage = stages.end_reading(outer)
        inputs.append(source)
        captures = evaluator.captures
        slots = frame.at(self.variables[0].depth).slots
        # The body may read a record that evaluates this very operator in the same frame.
        saved = [slots[variable.index] for variable in self.variables]
        late_variables = stages.late_variables
        own = self.variables[0].bound
        is_late = source_stage >= COMPLETION or self.name in ("filter", "sort")
        stages.late_variables = late_variables | own if is_late else late_variables & ~own
        try:
            if capture is not None:
                evaluator.captures = [*captures, capture]
                self.capture_in_inputs(capture, inputs, slots, frame)
            self._begin_stage(source, source_stage, slots, frame)
            if isinstance(source, ListValue):
                evaluator.iterate(len(source.items), self.span)
            result = self.run(inputs, slots, frame)
            return self.unresolved([*inputs, _REST]) if result is None else result
        finally:
            evaluator.captures = captures
            stages.current = stage
            stages.late_variables = late_variables
            stages.newest = min(stages.newest, max(outer, stage))
            for index, variable in enumerate(self.variables):
                slots[variable.index] = saved[index]

    def _capture(self, frame: Frame) -> Capture | None:
        if not any(has_namesake(variable.name, frame) for variable in self.variables):
            return None
        wait = Wait(self.name in ("filter", "sort"))
        wait_for_outline(wait, self.source, frame)
        for enclosing in self.enclosing_lists:
            wait.add(enclosing, frame)
        capture = Capture({variable.name: variable for variable in self.variables}, wait, frame, self.span)
        return capture if capture.may_change(self, frame, None) else None

    def capture_in_inputs(self, capture: Capture, inputs: list[Value], slots: list[Value], frame: Frame) -> None:
        """Lets a `!foldl` put its start before its list, with the capture in both."""

    def _begin_stage(self, source: Value, source_stage: int, slots: list[Value], frame: Frame) -> None:
        """Unless it is unrolled already, llvm-tblgen resolves the body, and then substitutes each item."""
        stages = frame.evaluator.stages
        is_known = isinstance(source, ListValue | Dag)
        if not is_known or (source_stage >= stages.current and not isinstance(self.source, ListLiteral | DagLiteral)):
            postponed = stages.postponed
            for variable in self.variables:
                slots[variable.index] = reference("_", variable.type)
            visit(self.body, frame)
            if is_known:
                stages.postponed = postponed
            stages.current += 1
            source_stage = stages.current
        for variable in self.variables:
            variable.stage = source_stage

    def run(self, inputs: list[Value], slots: list[Value], frame: Frame) -> Value | None:
        raise NotImplementedError

    def apply(self, item: Value, slots: list[Value], frame: Frame) -> Value:
        slots[self.variables[-1].index] = item
        return self.body.evaluate(frame)


class Foreach(Iteration):
    __slots__ = ()

    def run(self, inputs: list[Value], slots: list[Value], frame: Frame) -> Value | None:
        source = inputs[0]
        if isinstance(source, Dag):
            frame.evaluator.iterate(source.weight, self.span)
            return frame.evaluator.bounded(self._map_dag(source, slots, frame), self.span)
        if not isinstance(source, ListValue) or not isinstance(self.type, ListType):
            return None
        items = [self.apply(item, slots, frame) for item in source.items]
        return frame.evaluator.bounded(ListValue(items, self.type.element), self.span)

    def _map_dag(self, dag: Dag, slots: list[Value], frame: Frame) -> Dag:
        operator = self.apply(dag.operator, slots, frame)
        operands = [self._map_operand(operand, slots, frame) for operand in dag.operands]
        mapped = Dag(operator, dag.operator_name, operands, dag.names, dag.origin)
        if dag.operator_name is not None and not frame.evaluator.traits.foreach_keeps_operator_name:
            mapped.operator_name = None if self._changes(dag, mapped) else dag.operator_name
        return mapped

    def _map_operand(self, operand: Value, slots: list[Value], frame: Frame) -> Value:
        if isinstance(operand, Part) and isinstance(operand.expr, DagLiteral):
            operand = operand.expr.outline(operand.frame)
        return self._map_dag(operand, slots, frame) if isinstance(operand, Dag) else self.apply(operand, slots, frame)

    def _changes(self, dag: Dag, mapped: Dag) -> bool:
        """A written dag also changes if the body does not fold as it is parsed."""
        if self.body is self.variables[0]:
            return False
        is_written = isinstance(self.source, DagLiteral | Const)
        return (is_written and bool(self.body.flags & VARIES)) or not is_same_value(mapped, dag)


class Filter(Iteration):
    __slots__ = ()

    def run(self, inputs: list[Value], slots: list[Value], frame: Frame) -> Value | None:
        source = inputs[0]
        if not isinstance(source, ListValue) or not isinstance(self.type, ListType):
            return None
        kept: list[Value] = []
        for item in source.items:
            verdict = self.apply(item, slots, frame)
            number = as_int(verdict)
            if number is None:
                return self.unresolved([verdict, _REST])
            if number:
                kept.append(item)
        return ListValue(kept, self.type.element)


class Sort(Iteration):
    __slots__ = ()

    def run(self, inputs: list[Value], slots: list[Value], frame: Frame) -> Value | None:
        source = inputs[0]
        if not isinstance(source, ListValue) or not isinstance(self.type, ListType):
            return None
        keys = [self.apply(item, slots, frame) for item in source.items]
        numbers = [number for number in [as_int(key) for key in keys] if number is not None]
        texts = [encode(key) for key in keys if isinstance(key, str)]
        if len(numbers) == len(keys):
            order = sorted(range(len(keys)), key=numbers.__getitem__)
        elif len(texts) == len(keys):
            order = sorted(range(len(keys)), key=texts.__getitem__)
        elif all(is_concrete(key) for key in keys):
            return self.stuck([source, _REST], "the keys of !sort must be all numbers or all strings")
        else:
            return self.unresolved([*keys, _REST])
        return ListValue([source.items[index] for index in order], self.type.element)


class Foldl(Iteration):
    __slots__ = ()

    def capture_in_inputs(self, capture: Capture, inputs: list[Value], slots: list[Value], frame: Frame) -> None:
        """The start and each item become part of the total, where the next item takes the place of the namesake."""
        source = inputs[0]
        if not isinstance(source, ListValue) or not source.items:
            inputs.insert(0, read_apart(self.operands[0], frame, False))
            return
        items, slot = source.items.copy(), self.variables[1].index
        capture.total = self.variables[0].name
        for index in range(len(items) - 2 if capture.may_change(self.source, frame, None) else -1, -1, -1):
            slots[slot] = items[index + 1]
            outline = self.source.outline(frame)
            if isinstance(outline, ListValue) and len(outline.items) == len(items):
                items[index] = filled_in(outline.items[index])
        slots[slot] = items[0]
        inputs[:] = [self.operands[0].evaluate(frame), ListValue(items, source.element)]
        capture.total = None

    def run(self, inputs: list[Value], slots: list[Value], frame: Frame) -> Value | None:
        total = inputs[0]
        source = inputs[1]
        if not isinstance(source, ListValue):
            return None
        for item in source.items:
            slots[self.variables[0].index] = total
            total = self.apply(item, slots, frame)
            if isinstance(total, Compound):
                frame.evaluator.bounded(total, self.span)
        return total
