"""Compiles template parameters, and matches arguments to them."""

from td_lsp.analysis.compiler import values
from td_lsp.analysis.compiler.defaults import is_complete
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.resolution import resolve_type
from td_lsp.analysis.evaluation.expressions.variables import Invalid, Parameter
from td_lsp.analysis.evaluation.inheritance import cast, described
from td_lsp.analysis.faults import Fault, fault, follow_on
from td_lsp.analysis.records.hierarchy import is_convertible
from td_lsp.analysis.records.templates import Multiclass, Template
from td_lsp.analysis.state.frames import Call, Const, Expr
from td_lsp.analysis.values.types import UNTYPED
from td_lsp.analysis.values.value import UNSET, reference
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import (
    DUPLICATE_DEFINITION,
    NEW_OPERATOR,
    TEMPLATE_ARGUMENTS,
    TYPE_MISMATCH,
    UNUSED_TEMPLATE_ARGUMENT,
)
from td_lsp.base.spelling import misspelt
from td_lsp.syntax import nodes


def _qualified(template: Template, parameter: str) -> str:
    return f"{template.name}{'::' if isinstance(template, Multiclass) else ':'}{parameter}"


def declare_parameters(env: Environment, template: Template, parameters: list[nodes.Parameter]) -> None:
    # Their slots come first: a default may need more, for the variables of its operators.
    exprs = [_parameter(env, node) for node in parameters]
    for node, expr in zip(parameters, exprs, strict=True):
        name = node.name.text
        assert env.scope is not None
        if name in env.scope.variables:
            reason = "is a reserved variable name" if name == "NAME" else "is the name of another template argument"
            env.report(Diagnostic(DUPLICATE_DEFINITION, env.span(node.name), f"'{name}' {reason}"))
        # A parameter is not yet in scope in its own default.
        template.defaults.append(None if node.default is None else _default(env, name, expr, node.default))
        template.parameters.append(env.declare(node.name, "template argument", expr))


def _parameter(env: Environment, node: nodes.Parameter) -> Expr:
    try:
        wanted = resolve_type(env, node.type)
    except Fault as failure:
        env.allocate(UNSET)
        return env.absorb(failure, node.type)
    return Parameter(wanted, env.allocate(reference(node.name.text, wanted)))


def _default(env: Environment, name: str, parameter: Expr, node: nodes.ValueNode) -> Expr | None:
    if isinstance(parameter, Invalid):
        return parameter
    env.initializer = node
    given = values.compile_value(env, node, parameter.type)
    default = cast(env.evaluator, given, parameter.type, env.span(node))
    if default is not None:
        return default if is_complete(default, env.frame) else None
    message = f"Template argument '{name}' of type '{parameter.type}' is incompatible with {described(given)}"
    return env.absorb(fault(TYPE_MISMATCH, env.span(node), message), node)


def warn_of_unused(env: Environment, template: Template) -> None:
    """After an error a use may have been missed."""
    if env.is_incomplete or env.unit.diagnostics:
        return
    for parameter in template.parameters:
        if not parameter.is_used:
            message = f"unused template argument: {_qualified(template, parameter.name)}"
            env.report(Diagnostic(UNUSED_TEMPLATE_ARGUMENT, parameter.span, message))


def skim(env: Environment, arguments: list[nodes.Argument]) -> None:
    """Resolves the names in the arguments of something unknown. Without the expected types, errors mean little."""
    count = len(env.unit.diagnostics)
    for argument in arguments:
        values.compile_value(env, argument.value)
    # A new operator is named only once.
    env.unit.diagnostics[count:] = [each for each in env.unit.diagnostics[count:] if each.rule is NEW_OPERATOR]


