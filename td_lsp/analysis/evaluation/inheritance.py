"""Gives a shape a parent, or a field a new value."""

from td_lsp.analysis.evaluation.additions import field_with_addition
from td_lsp.analysis.evaluation.expressions.data import Conversion
from td_lsp.analysis.evaluation.expressions.variables import Invalid
from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.hierarchy import is_a, is_convertible, type_of
from td_lsp.analysis.records.shapes import Declaration, Field, Level, Shape
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.state.frames import HAS_EFFECT, Call, Const, Expr
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.types import UNTYPED, BitsType, Type, bits_type
from td_lsp.analysis.values.value import UNSET, Bits, Value
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import INVALID_INHERITANCE, TYPE_MISMATCH, UNKNOWN_FIELD
from td_lsp.base.spans import Span
from td_lsp.base.spelling import misspelt


def cast(evaluator: Evaluator, expr: Expr, wanted: Type, span: Span) -> Expr | None:
    """Returns the expression as that type, or None if the types rule it out."""
    if expr.type is wanted or isinstance(expr, Invalid):
        return expr
    if isinstance(expr, Const):
        value = converted(expr.value, wanted)
        if value is expr.value:
            return expr
        if value is not None:
            return Const(value, type_of(value))
    if is_a(evaluator, expr.type, wanted):
        return expr
    return Conversion(expr, wanted, span) if is_convertible(evaluator, expr.type, wanted) else None


def described(expr: Expr) -> str:
    return f"value '{brief(expr.value)}' of type '{expr.type}'" if isinstance(expr, Const) else f"type '{expr.type}'"


def unset_of(declared: Type) -> Const:
    """Returns what a field holds that is given no value. That of a bits type is unset bit by bit."""
    if not isinstance(declared, BitsType):
        return Const(UNSET, UNTYPED)
    unset: list[Value] = [UNSET] * declared.width
    return Const(Bits(declared.width, 0, unset if unset else None), declared)


def field_for(evaluator: Evaluator, declaration: Declaration, expr: Expr, level: int, span: Span) -> Field:
    wanted = declaration.type
    value = cast(evaluator, expr, wanted, span)
    if value is None:
        message = f"Field '{declaration.name}' of type '{wanted}' is incompatible with {described(expr)}"
        raise Fault(Diagnostic(TYPE_MISMATCH, span, message, (Label(declaration.span, "the field is declared here"),)))
    if isinstance(wanted, BitsType) and isinstance(value, Const) and value.value is UNSET:
        value = unset_of(wanted)
    return Field(declaration, value, level, span)


class Let:
    """One binding of a `let`. `positions` lists the bits that it sets, lowest first."""

    def __init__(self, name: str, positions: list[int] | None, expr: Expr, name_span: Span, span: Span) -> None:
        self.name = name
        self.positions = positions
        self.expr = expr
        self.name_span = name_span
        self.span = span
        self.mode = ""
        """As in `nodes.Assignment`."""
        self._shared: Field | None = None

    def apply(self, evaluator: Evaluator, shape: Shape, level: int) -> None:
        old = shape.field(self.name)
        if old is None:
            message = f"Value '{self.name}' unknown: the record has no such field"
            raise Fault(misspelt(UNKNOWN_FIELD, self.name_span, message, self.name, list(shape.fields())))
        try:
            shape.own[self.name] = self._field(evaluator, old, level)
        except Fault:
            shape.own[self.name] = Field(old.declaration, Invalid(self.span), level, self.span)
            raise

    def _field(self, evaluator: Evaluator, old: Field, level: int) -> Field:
        if self.mode and not old.is_unset():
            return field_with_addition(evaluator, old, self.mode, self.expr, level, self.span)
        if self.positions is None:
            field = self._shared
            if field is None or field.declaration is not old.declaration:
                field = field_for(evaluator, old.declaration, self.expr, level, self.span)
                self._shared = field if field.is_constant else None
            return field
        if old.width < 0:
            raise fault(TYPE_MISMATCH, self.name_span, f"Value '{self.name}' is not a bits type")
        if max(self.positions) >= old.width:
            message = f"Cannot set bit #{max(self.positions)} of value '{self.name}', which is a '{old.type}'"
            raise fault(TYPE_MISMATCH, self.name_span, message)
        wanted = bits_type(len(self.positions))
        value = cast(evaluator, self.expr, wanted, self.span)
        if value is None:
            message = f"Initializer is not compatible with bit range: it needs '{wanted}', not {described(self.expr)}"
            raise fault(TYPE_MISMATCH, self.span, message)
        return Field(old.declaration, value, level, self.span).over(old, self.positions)


