"""Compiles the parents and body of a class or def into a shape."""

from collections import Counter
from dataclasses import replace

from td_lsp.analysis.compiler.arguments import Arguments, skim
from td_lsp.analysis.compiler.bits import bit_positions
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.resolution import resolve_class, resolve_type
from td_lsp.analysis.compiler.values import compile_value, folded
from td_lsp.analysis.evaluation.expressions.data import Operation
from td_lsp.analysis.evaluation.expressions.variables import FieldRead, Invalid, Local, LoopVariable, unaliased
from td_lsp.analysis.evaluation.inheritance import Let, field_for, inherit, unset_of
from td_lsp.analysis.evaluation.operators.strings import represent
from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.hierarchy import is_convertible
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import OWN, Check, Declaration, Field, Shape
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.frames import HAS_EFFECT, LOOKS_UP, PENDING, Const, Expr
from td_lsp.analysis.substitution.visits import visit_after_addition, visit_after_parent
from td_lsp.analysis.values.types import STRING, BitsType, Type, bits_type
from td_lsp.base.diagnostics import Label
from td_lsp.base.rules.language import DUPLICATE_DEFINITION, INVALID_INHERITANCE, TYPE_MISMATCH
from td_lsp.base.spans import Span
from td_lsp.syntax import nodes


def compile_parent(env: Environment, node: nodes.Parent) -> tuple[Class, Arguments]:
    try:
        parent = resolve_class(env, node.name)
    except Fault:
        skim(env, node.arguments)
        raise
    heir = env.evaluator.names.draft
    if heir is not None and heir.name in parent.lineage() and not env.evaluator.traits.allows_unused_inheritance_cycle:
        route = "" if parent is heir else f", by way of '{parent.name}'"
        raise fault(INVALID_INHERITANCE, env.span(node.name), f"Class '{heir.name}' inherits itself{route}")
    if parent.looks_up:
        env.flags |= LOOKS_UP
    if parent.has_effect:
        env.flags |= HAS_EFFECT
    return parent, Arguments(env, parent, node.arguments, node.name, True)


def compile_let(env: Environment, node: nodes.Assignment, old: Field | None) -> Let:
    """`old` is the field that it sets, if it stands in a body."""
    expected: Type | None = None if old is None else old.type
    positions = bit_positions(env, node.ranges) if node.ranges else None
    name = node.name.text
    if positions is not None and isinstance(expected, BitsType):
        expected = bits_type(len(positions))
    expr = compile_value(env, node.value, expected)
    if positions is None:
        is_joined = node.mode and not (old is not None and old.is_unset())
        expr = expr if is_joined else _not_itself(env, name, expr, node.value)
    elif len(set(positions)) < len(positions):
        twice = min([position for position, count in Counter(positions).items() if count > 1])
        raise fault(TYPE_MISMATCH, env.span(node.name), f"Cannot set bit #{twice} of value '{name}' more than once")
    let = Let(name, positions, env.portable(expr), env.span(node.name), env.span(node.value))
    let.mode = node.mode
    return let


def _not_itself(env: Environment, name: str, expr: Expr, node: nodes.ValueNode) -> Expr:
    source = unaliased(expr)
    if isinstance(source, FieldRead | LoopVariable) and source.name == name:
        return env.absorb(fault(TYPE_MISMATCH, env.span(node), "Recursion / self-assignment forbidden"), node)
    return expr


def compile_check(env: Environment, node: nodes.Assert | nodes.Dump) -> Check:
    env.flags |= HAS_EFFECT
    if isinstance(node, nodes.Assert):
        condition = compile_value(env, node.condition)
        return Check(condition, compile_value(env, node.message), OWN, env.span(node.condition))
    message = compile_value(env, node.message)
    if isinstance(message, Const) and isinstance(message.value, Record):
        message = folded(env, Operation("repr", [message], STRING, env.span(node), represent))
    return Check(None, message, OWN, env.span(node))


def compile_local(env: Environment, node: nodes.Defvar) -> None:
    assert env.scope is not None
    expr = env.portable(compile_value(env, node.value))
    name = node.name.text
    if name in env.scope.variables:
        raise fault(DUPLICATE_DEFINITION, env.span(node.name), f"local variable of this name already exists: '{name}'")
    if env.shape is not None and env.shape.field(name) is not None:
        if env.evaluator.traits.fields_hide_variables:
            return
        raise fault(DUPLICATE_DEFINITION, env.span(node.name), f"field of this name already exists: '{name}'")
    if env.frame.depth and not isinstance(expr, Const | Invalid):
        expr = Local(expr, env.frame.depth, env.allocate(PENDING))
    env.declare(node.name, "variable", expr)


