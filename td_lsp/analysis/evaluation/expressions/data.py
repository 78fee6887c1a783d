"""Expressions that build, convert or take apart values."""

from collections.abc import Callable
from typing import TypeAlias

from td_lsp.analysis.faults import Fault, fault, follow_on
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.storing import cause_of, is_acceptable
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.state.frames import Expr, Frame
from td_lsp.analysis.substitution.identity import shared_name
from td_lsp.analysis.substitution.outlines import Part, filled_in, parts
from td_lsp.analysis.substitution.visits import visit
from td_lsp.analysis.values.code_string import Code
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.types import DAG, STRING, Type
from td_lsp.analysis.values.value import (
    Dag,
    DagOrigin,
    ListValue,
    Unresolved,
    Value,
    as_int,
    has_reference,
    is_concrete,
)
from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.base.rules.language import INVALID_OPERATION, UNKNOWN_FIELD, UNRESOLVED_VALUE
from td_lsp.base.spans import Span


class Applied(Expr):
    """An operator with its operands."""

    __slots__ = ("name", "operands", "span")

    def __init__(self, name: str, operands: list[Expr], static_type: Type, span: Span) -> None:
        super().__init__(static_type)
        self.absorb(operands)
        self.name = name
        self.operands = operands
        self.span = span

    def unresolved(self, values: list[Value]) -> Unresolved:
        return Unresolved(self.type, f"!{self.name}(", values, ")")

    def stuck(self, values: list[Value], reason: str) -> Unresolved:
        """For what llvm-tblgen leaves unfolded: an error unless a `field` takes it or nothing does."""
        return self.failed(values, UNRESOLVED_VALUE, reason)

    def illegal(self, reason: str) -> Fault:
        """For what llvm-tblgen refuses on the spot. Only an operator that `HAS_EFFECT` may raise it."""
        return fault(INVALID_OPERATION, self.span, reason)

    def failed(self, values: list[Value], rule: Rule, reason: str) -> Unresolved:
        result = self.unresolved(values)
        result.cause = Diagnostic(rule, self.span, reason)
        return result


Fold: TypeAlias = Callable[[Applied, list[Value], Evaluator], Value | None]
"""Computes an operator, or returns None if an operand is not yet of a kind that it can use."""


class Operation(Applied):
    __slots__ = ("fold",)

    def __init__(self, name: str, operands: list[Expr], static_type: Type, span: Span, fold: Fold) -> None:
        super().__init__(name, operands, static_type, span)
        self.fold = fold

    def evaluate(self, frame: Frame) -> Value:
        values = [operand.evaluate(frame) for operand in self.operands]
        result = self.fold(self, values, frame.evaluator)
        return self.unresolved(values) if result is None else result


class Combination(Operation):
    """An operator that makes one list or dag of the parts of others."""

    __slots__ = ()

    def has_outline(self) -> bool:
        return any(operand.has_outline() for operand in self.operands)

    def outline(self, frame: Frame) -> Value:
        result = self.fold(self, [operand.outline(frame) for operand in self.operands], frame.evaluator)
        return self.evaluate(frame) if result is None else result


class Selection(Operation):
    """An operator that needs only the outline of its first operand, and some of its parts."""

    __slots__ = ()

    def evaluate(self, frame: Frame) -> Value:
        return filled_in(self.select(frame))

    def has_outline(self) -> bool:
        return self.operands[0].has_outline()

    def outline(self, frame: Frame) -> Value:
        selected = self.select(frame)
        return selected.expr.outline(selected.frame) if isinstance(selected, Part) else selected

    def select(self, frame: Frame) -> Value:
        """Returns the result, whose parts may still have to be evaluated."""
        stages = frame.evaluator.stages
        outer = stages.begin_reading()
        values = [self.operands[0].outline(frame)]
        for index in range(1, len(self.operands)):
            values.append(self.operands[index].evaluate(frame))
        is_open = stages.ends_undecided(outer)
        result = self.fold(self, values, frame.evaluator)
        if result is None or cause_of(result) is not None:
            return super().evaluate(frame)
        if is_open and not is_concrete(values[0]):
            visit(self.operands[0], frame)
        return result


class Subscript(Selection):
    """`list[index]` or `list[indexes]`."""

    __slots__ = ()

    def unresolved(self, values: list[Value]) -> Unresolved:
        # Whichever side is still unknown has to stay an operand, so that nothing takes the whole for final.
        if not is_concrete(values[1]) and not has_reference(values[0]):
            return Unresolved(self.type, f"{brief(values[0])}[", [values[1]], "]")
        return Unresolved(self.type, "", [values[0]], f"[{brief(values[1])}]")


