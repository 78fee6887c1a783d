"""Classes and multiclasses."""

from typing import TYPE_CHECKING

from td_lsp.analysis.records.shapes import OWN, Check, Inherited, Level, Shape
from td_lsp.analysis.state.definitions import Definition, Variable
from td_lsp.analysis.state.frames import Call, Const, Expr
from td_lsp.analysis.values.types import UNTYPED, record_type
from td_lsp.analysis.values.value import UNSET, Value
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.evaluation.statements import Statement
    from td_lsp.analysis.program.unit import Unit
    from td_lsp.analysis.records.record import Record


class Template(Definition):
    def __init__(self, name: str, span: Span, unit: "Unit") -> None:
        super().__init__(name, span, unit)
        self.parameters: list[Variable] = []
        self.defaults: list[Expr | None] = []
        self.frame_size = 0
        self.is_finished = False
        self.has_effect = False
        """Whether substituting its arguments may have an effect."""


class Class(Template):
    def __init__(self, name: str, span: Span, unit: "Unit") -> None:
        super().__init__(name, span, unit)
        self.shape = Shape()
        self.type = record_type([name])
        self.slots_so_far: list[Value] = []
        """The compiler's frame, which tells the size while the class is unfinished."""
        self.looks_up = False
        """Whether its fields may depend on where it is used: it looks records up, or it recurses."""
        self.instances: dict[object, Record] = {}
        self.named_twins: dict[object, Record] = {}
        """Of each set of twins in the editor, the one whose name was first made a string."""
        self.first_twins: dict[object, Record] = {}
        """Of the editor's instances that differ only in where they are used, the one that llvm-tblgen makes."""
        self._lineage: dict[str, Class] | None = None
        self._inherited: dict[int, Inherited] = {}
        self._instance_shape: Shape | None = None

    @property
    def is_empty(self) -> bool:
        """An empty class may be defined again: that is how a class is declared ahead."""
        return not (self.parameters or self.shape.parents or self.shape.own)

    def dismantle(self) -> None:
        self._lineage = self._instance_shape = None

    def lineage(self) -> "dict[str, Class]":
        """Returns its ancestors and, last, itself."""
        if self._lineage is None or not self.is_finished:
            self._lineage = self.shape.ancestors | {self.name: self}
        return self._lineage

    def inherited(self, offset: int) -> Inherited:
        """Returns its part of an heir that already has `offset` levels. The heir adds the level for this class."""
        found = self._inherited.get(offset)
        if found is None:
            found = self._hand_down(offset)
            if self.is_finished:
                self._inherited[offset] = found
        return found

    def _hand_down(self, offset: int) -> Inherited:
        shape = self.shape
        own = offset + len(shape.levels)
        levels = [
            Level(level.source, level.call, own if level.caller == OWN else level.caller + offset, None)
            for level in shape.levels
        ]
        fields = shape.fields().copy()
        for name, field in (fields if offset else shape.own).items():
            fields[name] = field.moved(offset, own)
        checks = [
            Check(check.condition, check.message, own if check.level == OWN else check.level + offset, check.span)
            for check in shape.checks
        ]
        return Inherited(levels, fields, checks)

    def instance_shape(self) -> Shape:
        """Returns the shape of `Class<arguments>`. Inside the class itself, that is what it has so far."""
        if self._instance_shape is not None:
            return self._instance_shape
        defaults: list[Expr] = [Const(UNSET, UNTYPED) if default is None else default for default in self.defaults]
        shape = Shape()
        shape.base = self.inherited(0)
        call = Call(defaults, [False] * len(defaults), len(self.slots_so_far))
        shape.levels = [*shape.base.levels, Level(self, call, OWN, None)]
        shape.checks = shape.base.checks
        shape.ancestors = self.lineage()
        shape.parents = [self.name]
        if self.is_finished:
            self._instance_shape = shape
        return shape


class Multiclass(Template):
    """Its first slot holds `NAME`; the parameters follow."""

    def __init__(self, name: str, span: Span, unit: "Unit") -> None:
        super().__init__(name, span, unit)
        self.parents: list[Multiclass] = []
        self.body: list[Statement] = []
