"""Things that a name can stand for."""

from typing import TYPE_CHECKING

from td_lsp.analysis.state.frames import Expr
from td_lsp.analysis.values.types import Type
from td_lsp.analysis.values.value import Named
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit


class Definition(Named):
    __slots__ = ("span", "unit")

    def __init__(self, name: str, span: Span, unit: "Unit") -> None:
        super().__init__(name)
        self.span = span
        self.unit = unit

    def dismantle(self) -> None:
        """Lets go of all that leads back to it."""


class Variable(Definition):
    """A `defvar`, a `defset`, a loop's variable or a parameter. `expr` is what a use of it compiles to."""

    __slots__ = ("expr", "is_used", "kind")

    def __init__(self, name: str, span: Span, unit: "Unit", kind: str, expr: Expr) -> None:
        super().__init__(name, span, unit)
        self.kind = kind
        self.expr = expr
        self.is_used = False


class TypeAlias(Definition):
    __slots__ = ("type",)

    def __init__(self, name: str, span: Span, unit: "Unit", aliased: Type) -> None:
        super().__init__(name, span, unit)
        self.type = aliased
