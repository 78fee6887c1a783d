"""The fields of a class or def, as expressions. All records of one `def` statement share one shape.

A shape has a level for each ancestor, whose frame holds that class's arguments. Levels count from the root
of the hierarchy, so that a child shares its first parent's fields as they are.
"""

from typing import TYPE_CHECKING, Final

from td_lsp.analysis.state.frames import HAS_EFFECT, Call, Const, Expr
from td_lsp.analysis.values.types import BitsType, RecordType, Type, record_type
from td_lsp.analysis.values.value import UNSET, Value
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.records.bit_fields import BitPlan
    from td_lsp.analysis.records.record import Record
    from td_lsp.analysis.records.templates import Class

OWN: Final = -1
"""The level of the body itself."""
ANYTHING: Final = -1
"""As a mask of pending parameters: any field may have an effect."""


class Declaration:
    """A field's first declaration, which fixes its type."""

    __slots__ = ("is_open", "name", "owner", "span", "type")

    def __init__(self, name: str, field_type: Type, is_open: bool, span: Span, owner: str) -> None:
        self.name = name
        self.type = field_type
        self.is_open = is_open
        """Declared with `field`: it may stay unresolved."""
        self.span = span
        self.owner = owner


class Field:
    """A field and the assignment that won. What it leaves of the earlier value is `below`.

    That goes for an assignment to some bits, which has their `positions`, and for an `Addition`.
    """

    __slots__ = (
        "below",
        "declaration",
        "expr",
        "is_constant",
        "is_open",
        "level",
        "name",
        "plan",
        "positions",
        "printed",
        "span",
        "type",
        "width",
    )

    def __init__(self, declaration: Declaration, expr: Expr, level: int, span: Span) -> None:
        self.declaration = declaration
        self.name = declaration.name
        self.type = declaration.type
        self.is_open = declaration.is_open
        self.expr = expr
        self.level = level
        self.span = span
        self.is_constant = isinstance(expr, Const)
        self.width = self.type.width if isinstance(self.type, BitsType) else -1
        self.positions: list[int] | None = None
        self.below: Field | None = None
        self.plan: BitPlan | None = None
        self.printed: str | None = None

    def over(self, below: "Field", positions: list[int] | None) -> "Field":
        self.below = below
        self.positions = positions
        self.width = below.width
        self.is_constant = False
        return self

    def is_unset(self) -> bool:
        """Whether it is a written `?`, or was never given a value."""
        return self.is_constant and isinstance(self.expr, Const) and self.expr.value is UNSET

    def moved(self, offset: int, own: int) -> "Field":
        """Returns it as an heir sees it, whose levels for this class start at `offset`."""
        if self.is_constant:
            return self
        level = own if self.level == OWN else self.level + offset
        below = None if self.below is None else self.below.moved(offset, own)
        if level == self.level and below is self.below:
            return self
        field = Field(self.declaration, self.expr, level, self.span)
        return field if below is None else field.over(below, self.positions)


class Addition(Expr):
    """The value of a `let append` or `let prepend`."""

    __slots__ = ()

    def added_to(self, below: Field, record: "Record", level: int) -> Value:
        raise NotImplementedError


class Check:
    """An `assert`, or a `dump`, which has no condition."""

    __slots__ = ("condition", "level", "message", "span")

    def __init__(self, condition: Expr | None, message: Expr, level: int, span: Span) -> None:
        self.condition = condition
        self.message = message
        self.level = level
        self.span = span

    def exprs(self) -> list[Expr]:
        return [self.message] if self.condition is None else [self.condition, self.message]


class Level:
    """An ancestor with its arguments, or else the scope of a `defm` that adds classes or lets."""

    __slots__ = ("call", "caller", "extension", "source")

    def __init__(self, source: "Class | None", call: Call | None, caller: int, extension: object) -> None:
        self.source = source
        self.call = call
        self.caller = caller
        self.extension = extension
        """The `mark` of that `defm`'s extension."""


class Inherited:
    """What a class hands down."""

    def __init__(self, levels: list[Level], fields: dict[str, Field], checks: list[Check]) -> None:
        self.levels = levels
        self.fields = fields
        self.checks = checks
        self.varying = [field for field in fields.values() if not field.is_constant]
        self._ranks: dict[str, int] | None = None

    def ranks(self) -> dict[str, int]:
        if self._ranks is None:
            self._ranks = {name: rank for rank, name in enumerate(self.fields)}
        return self._ranks


NOTHING: Final = Inherited([], {}, [])