def inherit(evaluator: Evaluator, shape: Shape, parent: Class, call: Call, caller: int, span: Span) -> None:
    """Adds a parent whose arguments are evaluated in the frame of level `caller`."""
    if parent.name in parent.shape.ancestors:
        raise fault(INVALID_INHERITANCE, span, f"Already subclass of '{parent.name}', which inherits itself")
    lineage = parent.lineage()
    is_first = not shape.parents and not shape.own and not shape.levels
    if not is_first:
        for name in [parent.name] if evaluator.traits.allows_shared_ancestors else list(lineage):
            if name in shape.ancestors:
                raise fault(INVALID_INHERITANCE, span, f"Already subclass of '{name}'")
    inherited = parent.inherited(len(shape.levels))
    shape.levels = [*shape.levels, *inherited.levels, Level(parent, call, caller, None)]
    shape.parents = [*shape.parents, parent.name]
    shape.forget_summaries()
    if is_first:
        shape.base = inherited
        shape.ancestors = lineage
        shape.checks = inherited.checks
        return
    shape.ancestors = shape.ancestors | lineage
    shape.checks = shape.checks + inherited.checks
    for name, field in inherited.fields.items():
        old = shape.field(name)
        shape.own[name] = field if old is None else _overriding(evaluator, old, field, span)


def _overriding(evaluator: Evaluator, old: Field, new: Field, span: Span) -> Field:
    """A later parent's field sets the value; the first declaration keeps the type."""
    if new.below is not None and is_convertible(evaluator, new.type, old.type):
        return Field(old.declaration, new.expr, new.level, new.span).over(new.below, new.positions)
    try:
        return field_for(evaluator, old.declaration, new.expr, new.level, new.span)
    except Fault:
        message = (
            f"New definition of '{new.name}' of type '{new.type}' is incompatible with "
            f"previous definition of type '{old.type}'"
        )
        raise fault(TYPE_MISMATCH, span, message) from None


class Extension:
    """What a `defm` adds to each of its records: classes, then the enclosing lets."""

    def __init__(self) -> None:
        self.has_effect = False
        self.newest_has_effect = False
        """Whether the class that was added last has one."""
        self.mark = object()
        """Stands for it in its shapes, which would otherwise keep each other alive."""
        self._parents: list[tuple[Class, Call, Span]] = []
        self._lets: list[Let] = []
        self._problems: tuple[Diagnostic, ...] = ()
        self._shapes: dict[Shape, Shape] = {}

    @property
    def has_parents(self) -> bool:
        return bool(self._parents)

    def add_parent(self, parent: Class, call: Call, span: Span, missing: Diagnostic | None) -> None:
        """A `missing` argument is an error only for a def that gets the class."""
        self._parents.append((parent, call, span))
        self.newest_has_effect = bool(call.flags & HAS_EFFECT or parent.has_effect)
        if missing is not None:
            self._problems += (missing,)
        self.has_effect = self.has_effect or self.newest_has_effect
        self._shapes.clear()

    def add_lets(self, lets: list[Let]) -> None:
        self._lets = lets
        self.has_effect = self.has_effect or any(let.expr.flags & HAS_EFFECT for let in lets)
        self._shapes.clear()

    def applied_to(self, inner: Shape, evaluator: Evaluator) -> Shape:
        shape = self._shapes.get(inner)
        if shape is not None:
            return shape
        shape = self._shapes[inner] = inner.copy()
        shape.problems += self._problems
        level = len(shape.levels)
        shape.levels = [*shape.levels, Level(None, None, 0, self.mark)]
        for parent, call, span in self._parents:
            try:
                inherit(evaluator, shape, parent, call, level, span)
            except Fault as failure:
                shape.problems += (failure.diagnostic,)
        for let in self._lets:
            try:
                let.apply(evaluator, shape, level)
            except Fault as failure:
                shape.problems += (failure.diagnostic,)
        return shape
