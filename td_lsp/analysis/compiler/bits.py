"""Compiles bit ranges, slices and literals."""

from td_lsp.analysis.compiler import values
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.resolution import allow_width
from td_lsp.analysis.evaluation.expressions.control import Cond, If
from td_lsp.analysis.evaluation.expressions.data import Conversion, FieldAccess
from td_lsp.analysis.evaluation.expressions.variables import unaliased
from td_lsp.analysis.evaluation.inheritance import cast, described
from td_lsp.analysis.faults import fault, over_limit
from td_lsp.analysis.records.bit_fields import BitRun, Gather
from td_lsp.analysis.state.frames import Const, Expr
from td_lsp.analysis.values.types import BIT, INT, BitsType
from td_lsp.base.rules.language import TYPE_MISMATCH
from td_lsp.syntax import nodes


def constant_numbers(env: Environment, ranges: list[nodes.Range], first: Expr | None = None) -> list[int]:
    """Returns the numbers of `{0-3, 7}` as written. `first` is the first one, if it has been compiled."""
    numbers: list[int] = []
    limit = env.evaluator.limits.loop_iterations
    for part in ranges:
        start = _bound(env, part.first, first)
        first = None
        end = start if part.last is None else _bound(env, part.last, None)
        if len(numbers) + abs(end - start) > limit:
            raise over_limit(env.span(part), "This range is too large", limit, "loop-iterations")
        numbers.extend(range(start, end + 1) if start <= end else range(start, end - 1, -1))
    return numbers


def _bound(env: Environment, node: nodes.ValueNode, compiled: Expr | None) -> int:
    expr = values.valid(values.compile_value(env, node) if compiled is None else compiled)
    number = expr.value if isinstance(expr, Const) and expr.type is INT else None
    if not isinstance(number, int):
        raise fault(TYPE_MISMATCH, env.span(node), "expected integer or bitrange: this must be a constant int")
    if number < 0:
        raise fault(TYPE_MISMATCH, env.span(node), "invalid range, cannot be negative")
    return number


def bit_positions(env: Environment, ranges: list[nodes.Range]) -> list[int]:
    """Returns the bits that a range names, starting with the one for the lowest bit."""
    positions = constant_numbers(env, ranges)
    allow_width(env, len(positions), ranges[0])
    positions.reverse()
    return positions


def compile_slice(env: Environment, node: nodes.BitSlice, base: Expr) -> Expr:
    positions = bit_positions(env, node.ranges)
    span = env.span(node)
    if isinstance(base.type, BitsType):
        width = base.type.width
    elif isinstance(base, Const) and base.type is INT:
        width = 64
    else:
        raise fault(TYPE_MISMATCH, span, f"Invalid bit range for {described(base)}: only bits values have one")
    if max(positions) >= width:
        raise fault(TYPE_MISMATCH, span, f"Invalid bit range for value: '{base.type}' has no bit {max(positions)}")
    count = len(positions)
    return values.folded(env, Gather([BitRun(base, 0, positions, list(range(count)))], count, span))


def compile_literal(env: Environment, node: nodes.BitsLiteral) -> Expr:
    items = values.all_valid([values.compile_value(env, item) for item in node.items])
    runs: list[BitRun] = []
    width = 0
    for index in range(len(items) - 1, -1, -1):
        item = items[index]
        span = env.span(node.items[index])
        count = item.type.width if isinstance(item.type, BitsType) and _spreads(item) else -1
        if count < 0:
            bit = cast(env.evaluator, item, BIT, span)
            if bit is None:
                raise fault(TYPE_MISMATCH, span, f"Element #{index}, of {described(item)}, is not convertable to a bit")
            item = bit
            count = 1
        allow_width(env, width + count, node)
        runs.append(BitRun(item, 0, list(range(count)), list(range(width, width + count))))
        width += count
    return values.folded(env, Gather(runs, width, env.span(node)))


def _spreads(item: Expr) -> bool:
    """Only a variable or a literal gives several bits; a computed value has to be sliced first."""
    return not isinstance(unaliased(item), FieldAccess | If | Cond | Conversion)