class Concatenation(Applied):
    """`!strconcat`, and a paste of strings."""

    __slots__ = ()

    def __init__(self, operands: list[Expr], span: Span) -> None:
        super().__init__("strconcat", operands, STRING, span)

    def evaluate(self, frame: Frame) -> Value:
        values = [operand.evaluate(frame) for operand in self.operands]
        text = joined_strings(self, values, frame.evaluator)
        return self.unresolved(values) if text is None else text


def joined_strings(operation: Applied, values: list[Value], evaluator: Evaluator) -> Value | None:
    text = ""
    is_code = False
    for value in values:
        if not isinstance(value, str):
            return None
        is_code = is_code or type(value) is not str
        text += value
        evaluator.allow_string(len(text), operation.span)
    return Code(text) if is_code else text


class Conversion(Applied):
    """`!cast` to anything but a record, written or implied."""

    __slots__ = ("operand",)

    def __init__(self, operand: Expr, wanted: Type, span: Span) -> None:
        super().__init__(f"cast<{wanted.text}>", [operand], wanted, span)
        self.operand = operand

    def evaluate(self, frame: Frame) -> Value:
        value = self.operand.evaluate(frame)
        if self.type is STRING:
            if isinstance(value, Record):
                return frame.evaluator.text_of_name(shared_name(value))
            number = as_int(value)
            if number is not None:
                return str(number)
        result = converted(value, self.type)
        if result is not None:
            return result
        if not is_concrete(value):
            return self.unresolved([value])
        return self.stuck([value], f"{brief(value)} does not fit in {self.type}")


class ListLiteral(Expr):
    __slots__ = ("element", "items", "span")

    def __init__(self, items: list[Expr], element: Type, span: Span) -> None:
        super().__init__(element.listed())
        self.absorb(items)
        self.items = items
        self.element = element
        self.span = span

    def evaluate(self, frame: Frame) -> Value:
        return frame.evaluator.bounded(
            ListValue([item.evaluate(frame) for item in self.items], self.element), self.span
        )

    def has_outline(self) -> bool:
        return True

    def outline(self, frame: Frame) -> Value:
        return ListValue(parts(self.items, frame), self.element)


class DagLiteral(Expr):
    __slots__ = ("names", "operands", "operator", "operator_name", "origin")

    def __init__(
        self,
        operator: Expr,
        operator_name: str | None,
        operands: list[Expr],
        names: list[str | None],
        origin: DagOrigin,
    ) -> None:
        super().__init__(DAG)
        self.absorb([operator, *operands])
        self.operator = operator
        self.operator_name = operator_name
        self.operands = operands
        self.names = names
        self.origin = origin

    def evaluate(self, frame: Frame) -> Value:
        # Operands come first, which shows in the numbers of anonymous records.
        operands = [operand.evaluate(frame) for operand in self.operands]
        dag = Dag(self.operator.evaluate(frame), self.operator_name, operands, self.names, self.origin)
        return frame.evaluator.bounded(dag, self.origin.span)

    def has_outline(self) -> bool:
        return True

    def outline(self, frame: Frame) -> Value:
        operator = self.operator.evaluate(frame)
        return Dag(operator, self.operator_name, parts(self.operands, frame), self.names, self.origin)


class FieldAccess(Expr):
    """`record.field`"""

    __slots__ = ("base", "name", "span")

    def __init__(self, base: Expr, name: str, static_type: Type, span: Span) -> None:
        super().__init__(static_type)
        self.absorb([base])
        self.base = base
        self.name = name
        self.span = span

    def evaluate(self, frame: Frame) -> Value:
        record = self.base.evaluate(frame)
        if not isinstance(record, Record):
            return Unresolved(self.type, "", [record], f".{self.name}")
        if record is frame.evaluator.reader:
            message = f"Attempting to access field '{self.name}' of '{record.label}' is a forbidden self-reference"
            raise fault(INVALID_OPERATION, self.span, message)
        field = record.shape.field(self.name)
        if field is None:
            raise fault(UNKNOWN_FIELD, self.span, f"Cannot access field '{self.name}' of value '{record.label}'")
        value = record.raw(field)
        if is_concrete(value):
            return value
        if record.instance is None and not is_acceptable(field, value):
            raise follow_on(self.span)
        result = Unresolved(self.type, "", [record], f".{self.name}")
        result.cause = cause_of(value)
        return result
