"""Which defaults count. llvm-tblgen asks for the argument all the same if the default is not *complete*."""

from typing import Final

from td_lsp.analysis.evaluation.expressions.control import Cond
from td_lsp.analysis.evaluation.expressions.data import Applied, ListLiteral
from td_lsp.analysis.evaluation.expressions.variables import Detached, Local, unaliased
from td_lsp.analysis.records.bit_fields import BitRun, Gather
from td_lsp.analysis.state.frames import Const, Expr, Frame
from td_lsp.analysis.substitution.outlines import Part
from td_lsp.analysis.values.types import BIT, UNTYPED, BitsType
from td_lsp.analysis.values.value import (
    UNSET,
    Bits,
    ListValue,
    StuckCond,
    Unresolved,
    Value,
    bit_of,
    is_concrete,
    parts_of,
    reference,
)

_NEVER_COMPLETE: Final = frozenset({"exists", "foldl", "instances", "isa"})
_COMPLETE_WITH_OPERANDS: Final = frozenset(
    {"cond", "dag", "filter", "find", "foreach", "if", "range", "setdagarg", "setdagname", "sort", "subst", "substr"}
)


def is_complete(default: Expr, frame: Frame) -> bool:
    """A bits value is taken apart first, and a bit of an operator's result is always complete."""
    expr = unaliased(default)
    return (isinstance(expr, Applied) and isinstance(expr.type, BitsType)) or _is_complete(default, frame)


def _is_complete(expr: Expr, frame: Frame) -> bool:
    if isinstance(expr, Local):
        return _is_complete(expr.expr, frame)
    if isinstance(expr, Detached):
        unknown: list[Value] = [reference("_", UNTYPED)] * expr.frame_size
        return _is_complete(expr.expr, Frame(frame.evaluator, 0, unknown, None))
    if isinstance(expr, Const):
        return _is_complete_value(expr.value)
    if isinstance(expr, ListLiteral):
        return all(_is_complete(item, frame) for item in expr.items)
    if isinstance(expr, Gather):
        return all(_is_complete_run(run, frame) for run in expr.runs)
    if not isinstance(expr, Applied):
        return True
    frame.evaluator.iterations = 0
    if isinstance(expr, Cond) and not frame.evaluator.traits.cond_default_may_vary:
        return _has_constant_values(expr, frame)
    # What counts is what is left once the operator has folded as far as it can.
    parsed = frame.evaluator.outline_early(expr, frame)
    if isinstance(parsed, Unresolved) and parsed.prefix == f"!{expr.name}(" and expr.name in _COMPLETE_WITH_OPERANDS:
        return all(_is_complete(operand, frame) for operand in expr.operands)
    return _is_complete_value(parsed)


def _has_constant_values(cond: Cond, frame: Frame) -> bool:
    values = [frame.evaluator.evaluate_early(value, frame) for value in cond.operands[1::2]]
    return all(is_concrete(value) for value in values) and all(_is_complete(test, frame) for test in cond.operands[::2])


def _is_complete_run(run: BitRun, frame: Frame) -> bool:
    expr = run.expr
    if isinstance(expr, Const):
        return all(bit_of(expr.value, source) is not UNSET for source in run.sources)
    return not (expr.type is BIT or isinstance(expr, Gather)) or _is_complete(expr, frame)


def _is_complete_value(value: Value) -> bool:
    if isinstance(value, Part):
        return _is_complete(value.expr, value.frame)
    if isinstance(value, StuckCond):
        return all(_is_complete_value(part) for part in value.cases)
    operator = _operator_of(value)
    if operator in _COMPLETE_WITH_OPERANDS or isinstance(value, Bits | ListValue):
        return all(_is_complete_value(part) for part in parts_of(value))
    return value is not UNSET and operator not in _NEVER_COMPLETE


def _operator_of(value: Value) -> str:
    if not isinstance(value, Unresolved) or not value.prefix.startswith("!"):
        return ""
    return value.prefix[1:-1].partition("<")[0]
