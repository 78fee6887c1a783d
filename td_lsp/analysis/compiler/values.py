"""Compiles values: checks their static types, and folds those that are constant."""

from typing import Final

from td_lsp.analysis.compiler import arguments, bits, operations
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.resolution import resolve_class, resolve_type, resolve_value
from td_lsp.analysis.evaluation.expressions.data import (
    Combination,
    Concatenation,
    Conversion,
    DagLiteral,
    FieldAccess,
    ListLiteral,
    Operation,
    Selection,
    Subscript,
)
from td_lsp.analysis.evaluation.expressions.lookups import Instantiation
from td_lsp.analysis.evaluation.expressions.variables import FieldRead, Invalid, Parameter
from td_lsp.analysis.evaluation.inheritance import described
from td_lsp.analysis.evaluation.operators import lists
from td_lsp.analysis.faults import Fault, fault, follow_on
from td_lsp.analysis.records.hierarchy import (
    common_type,
    field_of,
    fields_of,
    has_broken_class,
    is_convertible,
    type_of,
)
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.storing import require_no_error
from td_lsp.analysis.state.frames import LOOKS_UP, VARIES, Const, Expr
from td_lsp.analysis.substitution.outlines import Part
from td_lsp.analysis.values.code_string import Code
from td_lsp.analysis.values.types import INT, STRING, UNTYPED, ListType, Type, bits_type
from td_lsp.analysis.values.value import UNSET, Bits, DagOrigin, is_concrete
from td_lsp.base.rules.language import TYPE_MISMATCH, UNKNOWN_FIELD
from td_lsp.base.spans import Span
from td_lsp.base.spelling import misspelt
from td_lsp.syntax import nodes

NO_VALUE: Final = Const(UNSET, UNTYPED)
"""What a declaration gets from an operator that gives nothing at all. It swallows a paste that it ends."""


def compile_value(env: Environment, node: nodes.ValueNode, expected: Type | None = None, is_name: bool = False) -> Expr:
    """Reports an error and returns `Invalid` for it. In a name, and right of `#`, a global stands for its spelling.

    As in llvm-tblgen, `expected` is what the first part of the value must be, before any suffix.
    """
    try:
        expr = _compile(env, node, expected, is_name)
    except Fault as failure:
        return env.absorb(failure, node)
    env.flags |= expr.flags
    if env.notes is not None:
        env.notes.types.append((node, expr.type))
    return expr


def valid(expr: Expr) -> Expr:
    if isinstance(expr, Invalid):
        raise follow_on(expr.span)
    return expr


def all_valid(exprs: list[Expr]) -> list[Expr]:
    for expr in exprs:
        valid(expr)
    return exprs


def folded(env: Environment, expr: Expr) -> Expr:
    if expr.flags & VARIES or expr.bound:
        return _selected(env, expr) if isinstance(expr, Selection) else expr
    env.evaluator.iterations = 0
    value = env.evaluator.evaluate_early(expr, env.frame)
    if is_concrete(value):
        return Const(value, type_of(value))
    require_no_error(value)
    return expr


def _selected(env: Environment, selection: Selection) -> Expr:
    """`!size([a, b])` is a constant and `!head([a, b])` is `a`, whatever `a` and `b` are."""
    if isinstance(selection.operands[0], Parameter | FieldRead):
        return selection
    env.evaluator.iterations = 0
    env.evaluator.early = True
    try:
        value = selection.select(env.frame)
    finally:
        env.evaluator.early = False
    if isinstance(value, Part):
        return value.expr
    return Const(value, type_of(value)) if is_concrete(value) else selection