class BodyCompiler:
    """Works in the current frame. `name` is the record's, if that is known by now."""

    def __init__(self, env: Environment, shape: Shape, owner: str, name: str, span: Span) -> None:
        self._env = env
        self._shape = shape
        self._owner = owner
        self._name = name
        self._span = span

    def compile(self, node: nodes.Class | nodes.Def) -> bool:
        """Returns whether it got all its parents."""
        env = self._env
        env.shape = self._shape
        env.is_incomplete = False
        env.open_scope(node, self._shape)
        if env.notes is not None:
            env.notes.shapes.append(self._shape)
        for parent in node.parents:
            self._inherit(parent)
        for let in env.lets:
            self._apply_outer(let)
        for item in node.body:
            try:
                self._item(item)
            except Fault as failure:
                env.absorb(failure, item)
        self._shape.forget_summaries()
        env.close_scope()
        env.shape = None
        return not env.is_incomplete

    def _inherit(self, node: nodes.Parent) -> None:
        env = self._env
        try:
            parent, given = compile_parent(env, node)
            given.report_missing()
            call = given.call(len(parent.slots_so_far))
            inherit(env.evaluator, self._shape, parent, call, OWN, env.span(node.name))
        except Fault as failure:
            env.absorb(failure, node)
            env.is_incomplete = True
            return
        if env.notes is None and (parent.has_effect or call.flags & HAS_EFFECT):
            visit_after_parent(self._name, self._span, env.unit, self._shape, env.frame)

    def _apply_outer(self, let: Let) -> None:
        env = self._env
        env.flags |= let.expr.flags
        try:
            self._apply(let)
        except Fault as failure:
            if not env.is_incomplete:
                chain = (Label(self._span, "the let applies to this record"),)
                env.report(replace(failure.diagnostic, chain=chain, instance=self._owner))

    def _apply(self, let: Let) -> None:
        env = self._env
        let.apply(env.evaluator, self._shape, OWN)
        field = self._shape.own[let.name]
        if let.mode and field.expr.flags & HAS_EFFECT:
            env.flags |= HAS_EFFECT
            if env.notes is None:
                visit_after_addition(self._name, self._span, env.unit, self._shape, env.frame, field)

    def _item(self, node: nodes.Statement) -> None:
        env = self._env
        if isinstance(node, nodes.Assignment):
            old = self._shape.field(node.name.text)
            if old is not None:
                env.note(node.name, old.declaration)
                self._apply(compile_let(env, node, old))
                return
            skim(env, [nodes.Argument(node.start, node.end, None, node.value)])
            if not env.is_incomplete:
                span = env.span(node.name)
                Let(node.name.text, None, Invalid(span), span, span).apply(env.evaluator, self._shape, OWN)
        elif isinstance(node, nodes.FieldDeclaration):
            self._declare(node)
        elif isinstance(node, nodes.Defvar):
            compile_local(env, node)
        else:
            assert isinstance(node, nodes.Assert | nodes.Dump)
            self._shape.checks = [*self._shape.checks, compile_check(env, node)]

    def _declare(self, node: nodes.FieldDeclaration) -> None:
        env = self._env
        name = node.name.text
        span = env.span(node.name)
        assert env.scope is not None
        if name == "NAME":
            raise fault(DUPLICATE_DEFINITION, span, "'NAME' is a reserved variable name")
        if env.evaluator.traits.fields_hide_variables:
            env.scope.variables.pop(name, None)
        if name in env.scope.variables:
            raise fault(DUPLICATE_DEFINITION, span, f"local variable of this name already exists: '{name}'")
        try:
            stated = resolve_type(env, node.type)
        except Fault:
            env.is_incomplete = True
            raise
        old = self._shape.field(name)
        if old is None:
            declaration = Declaration(name, stated, node.has_field_keyword, span, self._owner)
        else:
            declaration = old.declaration
            if isinstance(stated, BitsType) and not is_convertible(env.evaluator, stated, old.type):
                message = (
                    f"New definition of '{name}' of type '{stated}' is incompatible with "
                    f"previous definition of type '{old.type}'"
                )
                raise fault(TYPE_MISMATCH, span, message)
        env.note(node.name, declaration, old is None)
        own = self._shape.own
        own[name] = field_for(env.evaluator, declaration, unset_of(stated), OWN, span)
        if node.value is not None:
            env.initializer = node.value
            expr = _not_itself(env, name, compile_value(env, node.value, stated), node.value)
            own[name] = Field(declaration, Invalid(span), OWN, span)
            own[name] = field_for(env.evaluator, declaration, expr, OWN, env.span(node.value))
