"""Compiles and runs one top-level statement."""

from td_lsp.analysis.compiler.arguments import declare_parameters, warn_of_unused
from td_lsp.analysis.compiler.blocks import Block, Defset
from td_lsp.analysis.compiler.bodies import BodyCompiler
from td_lsp.analysis.compiler.generators import GeneratorCompiler
from td_lsp.analysis.compiler.resolution import resolve_type
from td_lsp.analysis.compiler.values import compile_value
from td_lsp.analysis.evaluation.expressions.variables import Parameter, RecordName
from td_lsp.analysis.evaluation.statements import any_has_effect
from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class, Multiclass, Template
from td_lsp.analysis.state.definitions import Definition, TypeAlias, Variable
from td_lsp.analysis.state.frames import HAS_EFFECT, LOOKS_UP, Const, Expr
from td_lsp.analysis.values.types import STRING, ListType, RecordType
from td_lsp.analysis.values.value import ListValue, Value, reference
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import DUPLICATE_DEFINITION, TYPE_MISMATCH
from td_lsp.base.spans import Span
from td_lsp.syntax import nodes


class TopLevelCompiler(GeneratorCompiler):
    def dispatch(self, node: nodes.Statement) -> None:
        env = self.env
        if isinstance(node, nodes.Defvar) and env.scope is None:
            self._defvar(node)
        elif isinstance(node, nodes.Class) and self.body is None:
            self._class(node)
        elif isinstance(node, nodes.Multiclass) and self.body is None:
            self._multiclass(node)
        elif isinstance(node, nodes.Deftype):
            self._deftype(node)
        elif isinstance(node, nodes.Defset):
            self._inline_defset(node)
        elif isinstance(node, nodes.LetOpening):
            self._open(Block(env.unit, self.lets(node.bindings), True, None))
        elif isinstance(node, nodes.DefsetOpening):
            self._open(Block(env.unit, env.lets, False, self._defset(node.type, node.name)))
        elif isinstance(node, nodes.BrokenOpening):
            self._open(Block(env.unit, env.lets, node.name is None, None))
            if node.name is not None:
                self._mark_broken(node.name.text)
        elif isinstance(node, nodes.BlockEnd):
            self._close()
        elif isinstance(node, nodes.Broken):
            self._broken(node)
        else:
            super().dispatch(node)

    def _mark_broken(self, name: str, is_stem: bool = False) -> None:
        if self.env.notes is None:
            self.env.evaluator.names.mark_broken(name, self.env.unit, is_stem)

    def _broken(self, node: nodes.Broken) -> None:
        may_paste = "#" in self.env.unit.piece.text
        for keyword, name in node.declared:
            self._mark_broken(name.text, keyword == "defm" or (keyword == "def" and may_paste))
            if keyword in ("multiclass", "class"):
                break

    def _define(self, table: dict[str, Definition], definition: Definition, earlier: Definition | None) -> None:
        """Adds a global, unless an `earlier` one has its name."""
        if self.env.notes is not None:
            return
        if earlier is not None:
            raise _duplicate(definition, earlier)
        self.env.evaluator.names.define(table, definition)

    def _global_named(self, name: str) -> Definition | None:
        names = self.env.evaluator.names
        unit = self.env.unit
        return names.record(name, unit, len(unit.records)) or names.variable(name, unit)

    def _defvar(self, node: nodes.Defvar) -> None:
        env = self.env
        name = node.name.text
        expr = env.portable(compile_value(env, node.value))
        variable = Variable(name, env.span(node.name), env.unit, "variable", expr)
        env.note(node.name, variable, True)
        block = env.unit.block
        while block is not None and block.variables is None:
            block = block.outer
        if block is not None and block.variables is not None:
            self._define(block.variables, variable, env.evaluator.names.find(block.variables, name, env.unit))
        else:
            self._define(env.evaluator.names.variables, variable, self._global_named(name))

    def _deftype(self, node: nodes.Deftype) -> None:
        env = self.env
        names = env.evaluator.names
        name = node.name.text
        try:
            aliased = resolve_type(env, node.type)
            if isinstance(aliased, RecordType):
                raise fault(TYPE_MISMATCH, env.span(node.type), f"cannot define type alias for class type '{aliased}'")
        except Fault:
            self._mark_broken(name)
            raise
        alias = TypeAlias(name, env.span(node.name), env.unit, aliased)
        env.note(node.name, alias, True)
        self._define(names.aliases, alias, names.alias(name, env.unit) or names.class_named(name, env.unit))

    def _begin_template(self, template: Template, node: nodes.Class | nodes.Multiclass, name: Expr) -> None:
        env = self.env
        env.note(node.name, template, True)
        env.open_scope(node).variables["NAME"] = Variable("NAME", template.span, env.unit, "variable", name)
        declare_parameters(env, template, node.parameters)

    def _end_template(self, template: Template) -> None:
        self.env.close_scope()
        template.frame_size = self.env.close_frame()
        template.is_finished = True
        warn_of_unused(self.env, template)

    def _class(self, node: nodes.Class) -> None:
        env = self.env
        names = env.evaluator.names
        name = node.name.text
        created = names.draft = Class(name, env.span(node.name), env.unit)
        env.flags = 0
        env.open_frame()
        created.slots_so_far = env.frame.slots
        try:
            self._begin_template(created, node, RecordName())
            is_whole = BodyCompiler(env, created.shape, name, "", created.span).compile(node)
        finally:
            names.draft = None
        self._end_template(created)
        env.is_incomplete = False
        created.looks_up = bool(env.flags & LOOKS_UP)
        created.has_effect = bool(env.flags & HAS_EFFECT)
        earlier = names.find(names.classes, name, env.unit) or names.alias(name, env.unit)
        if not is_whole and earlier is None:
            self._mark_broken(name)
        elif not created.is_empty or earlier is not None:
            self._define(names.classes, created, earlier)
        elif names.find(names.empty_classes, name, env.unit) is None:
            self._define(names.empty_classes, created, None)

    def _multiclass(self, node: nodes.Multiclass) -> None:
        env = self.env
        names = env.evaluator.names
        created = env.multiclass = Multiclass(node.name.text, env.span(node.name), env.unit)
        self.body = created.body
        env.open_frame()
        name = Parameter(STRING, env.allocate(reference("NAME", STRING)))
        self._begin_template(created, node, name)
        if node.parents:
            self.instantiate(Span(env.unit.piece, node.start, node.parents[-1].end), name, node.parents, [], True)
        env.open_scope(node)
        for inner in node.body:
            self.statement(inner)
        env.close_scope()
        self._end_template(created)
        created.has_effect = any_has_effect(created.body)
        self.body = None
        env.multiclass = None
        self._define(names.multiclasses, created, names.multiclass(created.name, env.unit))

    def _open(self, block: Block) -> None:
        if self.env.notes is None:
            self.env.unit.block_after = block

    def _close(self) -> None:
        unit = self.env.unit
        block = unit.block
        if block is None or self.env.notes is not None:
            return
        unit.block_after = block.outer
        if block.defset is not None:
            unit.members = unit.evaluator.units[block.opening.position + 1 : unit.position]
            self._collect(block.defset, [record for member in unit.members for record in member.records])

    def _defset(self, type_node: nodes.TypeNode, name: nodes.Name) -> Defset | None:
        env = self.env
        try:
            list_type = resolve_type(env, type_node)
            if not isinstance(list_type, ListType):
                raise fault(TYPE_MISMATCH, env.span(type_node), f"expected list type for a defset, got '{list_type}'")
        except Fault as failure:
            env.absorb(failure, type_node)
            self._mark_broken(name.text)
            return None
        empty = Const(ListValue([], list_type.element), list_type)
        variable = Variable(name.text, env.span(name), env.unit, "variable", empty)
        env.note(name, variable, True)
        earlier = self._global_named(name.text)
        if earlier is not None:
            env.report(_duplicate(variable, earlier).diagnostic)
        return Defset(name.text, env.span(name), list_type)

    def _inline_defset(self, node: nodes.Defset) -> None:
        defset = self._defset(node.type, node.name)
        start = len(self.env.unit.records)
        for inner in node.body:
            self.statement(inner)
        if defset is not None:
            self._collect(defset, self.env.unit.records[start:])

    def _collect(self, defset: Defset, records: list[Record]) -> None:
        env = self.env
        element = defset.type.element
        members: list[Value] = []
        for record in records:
            if isinstance(element, RecordType) and record.is_a(element):
                members.append(record)
                continue
            message = f"adding record of incompatible type '{record.shape.type()}' to defset '{defset.name}'"
            label = Label(defset.span, f"the defset holds '{element}'")
            env.report(Diagnostic(TYPE_MISMATCH, record.span, message, (label,), record.chain(), instance=record.label))
        value = Const(ListValue(members, element), defset.type)
        variable = Variable(defset.name, defset.span, env.unit, "variable", value)
        # A def or a variable inside the block may have taken the name. It keeps it.
        if self._global_named(defset.name) is None:
            self._define(env.evaluator.names.variables, variable, None)


def _duplicate(definition: Definition, earlier: Definition) -> Fault:
    name = definition.name
    if isinstance(definition, Variable):
        message = f"def or global variable of this name already exists: '{name}'"
    elif isinstance(definition, Multiclass):
        message = f"multiclass '{name}' already defined"
    elif isinstance(definition, Class) and isinstance(earlier, Class):
        message = f"Class '{name}' already defined"
    else:
        message = f"type of this name '{name}' already exists"
    label = Label(earlier.span, "location of previous definition")
    return Fault(Diagnostic(DUPLICATE_DEFINITION, definition.span, message, (label,)))
