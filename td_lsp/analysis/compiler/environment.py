"""Where the compiler stands: the scopes, the frame that is being laid out, and the enclosing statements."""

from td_lsp.analysis.evaluation.expressions.variables import Detached, Invalid
from td_lsp.analysis.evaluation.inheritance import Let
from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.shapes import Declaration, Shape
from td_lsp.analysis.records.templates import Multiclass
from td_lsp.analysis.state.definitions import Definition, Variable
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.state.frames import Const, Expr, Frame
from td_lsp.analysis.values.types import Type
from td_lsp.analysis.values.value import Value
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span
from td_lsp.syntax import nodes


class Scope:
    def __init__(self, outer: "Scope | None", node: nodes.SyntaxNode, shape: Shape | None) -> None:
        self.outer = outer
        self.start = node.start
        self.end = node.end
        self.variables: dict[str, Variable] = {}
        self.shape = shape
        """The record whose fields are in scope, after the variables."""


class Notes:
    """What the compiler learns about the text, for editor features."""

    def __init__(self) -> None:
        self.names: list[tuple[nodes.SyntaxNode, Definition | Declaration, bool]] = []
        """Each name, what it stands for, and whether it is declared there."""
        self.types: list[tuple[nodes.SyntaxNode, Type]] = []
        self.scopes: list[Scope] = []
        self.shapes: list[Shape] = []
        """The shapes of the records that the statement describes."""
        self.lets: list[tuple[nodes.Name, int]] = []
        """Each name after an outer `let`, with the index in `shapes` where its statements begin."""


class Environment:
    """With `notes`, the compiler only looks: it defines, runs and reports nothing."""

    def __init__(self, unit: Unit, notes: Notes | None) -> None:
        self.unit = unit
        self.evaluator: Evaluator = unit.evaluator
        self.notes = notes
        self.scope: Scope | None = None
        self.frame = Frame(unit.evaluator, 0, [], None)
        """Below the top level its variables are unknown. Constants are folded in it."""
        self.lets: list[Let] = [] if unit.block is None else unit.block.lets
        self.multiclass: Multiclass | None = None
        self.shape: Shape | None = None
        """The class or def that is being compiled."""
        self.own_name = ""
        """The name of that def, if it may refer to itself."""
        self.is_incomplete = False
        """Whether it lost a parent to an error, so that any name might be one of its fields."""
        self.initializer: nodes.ValueNode | None = None
        """The value in the latest declaration of a field or a parameter, or the last part of that, if it is a paste."""
        self.bang_variables: list[str] = []
        self.bang_lists: list[Expr] = []
        """What the operators that declare them go through."""
        self.flags = 0
        """The flags of all values compiled so far."""

    def span(self, node: nodes.SyntaxNode) -> Span:
        return Span(self.unit.piece, node.start, node.end)

    def report(self, diagnostic: Diagnostic) -> None:
        if self.notes is None:
            self.unit.report(diagnostic)

    def absorb(self, failure: Fault, node: nodes.SyntaxNode) -> Invalid:
        if not failure.reported:
            self.report(failure.diagnostic)
        return Invalid(self.span(node))

    def note(self, node: nodes.SyntaxNode, meaning: Definition | Declaration, is_declaration: bool = False) -> None:
        if self.notes is not None:
            self.notes.names.append((node, meaning, is_declaration))

    def open_scope(self, node: nodes.SyntaxNode, shape: Shape | None = None) -> Scope:
        scope = self.scope = Scope(self.scope, node, shape)
        if self.notes is not None:
            self.notes.scopes.append(scope)
        return scope

    def close_scope(self) -> None:
        assert self.scope is not None
        self.scope = self.scope.outer

    def open_frame(self) -> None:
        self.frame = Frame(self.evaluator, self.frame.depth + 1, [], self.frame)

    def close_frame(self) -> int:
        """Returns its size."""
        size = len(self.frame.slots)
        assert self.frame.outer is not None
        self.frame = self.frame.outer
        return size

    def allocate(self, placeholder: Value) -> int:
        self.frame.slots.append(placeholder)
        return len(self.frame.slots) - 1

    def declare(self, name: nodes.Name, kind: str, expr: Expr) -> Variable:
        assert self.scope is not None
        variable = self.scope.variables[name.text] = Variable(name.text, self.span(name), self.unit, kind, expr)
        self.note(name, variable, True)
        return variable

    def portable(self, expr: Expr) -> Expr:
        """Makes a top-level value fit for use in other statements' frames."""
        if self.frame.depth or isinstance(expr, Const | Invalid):
            return expr
        return Detached(expr, len(self.frame.slots))
