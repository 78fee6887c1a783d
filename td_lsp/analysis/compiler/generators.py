"""Compiles the statements that may stand in a multiclass or a loop. At the top level it also runs them."""

from functools import partial

from td_lsp.analysis.compiler.arguments import Arguments, skim
from td_lsp.analysis.compiler.bits import constant_numbers
from td_lsp.analysis.compiler.bodies import BodyCompiler, compile_check, compile_let, compile_local, compile_parent
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.iterations import unrolled
from td_lsp.analysis.compiler.resolution import resolve_multiclass
from td_lsp.analysis.compiler.values import compile_value, joined, valid
from td_lsp.analysis.evaluation.expansion import Expansion
from td_lsp.analysis.evaluation.expressions.data import Concatenation
from td_lsp.analysis.evaluation.expressions.variables import AnonymousName, Invalid, LoopVariable, Parameter
from td_lsp.analysis.evaluation.inheritance import Extension, Let
from td_lsp.analysis.evaluation.rehearsals import Rehearsal, check_extension, rehearse
from td_lsp.analysis.evaluation.statements import (
    Assertion,
    Branch,
    Def,
    Defm,
    Loop,
    Lost,
    MulticlassUse,
    Statement,
    any_has_effect,
    run_all,
    shapes_in,
)
from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.shapes import Shape
from td_lsp.analysis.records.templates import Multiclass
from td_lsp.analysis.state.frames import HAS_EFFECT, Const, Expr
from td_lsp.analysis.substitution.visits import at_its_stage
from td_lsp.analysis.values.types import INT, STRING, UNTYPED, ListType
from td_lsp.analysis.values.value import UNSET, ListValue, reference
from td_lsp.base.rules.language import MISPLACED_STATEMENT, TYPE_MISMATCH
from td_lsp.base.spans import Span
from td_lsp.syntax import nodes


