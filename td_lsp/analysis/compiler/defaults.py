"""Which defaults count. llvm-tblgen asks for the argument all the same if the default is not *complete*."""

from typing import Final

from td_lsp.analysis.evaluation.expressions.data import Applied, ListLiteral
from td_lsp.analysis.evaluation.expressions.variables import unaliased
from td_lsp.analysis.records.bit_fields import BitRun, Gather
from td_lsp.analysis.state.frames import Const, Expr
from td_lsp.analysis.values.types import BIT, BitsType
from td_lsp.analysis.values.value import UNSET, Bits, ListValue, Value, bit_of, parts_of

_NEVER_COMPLETE: Final = frozenset({"exists", "foldl", "instances", "isa"})
_COMPLETE_WITH_OPERANDS: Final = frozenset(
    {"cond", "dag", "filter", "find", "foreach", "if", "range", "setdagarg", "setdagname", "sort", "subst", "substr"}
)


def is_complete(default: Expr) -> bool:
    """A bits value is taken apart first, and a bit of an operator's result is always complete."""
    expr = unaliased(default)
    return (isinstance(expr, Applied) and isinstance(expr.type, BitsType)) or _is_complete(expr)


def _is_complete(expr: Expr) -> bool:
    expr = unaliased(expr)
    if isinstance(expr, Const):
        return not _has_gaps(expr.value)
    if isinstance(expr, ListLiteral):
        return all(_is_complete(item) for item in expr.items)
    if isinstance(expr, Gather):
        return all(_is_complete_run(run) for run in expr.runs)
    if not isinstance(expr, Applied):
        return True
    name = expr.name.partition("<")[0]
    if name in _COMPLETE_WITH_OPERANDS:
        return all(_is_complete(operand) for operand in expr.operands)
    return name not in _NEVER_COMPLETE


def _is_complete_run(run: BitRun) -> bool:
    expr = run.expr
    if isinstance(expr, Const):
        return all(bit_of(expr.value, source) is not UNSET for source in run.sources)
    return not (expr.type is BIT or isinstance(expr, Gather)) or _is_complete(expr)


def _has_gaps(value: Value) -> bool:
    return value is UNSET or (isinstance(value, Bits | ListValue) and any(_has_gaps(part) for part in parts_of(value)))