class Shape:
    """Grows while its statement is compiled, and never changes after. Its lists are replaced, never changed."""

    def __init__(self) -> None:
        self.base = NOTHING
        self.own: dict[str, Field] = {}
        self.levels: list[Level] = NOTHING.levels
        self.checks: list[Check] = NOTHING.checks
        self.ancestors: dict[str, Class] = {}
        self.parents: list[str] = []
        self.frame_size = 0
        self.name: Expr | None = None
        """That of its `def`, unless it is anonymous."""
        self.has_hidden_field = False
        """Whether the variable of a loop around its `def` takes the place of a field."""
        self.extent: Span | None = None
        """The whole `def` statement."""
        self.problems: tuple[Diagnostic, ...] = ()
        """What went wrong when a `defm` extended it."""
        self._type: RecordType | None = None
        self._varying: list[Field] | None = None
        self._effects: Effects | None = None

    def copy(self) -> "Shape":
        shape = Shape()
        shape.base = self.base
        shape.own = self.own.copy()
        shape.levels = self.levels
        shape.checks = self.checks
        shape.ancestors = self.ancestors
        shape.parents = self.parents
        shape.frame_size = self.frame_size
        shape.name = self.name
        shape.has_hidden_field = self.has_hidden_field
        shape.extent = self.extent
        shape.problems = self.problems
        return shape

    def field(self, name: str) -> Field | None:
        found = self.own.get(name)
        return self.base.fields.get(name) if found is None else found

    def fields(self) -> dict[str, Field]:
        """Returns all fields in the order of their declaration. Don't change the result."""
        return self.base.fields | self.own if self.own else self.base.fields

    def type(self) -> RecordType:
        if self._type is None:
            self._type = record_type(self.parents)
        return self._type

    def varying(self) -> list[Field]:
        """Returns the fields that are not constants, in no particular order."""
        if not self.own:
            return self.base.varying
        if self._varying is None:
            self._varying = [field for field in self.base.varying if field.name not in self.own]
            self._varying.extend([field for field in self.own.values() if not field.is_constant])
        return self._varying

    def in_order(self, fields: list[Field]) -> list[Field]:
        if len(fields) < 2 or not self.own:
            return fields
        ranks = self.base.ranks()
        added = [name for name in self.own if name not in ranks]
        by_rank = {
            ranks[field.name] if field.name in ranks else len(ranks) + added.index(field.name): field
            for field in fields
        }
        return [by_rank[rank] for rank in sorted(by_rank)]

    def effects(self, pending: int) -> "Effects":
        """`pending` has a bit for each parameter of the enclosing multiclass whose effect is still to come."""
        effects = self._effects
        while effects is not None and effects.pending != pending:
            effects = effects.other
        if effects is None:
            effects = self._effects = Effects(self, pending, self._effects)
        return effects

    def forget_summaries(self) -> None:
        self._type = None
        self._varying = None
        self._effects = None


class Effects:
    """The parts of a shape that have an effect, even by way of an ancestor's or a multiclass's parameter."""

    __slots__ = ("_masks", "fields", "other", "pending")

    def __init__(self, shape: Shape, pending: int, other: "Effects | None") -> None:
        self.pending = pending
        self.other = other
        """That of the same shape with other parameters pending."""
        self._masks = _parameters_with_effect(shape.levels, pending)
        self.fields: list[Field] = shape.in_order([field for field in shape.varying() if self._reaches(field)])

    def reach(self, expr: Expr, level: int) -> bool:
        if isinstance(expr, Const):
            return False
        return self.pending == ANYTHING or expr.flags & HAS_EFFECT != 0 or expr.parameters & self._masks[level] != 0

    def _reaches(self, field: Field) -> bool:
        layer: Field | None = field
        while layer is not None and not self.reach(layer.expr, layer.level):
            layer = layer.below
        return layer is not None


def _parameters_with_effect(levels: list[Level], pending: int) -> list[int]:
    masks = [0] * (len(levels) + 1)
    masks[OWN] = pending
    for index, level in enumerate(levels):
        if level.call is None and pending:
            masks[index] = ANYTHING
    for index in range(len(levels) - 1, -1, -1):
        level = levels[index]
        call = level.call
        if call is None or not (call.flags & HAS_EFFECT or masks[level.caller]):
            continue
        for position, argument in enumerate(call.arguments):
            source = masks[level.caller if call.given[position] else index]
            if argument.flags & HAS_EFFECT or argument.parameters & source:
                masks[index] |= 1 << position
    return masks
