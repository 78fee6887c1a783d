"""Compiles `!foreach`, `!filter`, `!sort` and `!foldl`, which declare variables."""

from typing import TYPE_CHECKING

from td_lsp.analysis.compiler import values
from td_lsp.analysis.evaluation.expressions.control import Filter, Foldl, Foreach, Iteration, Sort
from td_lsp.analysis.evaluation.expressions.data import ListLiteral, Selection
from td_lsp.analysis.evaluation.expressions.variables import BoundVariable, unaliased
from td_lsp.analysis.evaluation.operators import lists
from td_lsp.analysis.faults import fault
from td_lsp.analysis.records.hierarchy import type_of
from td_lsp.analysis.state.frames import HAS_EFFECT, VARIES, Const, Expr
from td_lsp.analysis.values.types import DAG, INT, UNTYPED, ListType, Type
from td_lsp.analysis.values.value import ListValue, is_concrete, reference
from td_lsp.base.rules.language import DUPLICATE_DEFINITION, TYPE_MISMATCH
from td_lsp.syntax import nodes

if TYPE_CHECKING:
    from td_lsp.analysis.compiler.application import Application


def compile_map(use: "Application") -> Expr:
    use.require_count(3, 3)
    source = values.valid(use.compile(1))
    is_foreach = use.name == "foreach"
    expected: Type | None = None
    if isinstance(source.type, ListType):
        item = source.type.element
        if isinstance(use.expected, ListType):
            expected = use.expected.element if is_foreach else INT if use.name == "filter" else None
        elif use.expected is not None:
            raise fault(TYPE_MISMATCH, use.span, f"expected value of type '{use.expected}', but got list type")
    elif source.type is DAG and is_foreach:
        item = DAG
        use.require_result(DAG)
    else:
        raise use.mismatch(1, f"!{use.name} must have a list{' or dag' if is_foreach else ''} argument")
    variables, body = _body(use, source, 0, [item], expected)
    if use.name == "filter":
        return _parsed(use, Filter("filter", [source], variables, body, source.type, use.span))
    if use.name == "sort":
        return _parsed(use, Sort("sort", [source], variables, body, source.type, use.span))
    if source.type is not DAG and body.type is UNTYPED:
        raise use.mismatch(2, "could not get type of !foreach result expression")
    result = DAG if source.type is DAG else body.type.listed()
    return _parsed(use, Foreach("foreach", [source], variables, body, result, use.span))


def compile_foldl(use: "Application") -> Expr:
    use.require_count(5, 5)
    start, source = values.all_valid([use.compile(0), use.compile(1)])
    if start.type is UNTYPED:
        raise use.mismatch(0, "could not get type of !foldl start")
    if not isinstance(source.type, ListType):
        raise use.mismatch(1, f"!foldl list must be a list, but is of type '{source.type}'")
    variables, body = _body(use, source, 2, [start.type, source.type.element], None)
    if body.type is not start.type:
        message = f"!foldl expression must be of same type as start ({start.type}), but is of type {body.type}"
        raise use.mismatch(4, message)
    return _parsed(use, Foldl("foldl", [start, source], variables, body, start.type, use.span))


def _body(
    use: "Application", source: Expr, first: int, types: list[Type], expected: Type | None
) -> tuple[list[BoundVariable], Expr]:
    """Compiles the last operand, with the variables that the operands from `first` on name."""
    env = use.env
    count = len(env.bang_variables)
    variables: list[BoundVariable] = []
    env.open_scope(use.node.operands[-1])
    env.bang_lists.append(source)
    try:
        for offset, variable_type in enumerate(types):
            name = use.node.operands[first + offset]
            if not isinstance(name, nodes.Name):
                raise use.mismatch(first + offset, f"this argument of !{use.name} must be an identifier")
            if name.text in env.bang_variables[:count] or (env.shape is not None and env.shape.field(name.text)):
                raise fault(
                    DUPLICATE_DEFINITION, env.span(name), f"iteration variable '{name.text}' is already defined"
                )
            slot = BoundVariable(
                name.text, variable_type, env.frame.depth, env.allocate(reference(name.text, variable_type))
            )
            slot.bound = 1 << count
            env.declare(name, "variable", slot)
            env.bang_variables.append(name.text)
            variables.append(slot)
        return variables, values.valid(use.compile(use.count - 1, expected))
    finally:
        del env.bang_variables[count:]
        env.bang_lists.pop()
        env.close_scope()


def _parsed(use: "Application", expr: Iteration) -> Expr:
    """llvm-tblgen unrolls a known list as it parses it, which may have effects."""
    if expr.source.bound:
        expr.enclosing_lists = use.env.bang_lists.copy()
    is_constant = not (expr.flags & VARIES or expr.bound)
    source = unaliased(expr.source)
    items = source.value.items if isinstance(source, Const) and isinstance(source.value, ListValue) else None
    may_show = isinstance(source, ListLiteral) or items == [] or (isinstance(source, Const) and expr.flags & HAS_EFFECT)
    if may_show and not is_constant:
        use.env.evaluator.iterations = 0
        value = use.env.evaluator.evaluate_early(expr, use.env.frame)
        if is_concrete(value):
            return Const(value, type_of(value))
    return expr


def unrolled(items: Expr) -> Expr:
    """Makes a list of a `!foreach` over a written list, so that a loop drops the items that its body does not use."""
    if not isinstance(items, Foreach) or not isinstance(items.type, ListType):
        return items
    source = unaliased(items.source)
    if isinstance(source, Const) and isinstance(source.value, ListValue):
        written: list[Expr] = [Const(item, type_of(item)) for item in source.value.items]
    elif isinstance(items.source, ListLiteral):
        written = items.source.items
    else:
        return items
    span, element = items.span, items.type.element
    mapped: list[Expr] = []
    for item in written:
        alone = Foreach(
            "foreach", [ListLiteral([item], item.type, span)], items.variables, items.body, items.type, span
        )
        mapped.append(Selection("head", [alone], element, span, lists.head_or_tail))
    return ListLiteral(mapped, element, span)