def _compile(env: Environment, node: nodes.ValueNode, expected: Type | None, is_name: bool) -> Expr:
    if isinstance(node, nodes.Name):
        return resolve_value(env, node, is_name)
    if isinstance(node, nodes.DagLiteral):
        return _dag(env, node)
    if isinstance(node, nodes.Integer):
        return Const(node.value, INT)
    if isinstance(node, nodes.String):
        return Const(node.text, STRING)
    if isinstance(node, nodes.ListLiteral):
        return _list(env, node, expected)
    if isinstance(node, nodes.FieldAccess):
        return _field_access(env, node, valid(compile_value(env, node.base, expected, is_name)))
    if isinstance(node, nodes.Binary):
        return Const(Bits(node.width, node.value & ((1 << node.width) - 1)), bits_type(node.width))
    if isinstance(node, nodes.Operation):
        return operations.compile_operation(env, node, expected)
    if isinstance(node, nodes.Paste):
        return _paste(env, node, expected, is_name)
    if isinstance(node, nodes.Instantiation):
        return _instantiation(env, node)
    if isinstance(node, nodes.Boolean):
        return Const(1 if node.value else 0, INT)
    if isinstance(node, nodes.BitSlice):
        return bits.compile_slice(env, node, valid(compile_value(env, node.base, expected, is_name)))
    if isinstance(node, nodes.ListSlice):
        return _list_slice(env, node, valid(compile_value(env, node.base, expected, is_name)))
    if isinstance(node, nodes.BitsLiteral):
        return bits.compile_literal(env, node)
    if isinstance(node, nodes.CodeBlock):
        return Const(Code(node.text), STRING)
    assert isinstance(node, nodes.Unset)
    return Const(UNSET, UNTYPED)


def _dag(env: Environment, node: nodes.DagLiteral) -> Expr:
    head = node.operator
    assert head.value is not None
    if isinstance(head.value, nodes.ListLiteral) and not env.evaluator.traits.allows_list_as_dag_operator:
        raise fault(TYPE_MISMATCH, env.span(head), "expected identifier in dag init: a list there needs LLVM 20")
    operator = compile_value(env, head.value)
    operands: list[Expr] = []
    names: list[str | None] = []
    origin = DagOrigin(env.span(node), env.span(head.value), [], [])
    for item in node.operands:
        operands.append(Const(UNSET, UNTYPED) if item.value is None else compile_value(env, item.value))
        names.append(None if item.name is None else item.name.text)
        origin.operands.append(env.span(item if item.value is None else item.value))
        origin.names.append(None if item.name is None else env.span(item.name))
    operator_name = None if head.name is None else head.name.text
    return folded(env, DagLiteral(valid(operator), operator_name, all_valid(operands), names, origin))


def _list(env: Environment, node: nodes.ListLiteral, expected: Type | None) -> Expr:
    wanted = expected.element if isinstance(expected, ListType) else None
    items = all_valid([compile_value(env, item, wanted) for item in node.items])
    span = env.span(node)
    if expected is not None and wanted is None:
        raise fault(TYPE_MISMATCH, span, f"Encountered a list when expecting a {expected}")
    element: Type | None = None
    for index, item in enumerate(items):
        if item.type is UNTYPED:
            continue
        shared = item.type if element is None else common_type(env.evaluator, element, item.type)
        if shared is None:
            message = f"Incompatible types in list elements: '{element}' and '{item.type}'"
            raise fault(TYPE_MISMATCH, env.span(node.items[index]), message)
        element = shared
    if node.element is not None:
        stated = resolve_type(env, node.element)
        if element is not None and not is_convertible(env.evaluator, element, stated):
            raise fault(TYPE_MISMATCH, span, f"Incompatible types in list elements: '{element}' is no '{stated}'")
        element = stated
    if element is None:
        if wanted is None:
            raise fault(TYPE_MISMATCH, span, "No type for list: state one, as in []<int>")
        element = wanted
    elif wanted is not None and not is_convertible(env.evaluator, element, wanted):
        misfits = [index for index, item in enumerate(items) if not is_convertible(env.evaluator, item.type, wanted)]
        if misfits and items[misfits[0]].type is not UNTYPED:
            span = env.span(node.items[misfits[0]])
            element = items[misfits[0]].type
        message = f"Element type mismatch for list: element type '{element}' not convertible to '{wanted}'"
        raise fault(TYPE_MISMATCH, span, message)
    return folded(env, ListLiteral(items, element, span))


