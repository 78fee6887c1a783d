"""Finds what names and type names stand for."""

from typing import Final

from td_lsp.analysis.compiler.environment import Environment, Scope
from td_lsp.analysis.evaluation.expressions.lookups import CastToRecord
from td_lsp.analysis.evaluation.expressions.variables import FieldRead, LoopVariable, Parameter, RecordName
from td_lsp.analysis.faults import Fault, fault, follow_on, over_limit
from td_lsp.analysis.records.templates import Class, Multiclass
from td_lsp.analysis.state.definitions import Definition, Variable
from td_lsp.analysis.state.frames import Const, Expr
from td_lsp.analysis.values.types import BIT, DAG, INT, STRING, Type, bits_type
from td_lsp.base.rules.language import UNDEFINED_NAME
from td_lsp.base.spelling import misspelt, one_slip_away
from td_lsp.syntax import nodes

_BUILT_IN_TYPES: Final = {"bit": BIT, "int": INT, "string": STRING, "code": STRING, "dag": DAG}


def resolve_value(env: Environment, name: nodes.Name, globals_are_text: bool) -> Expr:
    local = _local(env, name)
    if local is not None:
        return local
    text = name.text
    if globals_are_text:
        return Const(text, STRING)
    names = env.evaluator.names
    record = names.record(text, env.unit, len(env.unit.records) if env.notes is None else 0)
    if record is not None and (not record.is_anonymous or env.evaluator.numbering.has_meaningful_names()):
        env.note(name, record)
        return Const(record, record.shape.type())
    variable = names.variable(text, env.unit)
    if variable is not None:
        return _use(env, name, variable)
    if text == env.own_name and env.shape is not None:
        own = names.records.get(text)
        if own is not None and own.unit is env.unit:
            env.note(name, own)
        return CastToRecord("cast", Const(text, STRING), env.shape.type(), env.shape.type(), env.span(name))
    if names.appears_on_demand(text, env.unit):
        return resolve_value(env, name, globals_are_text)
    if env.is_incomplete or names.is_broken_record(text, env.unit):
        raise follow_on(env.span(name))
    candidates = _visible_names(env) + _similar(env, text, names.variables)
    candidates += one_slip_away(text, lambda guess: _is_earlier(env, names.records.get(guess)))
    raise Fault(misspelt(UNDEFINED_NAME, env.span(name), f"Variable not defined: '{text}'", text, candidates))


def _local(env: Environment, name: nodes.Name) -> Expr | None:
    text = name.text
    scope = env.scope
    while scope is not None:
        variable = scope.variables.get(text)
        if variable is not None:
            if env.evaluator.traits.looks_up_names_by_kind and text not in env.bang_variables:
                variable = _first_by_kind(env, scope, variable)
            return _use(env, name, variable)
        field = None if scope.shape is None else scope.shape.field(text)
        if field is not None:
            env.note(name, field.declaration)
            return FieldRead(text, field.type)
        scope = scope.outer
    variable = _of_block(env, text)
    return None if variable is None else _use(env, name, variable)


def _of_block(env: Environment, text: str) -> Variable | None:
    block = env.unit.block
    while block is not None:
        if block.variables is not None:
            found = env.evaluator.names.find(block.variables, text, env.unit)
            if isinstance(found, Variable):
                return found
        block = block.outer
    return None


def _first_by_kind(env: Environment, scope: Scope, nearest: Variable) -> Variable:
    found = [nearest]
    while scope.outer is not None:
        scope = scope.outer
        if nearest.name in scope.variables:
            found.append(scope.variables[nearest.name])
    if isinstance(found[-1].expr, Parameter | RecordName):
        return found[-1]
    defvars = [variable for variable in found if not isinstance(variable.expr, LoopVariable)]
    return defvars[0] if defvars else _of_block(env, nearest.name) or nearest


def _use(env: Environment, name: nodes.Name, variable: Variable) -> Expr:
    variable.is_used = True
    if name.text != "NAME":
        env.note(name, variable)
    return variable.expr


def _visible_names(env: Environment) -> list[str]:
    names: list[str] = []
    scope = env.scope
    while scope is not None:
        names.extend(scope.variables)
        if scope.shape is not None:
            names.extend(scope.shape.fields())
        scope = scope.outer
    return names


def _is_earlier(env: Environment, definition: Definition | None) -> bool:
    return definition is not None and definition.unit.position < env.unit.position


def _similar(env: Environment, name: str, table: dict[str, Definition]) -> list[str]:
    env.evaluator.names.read_similar(name, env.unit)
    return one_slip_away(name, lambda guess: _is_earlier(env, table.get(guess)))


def resolve_class(env: Environment, name: nodes.Name, complaint: str = "Couldn't find class") -> Class:
    names = env.evaluator.names
    found = names.class_named(name.text, env.unit)
    if found is not None:
        env.note(name, found)
        return found
    if names.is_broken(name.text, env.unit):
        raise follow_on(env.span(name))
    message = f"{complaint} '{name.text}'"
    if names.multiclass(name.text, env.unit) is not None:
        raise fault(UNDEFINED_NAME, env.span(name), f"{message}. It is a multiclass: use 'defm' with it")
    candidates = _similar(env, name.text, names.classes) + _similar(env, name.text, names.empty_classes)
    raise Fault(misspelt(UNDEFINED_NAME, env.span(name), message, name.text, candidates))


def resolve_multiclass(env: Environment, name: nodes.Name) -> Multiclass:
    names = env.evaluator.names
    own = env.multiclass
    found = own if own is not None and own.name == name.text else names.multiclass(name.text, env.unit)
    if found is not None:
        env.note(name, found)
        return found
    if names.is_broken(name.text, env.unit):
        raise follow_on(env.span(name))
    message = f"Couldn't find multiclass '{name.text}'"
    if names.class_named(name.text, env.unit) is not None:
        raise fault(UNDEFINED_NAME, env.span(name), f"{message}. It is a class: use 'def' with it")
    candidates = _similar(env, name.text, names.multiclasses)
    raise Fault(misspelt(UNDEFINED_NAME, env.span(name), message, name.text, candidates))


def resolve_type(env: Environment, node: nodes.TypeNode) -> Type:
    if isinstance(node, nodes.ListOf):
        return resolve_type(env, node.element).listed()
    if isinstance(node, nodes.BitsOf):
        allow_width(env, node.width, node)
        return bits_type(node.width)
    assert isinstance(node, nodes.NamedType)
    built_in = _BUILT_IN_TYPES.get(node.name)
    if built_in is not None:
        return built_in
    alias = env.evaluator.names.alias(node.name, env.unit)
    if alias is not None:
        env.note(node, alias)
        return alias.type
    return resolve_class(env, nodes.Name(node.start, node.end, node.name)).type


def allow_width(env: Environment, width: int, node: nodes.SyntaxNode) -> None:
    if width > env.evaluator.limits.bits_width:
        raise over_limit(env.span(node), "This bits value is too wide", env.evaluator.limits.bits_width, "bits-width")
