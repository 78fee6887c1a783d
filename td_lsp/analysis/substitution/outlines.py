"""A list or dag is known as soon as its outline is. Then `!size` or `!head` drops parts before they take effect."""

from td_lsp.analysis.state.frames import Const, Expr, Frame
from td_lsp.analysis.values.value import Dag, ListValue, Unresolved, Value, is_concrete


class Part(Unresolved):
    """An item of an outline, which has not been evaluated."""

    __slots__ = ("expr", "frame")

    def __init__(self, expr: Expr, frame: Frame) -> None:
        super().__init__(expr.type, "...", [], "")
        self.expr = expr
        self.frame = frame


def parts(exprs: list[Expr], frame: Frame) -> list[Value]:
    return [expr.value if isinstance(expr, Const) else Part(expr, frame) for expr in exprs]


def filled_in(outline: Value) -> Value:
    if is_concrete(outline):
        return outline
    if isinstance(outline, Part):
        return outline.expr.evaluate(outline.frame)
    if isinstance(outline, ListValue):
        return ListValue([filled_in(item) for item in outline.items], outline.element)
    if isinstance(outline, Dag):
        operands = [filled_in(operand) for operand in outline.operands]
        return Dag(filled_in(outline.operator), outline.operator_name, operands, outline.names, outline.origin)
    return outline