def _field_access(env: Environment, node: nodes.FieldAccess, base: Expr) -> Expr:
    name = node.field.text
    record = base.value if isinstance(base, Const) else None
    field = record.shape.field(name) if isinstance(record, Record) else field_of(env.evaluator, base.type, name)
    if field is not None:
        env.note(node.field, field.declaration)
        return folded(env, FieldAccess(base, name, field.type, env.span(node)))
    if has_broken_class(env.evaluator, base.type):
        raise follow_on(env.span(node))
    if isinstance(record, Record):
        known = record.field_names()
    else:
        known = [other.name for other in fields_of(env.evaluator, base.type)]
    message = f"Cannot access field '{name}' of {described(base)}"
    raise Fault(misspelt(UNKNOWN_FIELD, env.span(node.field), message, name, known))


def _list_slice(env: Environment, node: nodes.ListSlice, base: Expr) -> Expr:
    span = env.span(node)
    if not isinstance(base.type, ListType):
        raise fault(TYPE_MISMATCH, env.span(node.base), f"Type '{base.type}' is invalid, list expected")
    parts = [_indexes(env, part) for part in node.ranges]
    if len(parts) == 1 and parts[0].type is INT and not node.trailing_comma:
        return folded(env, Subscript("listelem", [base, parts[0]], base.type.element, span, lists.subscript))
    runs = [folded(env, ListLiteral([part], INT, span)) if part.type is INT else part for part in parts]
    indexes = folded(env, Operation("listconcat", runs, INT.listed(), span, lists.concatenate))
    return folded(env, Subscript("listslice", [base, indexes], base.type, span, lists.subscript))


def _indexes(env: Environment, node: nodes.Range) -> Expr:
    first = valid(compile_value(env, node.first))
    if node.last is None:
        if first.type is not INT and first.type is not INT.listed():
            raise fault(TYPE_MISMATCH, env.span(node), f"expected int or list<int> in a slice, got '{first.type}'")
        return first
    last = valid(compile_value(env, node.last))
    if first.type is not INT or last.type is not INT:
        raise fault(TYPE_MISMATCH, env.span(node), f"expected int...int, got {first.type}...{last.type}")
    return folded(env, Operation("range", [first, last], INT.listed(), env.span(node), lists.closed_range))


def _paste(env: Environment, node: nodes.Paste, expected: Type | None, is_name: bool) -> Expr:
    left = compile_value(env, node.left, expected, is_name)
    span = env.span(node)
    if env.initializer is node:
        env.initializer = node.right
    if isinstance(left.type, ListType):
        if node.right is None:
            return left
        right = valid(compile_value(env, node.right, expected))
        if right is NO_VALUE:
            return right
        return folded(env, Combination("listconcat", [left, right], left.type, span, lists.concatenate))
    right = Const("", STRING) if node.right is None else compile_value(env, node.right, None, True)
    text = _as_text(env, left, span)
    return right if right is NO_VALUE else joined(env, text, _as_text(env, right, span), span)


def _as_text(env: Environment, expr: Expr, span: Span) -> Expr:
    if valid(expr).type is UNTYPED:
        raise fault(TYPE_MISMATCH, span, "An operand of paste is not typed")
    return expr if expr.type is STRING else folded(env, Conversion(expr, STRING, span))


def joined(env: Environment, left: Expr, right: Expr, span: Span) -> Expr:
    return folded(env, Concatenation([left, *(right.operands if isinstance(right, Concatenation) else [right])], span))


def _instantiation(env: Environment, node: nodes.Instantiation) -> Expr:
    try:
        source = resolve_class(env, node.name, "Expected a class name, got")
    except Fault:
        arguments.skim(env, node.arguments)
        raise
    given = arguments.Arguments(env, source, node.arguments, node.name, True)
    given.require_valid()
    if not source.is_finished:
        # Recursion can run into a limit, and each statement has to find that out for itself.
        env.flags |= LOOKS_UP
    named = len([argument for argument in node.arguments if argument.name is not None])
    stages = env.evaluator.stages
    stages.note_classes(source.lineage(), ())
    env.evaluator.names.note_instantiation(source, env.unit)
    return folded(env, Instantiation(source, given.exprs, given.targets, named, stages.is_prompt, env.span(node)))