class GeneratorCompiler:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self.body: list[Statement] | None = None
        """Where statements go. At the top level they run at once."""
        self._loop_depth = 0
        self._loop_variables: list[str] = []
        self._declared: list[tuple[str, bool]] = []
        """The names, or stems of names, of what the current top-level statement makes."""

    def statement(self, node: nodes.Statement) -> None:
        try:
            self.dispatch(node)
        except Fault as failure:
            self.env.absorb(failure, node)

    def dispatch(self, node: nodes.Statement) -> None:
        if isinstance(node, nodes.Def):
            self._def(node)
        elif isinstance(node, nodes.Defm):
            self._defm(node)
        elif isinstance(node, nodes.Let):
            self._let(node)
        elif isinstance(node, nodes.Foreach):
            self._foreach(node)
        elif isinstance(node, nodes.If):
            self._if(node)
        elif isinstance(node, nodes.Defvar):
            compile_local(self.env, node)
        elif isinstance(node, nodes.Assert | nodes.Dump):
            self._emit(Assertion(compile_check(self.env, node)))
        else:
            raise fault(MISPLACED_STATEMENT, self.env.span(node), "This is not allowed inside a multiclass or a loop")

    def _emit(self, statement: Statement) -> None:
        if self.body is not None:
            self.body.append(statement)
        elif self.env.notes is None:
            expansion = Expansion(self.env.unit)
            if not expansion.is_visiting and not isinstance(statement, Def):
                rehearse(statement, self.env.unit, self.env.frame)
            run_all([statement], self.env.frame, None, expansion)
            self._conclude(expansion)

    def _conclude(self, expansion: Expansion) -> None:
        if expansion.is_incomplete or self.env.unit.is_exhausted:
            for name, is_stem in self._declared:
                self.env.evaluator.names.mark_broken(name, self.env.unit, is_stem)
        self._declared = []

    def _name(self, node: nodes.ValueNode | None, is_stem: bool) -> Expr | None:
        """Returns None for an anonymous def or defm."""
        env = self.env
        if node is None:
            return None
        name = compile_value(env, node, STRING, True)
        if isinstance(name, Const) and name.value is UNSET and env.multiclass is None:
            return None
        if name.type is not STRING and not isinstance(name, Invalid):
            name = env.absorb(
                fault(TYPE_MISMATCH, env.span(node), f"Record name is a '{name.type}', not a string"), node
            )
        if env.multiclass is not None:
            return name if name.parameters & 1 else self._prefixed(name, env.span(node))
        self._declared.append((_longest_literal(name), is_stem or not isinstance(name, Const)))
        return name

    def _prefixed(self, name: Expr, span: Span) -> Expr:
        prefix = Parameter(STRING, 0)
        return prefix if isinstance(name, Const) and name.value == "" else joined(self.env, prefix, name, span)

    def _def(self, node: nodes.Def) -> None:
        env = self.env
        name = self._name(node.name, False)
        span = env.span(nodes.SyntaxNode(node.start, node.start + len("def")) if node.name is None else node.name)
        spare_name = env.evaluator.numbering.spare_name() if name is None else None
        known_name = str(name.value) if isinstance(name, Const) else ""
        shape = Shape()
        shape.name = name
        shape.extent = env.span(node)
        env.own_name = known_name
        if env.notes is not None and node.name is not None and known_name:
            own = env.evaluator.names.records.get(known_name)
            if own is not None and own.unit is env.unit:
                env.note(node.name, own, True)
        env.flags = 0
        env.open_frame()
        is_whole = BodyCompiler(env, shape, known_name, known_name, span).compile(node)
        shape.frame_size = env.close_frame()
        env.own_name = ""
        env.is_incomplete = False
        if not is_whole:
            self._emit(Lost(span, False))
            return
        if self.body is not None and shape.checks:
            # llvm-tblgen loses the dumps of a def as it copies it out of a loop or a multiclass.
            shape.checks = [check for check in shape.checks if check.condition is not None]
        flags = 0 if name is None else name.flags
        shape.has_hidden_field = any(shape.field(variable) is not None for variable in self._loop_variables)
        has_effect = shape.has_hidden_field or bool((env.flags | flags) & HAS_EFFECT)
        statement = Def(span, name, shape, has_effect)
        statement.is_named_name = isinstance(node.name, nodes.Name) and node.name.text == "NAME"
        statement.spare_name = spare_name
        self._emit(statement)

    def _defm(self, node: nodes.Defm) -> None:
        env = self.env
        name = self._name(node.name, True)
        if name is None:
            name = AnonymousName(env.evaluator.numbering.take())
            if env.multiclass is not None:
                name = self._prefixed(name, env.span(node))
        count = 1
        while count < len(node.parents) and not env.evaluator.names.class_named(
            node.parents[count].name.text, env.unit
        ):
            count += 1
        self.instantiate(env.span(node), name, node.parents[:count], node.parents[count:], False)

    def instantiate(
        self, span: Span, name: Expr, used: list[nodes.Parent], classes: list[nodes.Parent], is_inheritance: bool
    ) -> None:
        """Compiles a `defm`, or a multiclass's parents. As it goes, it runs it or else rehearses it."""
        env = self.env
        statement = Defm(span)
        is_real = self.body is None and env.notes is None
        is_prompt = env.evaluator.stages.is_prompt and env.notes is None
        rehearsal = Rehearsal(env.unit, statement)
        rehearsal.may_skip = not (classes and is_prompt)
        expansion = Expansion(env.unit, statement) if is_real else rehearsal
        is_whole = True
        for parent in used:
            try:
                use = self._use(parent, name, is_inheritance)
                statement.add(use)
                if is_real:
                    statement.run_use(use, env.frame, None, expansion)
                elif is_prompt:
                    rehearsal.run_use(use, env.frame)
            except Fault as failure:
                env.absorb(failure, parent)
                is_whole = False
        extension = Extension()
        for parent in classes:
            try:
                source, given = compile_parent(env, parent)
            except Fault as failure:
                env.absorb(failure, parent)
                self._emit(Lost(span, False))
                return
            extension.add_parent(source, given.call(source.frame_size), env.span(parent.name), given.missing)
            statement.extension = extension
            expansion.extend_held(True)
        if env.lets and not is_inheritance:
            extension.add_lets(env.lets)
            statement.extension = extension
            if is_real:
                expansion.extend_held(False)
        statement.has_effect = statement.has_effect or extension.has_effect
        expansion.finish()
        if env.notes is None and not is_prompt and statement.has_effect:
            at_its_stage(env.unit, partial(rehearsal.run_whole_defm, env.frame))
        if env.notes is None and not is_real and statement.extension is not None:
            check_extension(statement, env.unit, env.frame)
        if self.body is not None:
            self.body.extend([statement] if is_whole else [statement, Lost(span, False)])
        elif is_real:
            expansion.is_incomplete = expansion.is_incomplete or not is_whole
            self._conclude(expansion)

    def _use(self, node: nodes.Parent, name: Expr, is_inheritance: bool) -> MulticlassUse:
        env = self.env
        try:
            target = resolve_multiclass(env, node.name)
        except Fault:
            skim(env, node.arguments)
            raise
        if target is env.multiclass:
            target = _so_far(target, len(env.frame.at(1).slots))
        elif is_inheritance and env.multiclass is not None:
            env.multiclass.parents.append(target)
        if env.notes is not None:
            env.notes.shapes.extend(shapes_in(target.body))
        is_checked = not is_inheritance or env.evaluator.traits.checks_inherited_arguments
        given = Arguments(env, target, node.arguments, node.name, is_checked)
        given.report_missing()
        use = MulticlassUse(target, given.call(target.frame_size, name), env.span(node.name))
        use.mismatch = given.mismatch
        return use

    def lets(self, bindings: list[nodes.Assignment]) -> list[Let]:
        """Returns the lets in force once these are added."""
        env = self.env
        lets = env.lets.copy()
        for binding in bindings:
            if env.notes is not None:
                env.notes.lets.append((binding.name, len(env.notes.shapes)))
            try:
                lets.append(compile_let(env, binding, None))
            except Fault as failure:
                env.absorb(failure, binding)
        return lets

    def _let(self, node: nodes.Let) -> None:
        env = self.env
        outer = env.lets
        env.lets = self.lets(node.bindings)
        is_braced = not node.body or node.body[-1].end < node.end
        if is_braced:
            env.open_scope(node)
        for inner in node.body:
            self.statement(inner)
        if is_braced:
            env.close_scope()
        env.lets = outer

    def _foreach(self, node: nodes.Foreach) -> None:
        env = self.env
        try:
            items = self._loop_items(node)
        except Fault as failure:
            items = env.absorb(failure, node.variable)
        element = items.type.element if isinstance(items.type, ListType) else UNTYPED
        name = node.variable.text
        env.evaluator.loop_variables.add(name)
        env.open_frame()
        env.open_scope(node)
        env.allocate(reference(name, element))
        env.declare(
            node.variable,
            "variable",
            items if element is UNTYPED else LoopVariable(name, element, env.frame.depth, items),
        )
        self._loop_variables.append(name)
        body = self._nested(node, node.body)
        self._loop_variables.pop()
        env.close_scope()
        self._close_loop(Loop(env.span(node.variable), name, items, env.close_frame(), body))

    def _loop_items(self, node: nodes.Foreach) -> Expr:
        env = self.env
        first: Expr | None = None
        if not node.braced and node.ranges[0].last is None:
            first = valid(compile_value(env, node.ranges[0].first))
            if isinstance(first.type, ListType):
                return unrolled(first)
        return Const(ListValue(list(constant_numbers(env, node.ranges, first)), INT), INT.listed())

    def _if(self, node: nodes.If) -> None:
        condition = compile_value(self.env, node.condition)
        span = self.env.span(node.condition)
        self._close_loop(Branch(span, condition, True, self._nested(node, node.then)))
        if node.otherwise:
            self._close_loop(Branch(span, condition, False, self._nested(node, node.otherwise)))

    def _nested(self, owner: nodes.SyntaxNode, inner: list[nodes.Statement]) -> list[Statement]:
        outer = self.body
        body: list[Statement] = []
        self.body = body
        self._loop_depth += 1
        self.env.open_scope(owner)
        for node in inner:
            self.statement(node)
        self.env.close_scope()
        self._loop_depth -= 1
        self.body = outer
        return body

    def _close_loop(self, statement: Statement) -> None:
        """In a multiclass, llvm-tblgen unrolls what it can as the outermost loop ends."""
        if self.env.multiclass is not None and self._loop_depth == 0 and self.env.notes is None:
            rehearse(statement, self.env.unit, self.env.frame)
        self._emit(statement)


def _longest_literal(name: Expr) -> str:
    longest = ""
    for part in name.operands if isinstance(name, Concatenation) else [name]:
        text = str(part.value) if isinstance(part, Const) else ""
        if len(text) > len(longest):
            longest = text
    return longest


def _so_far(multiclass: Multiclass, frame_size: int) -> Multiclass:
    """A multiclass that uses itself gets the statements above the use."""
    copy = Multiclass(multiclass.name, multiclass.span, multiclass.unit)
    copy.parameters = multiclass.parameters
    copy.defaults = multiclass.defaults
    copy.body = multiclass.body.copy()
    copy.frame_size = frame_size
    copy.has_effect = any_has_effect(copy.body)
    return copy
