"""What expressions are evaluated in. A body is compiled once; each use of it gets a frame, filled on demand."""

from typing import TYPE_CHECKING, Final
from zlib import crc32

from td_lsp.analysis.substitution.stages import EARLIER, SUBSTITUTION
from td_lsp.analysis.values.types import Type
from td_lsp.analysis.values.value import Unset, Value, is_concrete

if TYPE_CHECKING:
    from td_lsp.analysis.records.record import Record
    from td_lsp.analysis.state.evaluator import Evaluator

PENDING: Final = Unset()
"""Stands in a slot whose value nobody has asked for yet."""

VARIES: Final = 1
HAS_EFFECT: Final = 2
LOOKS_UP: Final = 4
READS_FIELD: Final = 8
READS_LOOP: Final = 16
READS_NAME: Final = 32
_FIRST_NAME_FLAG: Final = 64
_NAME_FLAGS: Final = 54


def name_flag(name: str) -> int:
    """Marks an expression that reads a field or a loop variable of that name. Many names share each flag."""
    return _FIRST_NAME_FLAG << crc32(name.encode()) % _NAME_FLAGS


class Expr:
    """A compiled, statically typed expression."""

    __slots__ = ("bound", "flags", "parameters", "type")

    def __init__(self, static_type: Type) -> None:
        self.type = static_type
        self.flags = 0
        """`VARIES` with its frame or record, `HAS_EFFECT` (see `stages`), `LOOKS_UP` records, and what it reads."""
        self.parameters = 0
        """A bit for each template parameter that it reads."""
        self.bound = 0
        """A bit for each enclosing `!foreach`, `!filter` or `!foldl` whose variables it reads."""

    def absorb(self, parts: "list[Expr]") -> None:
        for part in parts:
            self.flags |= part.flags
            self.parameters |= part.parameters
            self.bound |= part.bound

    def evaluate(self, frame: "Frame") -> Value:
        raise NotImplementedError

    def has_outline(self) -> bool:
        """Whether it may be a list or dag whose outline can be had without its parts."""
        return False

    def outline(self, frame: "Frame") -> Value:
        return self.evaluate(frame)


class Const(Expr):
    __slots__ = ("value",)

    def __init__(self, value: Value, static_type: Type) -> None:
        super().__init__(static_type)
        self.value = value

    def evaluate(self, frame: "Frame") -> Value:
        return self.value


class Call:
    """How one use of a class or multiclass binds its parameters."""

    __slots__ = ("arguments", "flags", "given", "slots")

    def __init__(self, arguments: list[Expr], given: list[bool], size: int) -> None:
        self.arguments = arguments
        self.given = given
        """Whether each argument is the caller's. A default is evaluated in the callee's frame."""
        self.slots: list[Value] = [PENDING] * size
        self.flags = 0
        for index, argument in enumerate(arguments):
            self.flags |= argument.flags
            if isinstance(argument, Const):
                self.slots[index] = argument.value


class Frame:
    """The variables of one use of a class, def, multiclass or loop body, or of one top-level statement."""

    __slots__ = (
        "call",
        "caller",
        "caller_level",
        "depth",
        "evaluator",
        "fresh",
        "is_new",
        "loop",
        "outer",
        "record",
        "slots",
    )

    def __init__(self, evaluator: "Evaluator", depth: int, slots: list[Value], outer: "Frame | None") -> None:
        self.evaluator = evaluator
        self.depth = depth
        self.slots = slots
        self.outer = outer
        self.call: Call | None = None
        self.caller: Frame | None = None
        self.caller_level = 0
        """Which of the record's frames is the caller, where that frame is only made on demand."""
        self.record: Record | None = None
        self.loop: LoopStep | None = None
        self.fresh = 0
        """A bit for each slot whose value became known in the latest substitution."""
        self.is_new = False
        """Whether that substitution brought the arguments themselves."""

    def mark_arguments_fresh(self) -> None:
        if self.call is not None:
            self.is_new = True
            self.fresh = (1 << len(self.call.arguments)) - 1

    def at(self, depth: int) -> "Frame":
        """Returns the enclosing frame of that depth."""
        frame = self
        while frame.depth != depth:
            assert frame.outer is not None
            frame = frame.outer
        return frame

    def note_read(self, index: int) -> None:
        if self.fresh >> index & 1:
            self.evaluator.stages.note(SUBSTITUTION)

    def scope_of_argument(self, index: int) -> "Frame":
        assert self.call is not None
        if not self.call.given[index]:
            return self
        if self.caller is not None:
            return self.caller
        assert self.record is not None
        return self.record.frame(self.caller_level)

    def needs_outline(self, index: int, expr: Expr) -> bool:
        """Whether a slot's outline may be known earlier, or at less cost, than its value."""
        is_open = self.slots[index] is PENDING or (self.evaluator.early and self.fresh >> index & 1 == 1)
        return is_open and expr.has_outline()

    def fill(self, index: int, expr: Expr, frame: "Frame", as_outline: bool = False) -> Value:
        """Computes a slot, and keeps the value unless another reader could get another."""
        evaluator = self.evaluator
        before = evaluator.volatile
        evaluator.descend()
        outer = evaluator.stages.begin_reading()
        try:
            value = expr.outline(frame) if as_outline else expr.evaluate(frame)
        finally:
            evaluator.depth -= 1
        stage = evaluator.stages.end_reading(outer)
        if evaluator.volatile == before and (not as_outline or is_concrete(value)):
            self.slots[index] = value
            if stage != EARLIER:
                self.fresh |= 1 << index
        return value


class LoopStep:
    """One turn of a `foreach` statement, whose variable is the frame's first slot."""

    __slots__ = ("index", "item", "items", "variable")

    def __init__(self, variable: str, items: Expr, index: int, item: Value) -> None:
        self.item = item
        self.variable = variable
        self.items = items
        self.index = index
