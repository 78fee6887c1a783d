"""When llvm-tblgen can unroll a `!foreach`: once the outline of its list is known, whatever the items wait for."""

from td_lsp.analysis.evaluation.expressions.data import Applied, Combination, DagLiteral, ListLiteral, Selection
from td_lsp.analysis.evaluation.expressions.variables import Local, LoopVariable, Parameter
from td_lsp.analysis.state.frames import Expr, Frame
from td_lsp.analysis.substitution.capture import Wait


def wait_for_outline(wait: Wait, items: Expr, frame: Frame) -> None:
    pending = [(items, frame)]
    seen = set(pending)
    while pending:
        expr, scope = pending.pop()
        found = [each for each in _outlines_behind(wait, expr, scope) if each not in seen]
        seen.update(found)
        pending += found


def _outlines_behind(wait: Wait, expr: Expr, frame: Frame) -> list[tuple[Expr, Frame]]:
    """Returns the lists that it takes its outline from. What it needs whole goes into `wait`."""
    if isinstance(expr, ListLiteral | DagLiteral):
        return []
    if isinstance(expr, Local):
        return [(expr.expr, frame)]
    if isinstance(expr, Parameter):
        callee = frame.at(1)
        wait.entrances.add(callee)
        call = callee.call
        return [] if call is None else [(call.arguments[expr.index], callee.scope_of_argument(expr.index))]
    if isinstance(expr, LoopVariable):
        step = frame.at(expr.depth).loop
        wait.has_loop = True
        return [] if step is None else [(step.items, frame)]
    if not isinstance(expr, Applied):
        wait.add(expr, frame)
        return []
    if expr.name in ("foreach", "listsplat"):
        return [(expr.operands[0 if expr.name == "foreach" else 1], frame)]
    if isinstance(expr, Combination) or expr.name == "if":
        return [(operand, frame) for operand in expr.operands]
    outlined = expr.operands[:1] if isinstance(expr, Selection) else []
    for operand in expr.operands[len(outlined) :]:
        wait.add(operand, frame)
    return [(operand, frame) for operand in outlined]
