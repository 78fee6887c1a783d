"""Operators that choose or repeat.

With exact numbering they also evaluate parts whose value is not needed, since the reference
numbers every `Class<arguments>` in them.
"""

from td_lsp.analysis.conversion import converted
from td_lsp.analysis.expressions.data import Applied, Operation
from td_lsp.analysis.expressions.variables import Slot
from td_lsp.analysis.faults import Fault
from td_lsp.analysis.frames import INSTANTIATES, Const, Expr, Frame
from td_lsp.analysis.types import ListType, Type
from td_lsp.analysis.values import Compound, Dag, ListValue, Value, as_int, reference
from td_lsp.base.spans import Span


def visit(expr: Expr, frame: Frame) -> None:
    """Evaluates an expression only for the records that it makes."""
    if frame.context.exact and (expr.flags & INSTANTIATES or expr.parameters):
        try:
            expr.evaluate(frame)
        except Fault:
            return


class If(Applied):
    __slots__ = ()

    def evaluate(self, frame: Frame) -> Value:
        condition = self.operands[0].evaluate(frame)
        number = as_int(condition)
        if number is not None:
            return self.operands[1 if number else 2].evaluate(frame)
        visit(self.operands[1], frame)
        visit(self.operands[2], frame)
        return self.unresolved([condition])


class Cond(Applied):
    """Its operands alternate between conditions and values."""

    __slots__ = ()

    def evaluate(self, frame: Frame) -> Value:
        operands = self.operands
        for index in range(0, len(operands), 2):
            condition = operands[index].evaluate(frame)
            number = as_int(condition)
            if number == 0:
                visit(operands[index + 1], frame)
                continue
            if number is None:
                visit(operands[index + 1], frame)
                result: Value = self.unresolved([condition])
            else:
                value = operands[index + 1].evaluate(frame)
                result = converted(value, self.type)
                if result is None:
                    result = value
            for rest in range(index + 2, len(operands)):
                visit(operands[rest], frame)
            return result
        return self.illegal([], "This !cond does not have any true condition")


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
        result = self.fold(self, values, frame.context)
        return self.unresolved(values) if result is None else result


class Iteration(Applied):
    """An operator that evaluates a body for each item, with its variables in slots of the current frame."""

    __slots__ = ("body", "source", "variables")

    def __init__(
        self, name: str, inputs: list[Expr], variables: list[Slot], body: Expr, static_type: Type, span: Span
    ) -> None:
        super().__init__(name, [*inputs, body], static_type, span)
        self.bound &= ~variables[0].bound
        self.source = inputs[-1]
        self.variables = variables
        self.body = body

    def evaluate(self, frame: Frame) -> Value:
        inputs = [self.operands[index].evaluate(frame) for index in range(len(self.operands) - 1)]
        context = frame.context
        slots = frame.at(self.variables[0].depth).slots
        # The body may read a record that evaluates this very operator in the same frame.
        saved = [slots[variable.index] for variable in self.variables]
        try:
            source = inputs[-1]
            if context.exact and not isinstance(self.source, Const):
                postponed = context.postponed
                for variable in self.variables:
                    slots[variable.index] = reference("_", variable.type)
                visit(self.body, frame)
                if isinstance(source, ListValue | Dag):
                    context.postponed = postponed
            if isinstance(source, ListValue):
                context.iterate(len(source.items), self.span)
            result = self.run(inputs, slots, frame)
            return self.unresolved(inputs) if result is None else result
        finally:
            for index, variable in enumerate(self.variables):
                slots[variable.index] = saved[index]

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
            frame.context.iterate(source.weight, self.span)
            return frame.context.bounded(self._map_dag(source, slots, frame), self.span)
        if not isinstance(source, ListValue) or not isinstance(self.type, ListType):
            return None
        items = [self.apply(item, slots, frame) for item in source.items]
        return frame.context.bounded(ListValue(items, self.type.element), self.span)

    def _map_dag(self, dag: Dag, slots: list[Value], frame: Frame) -> Dag:
        operator = self.apply(dag.operator, slots, frame)
        operands = [
            self._map_dag(operand, slots, frame) if isinstance(operand, Dag) else self.apply(operand, slots, frame)
            for operand in dag.operands
        ]
        return Dag(operator, dag.operator_name, operands, dag.names, dag.origin)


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
                return self.unresolved([verdict])
            if number:
                kept.append(item)
        return ListValue(kept, self.type.element)


class Foldl(Iteration):
    __slots__ = ()

    def run(self, inputs: list[Value], slots: list[Value], frame: Frame) -> Value | None:
        total = inputs[0]
        source = inputs[1]
        if not isinstance(source, ListValue):
            return None
        for item in source.items:
            slots[self.variables[0].index] = total
            total = self.apply(item, slots, frame)
            if isinstance(total, Compound):
                frame.context.bounded(total, self.span)
        return total