class Arguments:
    """The arguments of one use, as written, each with the index of its parameter."""

    def __init__(
        self, env: Environment, template: Template, written: list[nodes.Argument], name: nodes.Name, is_checked: bool
    ) -> None:
        self._env = env
        self._template = template
        self._span = env.span(name)
        self._is_checked = is_checked
        self._is_faulty = False
        self.exprs: list[Expr] = []
        self.targets: list[int] = []
        self.mismatch: Diagnostic | None = None
        self.missing: Diagnostic | None = None
        """A parameter without a value, which is for the caller to report."""
        for position, argument in enumerate(written):
            try:
                self._add(self._target(position, argument), argument)
            except Fault as failure:
                env.absorb(failure, argument)
                self._is_faulty = True
        if not self._is_faulty and len(self.targets) < len(template.parameters):
            self._require_all()

    def _target(self, position: int, argument: nodes.Argument) -> int:
        env = self._env
        parameters = self._template.parameters
        if position >= len(parameters):
            skim(env, [argument])
            if self._is_faulty:
                raise follow_on(self._span)
            message = f"Too many template arguments: '{self._template.name}' takes {len(parameters)}"
            declared = Label(self._template.span, f"'{self._template.name}' is declared here")
            raise Fault(Diagnostic(TEMPLATE_ARGUMENTS, env.span(argument), message, (declared,)))
        if argument.name is None:
            return position
        names = [parameter.name for parameter in parameters]
        name = argument.name.text
        span = env.span(argument.name)
        if name not in names:
            skim(env, [argument])
            raise Fault(misspelt(TEMPLATE_ARGUMENTS, span, f'Argument "{name}" doesn\'t exist', name, names))
        target = names.index(name)
        env.note(argument.name, parameters[target])
        if target in self.targets:
            message = f"We can only specify the template argument '{_qualified(self._template, name)}' once"
            raise fault(TEMPLATE_ARGUMENTS, span, message)
        return target

    def _add(self, target: int, argument: nodes.Argument) -> None:
        env = self._env
        parameter = self._template.parameters[target]
        if isinstance(parameter.expr, Invalid):
            skim(env, [argument])
            raise follow_on(self._span)
        wanted = parameter.expr.type
        given = values.compile_value(env, argument.value, wanted)
        expr: Expr | None = given
        if given.type is not wanted:
            if argument.name is not None and isinstance(given, Const) and given.value is UNSET:
                message = "The value of named argument should be initialized, but we got '?'"
                raise fault(TEMPLATE_ARGUMENTS, env.span(argument.value), message)
            if self._is_checked:
                expr = cast(env.evaluator, given, wanted, env.span(argument.value))
            elif given.type is not UNTYPED and not is_convertible(env.evaluator, given.type, wanted):
                self.mismatch = self._mismatch(target, argument, given)
        if expr is None:
            expr = env.absorb(Fault(self._mismatch(target, argument, given)), argument)
        self.exprs.append(expr)
        self.targets.append(target)

    def _mismatch(self, target: int, argument: nodes.Argument, given: Expr) -> Diagnostic:
        parameter = self._template.parameters[target]
        message = (
            f"Value specified for template argument '{_qualified(self._template, parameter.name)}' "
            f"is of type {given.type}; expected type {parameter.expr.type}"
        )
        declared = Label(parameter.span, "the template argument is declared here")
        return Diagnostic(TYPE_MISMATCH, self._env.span(argument.value), message, (declared,))

    def _require_all(self) -> None:
        template = self._template
        for index, parameter in enumerate(template.parameters):
            if index < len(template.defaults) and template.defaults[index] is None and index not in self.targets:
                message = f"value not specified for template argument '{_qualified(template, parameter.name)}'"
                declared = Label(parameter.span, f"declared in '{template.name}'")
                self.missing = Diagnostic(TEMPLATE_ARGUMENTS, self._span, message, (declared,))
                self._is_faulty = True
                return

    def report_missing(self) -> None:
        if self.missing is not None:
            self._env.report(self.missing)

    def require_valid(self) -> None:
        self.report_missing()
        values.all_valid(self.exprs)
        if self._is_faulty:
            raise follow_on(self._span)

    def call(self, frame_size: int, name: Expr | None = None) -> Call:
        """`name` is a multiclass's `NAME`. After an error, no default is trusted to be what was meant."""
        exprs: list[Expr] = [
            Invalid(self._span) if default is None or self._is_faulty else default
            for default in self._template.defaults
        ]
        given = [False] * len(exprs)
        for index, target in enumerate(self.targets):
            exprs[target] = self.exprs[index]
            given[target] = True
        return Call(exprs, given, frame_size) if name is None else Call([name, *exprs], [True, *given], frame_size)
