"""The state that all evaluation in one program shares."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from td_lsp.analysis.faults import over_limit
from td_lsp.analysis.state.frames import Expr, Frame
from td_lsp.analysis.state.names import Names
from td_lsp.analysis.substitution.capture import NO_CAPTURES, Capture
from td_lsp.analysis.substitution.numbering import Numbering
from td_lsp.analysis.substitution.stages import COMPLETION, SUBSTITUTION, Stages
from td_lsp.analysis.values.value import Compound, Value
from td_lsp.base.limits import Limits
from td_lsp.base.spans import Span
from td_lsp.releases.language import LanguageTraits

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit
    from td_lsp.analysis.records.record import Record

# A level of recursion in a `.td` file passes through a few fields and arguments.
_STEPS_A_LEVEL: Final = 20


class Outer:
    """What was being evaluated before a record's turn."""

    __slots__ = (
        "anonymous_reads",
        "captures",
        "depth",
        "early",
        "hides_reader",
        "holds_lookups",
        "is_for_instance",
        "newest",
        "postponed",
        "reader",
        "stage",
        "volatile",
    )

    def __init__(self, evaluator: "Evaluator") -> None:
        self.reader: Record | None = evaluator.reader
        self.early: bool = evaluator.early
        self.is_for_instance: bool = evaluator.is_for_instance
        self.hides_reader: bool = evaluator.hides_reader
        self.holds_lookups: bool = evaluator.holds_lookups
        self.stage: int = evaluator.stages.current
        self.newest: int = evaluator.stages.newest
        self.volatile: int = evaluator.volatile
        self.postponed: int = evaluator.stages.postponed
        self.anonymous_reads: int = evaluator.stages.anonymous_reads
        self.depth: int = evaluator.depth
        self.captures: list[Capture] = evaluator.captures


class Evaluator:
    def __init__(self, traits: LanguageTraits, limits: Limits, exact: bool, is_edited: bool) -> None:
        self.traits = traits
        self.limits = limits
        self.numbering = Numbering(exact, is_edited)
        self.names = Names(is_edited)
        self.units: list[Unit] = []
        self.running: Unit | None = None
        self.reader: Record | None = None
        """The record whose field is being computed."""
        self.in_cycle: set[Record] = set()
        """Records whose fields are being computed in order, since one reads itself."""
        self.early = False
        """Whether fields count as unknown, as they do for llvm-tblgen until a def is complete."""
        self.is_for_instance = False
        """Whether this is an argument of an instance that is complete before the reader is."""
        self.hides_reader = False
        """Whether this is an argument of any instance. Only a field of the reader can bring the reader in there."""
        self.holds_lookups = False
        """Whether final look-ups stay unsettled, as they do in the arguments that tell instances apart."""
        self.records_before_check = -1
        """While an `assert` or `dump` outside any record runs, how many records its unit had before the statement."""
        self.volatile = 0
        """Counts reads whose result depends on the reader, so that no shared slot keeps such a value."""
        self.stages = Stages(exact)
        self.depth = 0
        self.iterations = 0
        self.record_count = 0
        self.unsteady: dict[Unit, None] = {}
        """Units that any edit may change, such as one that others left no room for its records."""
        self.loop_variables: set[str] = set()
        self.captures = NO_CAPTURES
        """The running operators that may capture a name, outermost first. The list is replaced, never changed."""
        self._deepest = limits.recursion * _STEPS_A_LEVEL
        self._serial = 0

    def unit(self) -> "Unit":
        """Returns the unit that the current reads belong to."""
        if self.reader is not None:
            return self.reader.unit
        assert self.running is not None
        return self.running

    def horizon(self) -> int:
        """Returns how many records of that unit can be seen."""
        if self.reader is None:
            return len(self.unit().records)
        return self.reader.early_index if self.is_for_instance else self.reader.index

    def enter(self, reader: "Record", is_early: bool) -> Outer:
        """Begins to evaluate for a record. Nothing that it reads counts as read by the outer evaluation."""
        outer = Outer(self)
        self.descend()
        self.reader = reader
        self.early = is_early
        self.is_for_instance = self.hides_reader = self.holds_lookups = False
        self.captures = NO_CAPTURES
        self.stages.current = SUBSTITUTION if is_early else COMPLETION
        return outer

    def leave(self, outer: Outer) -> None:
        self.reader = outer.reader
        self.early = outer.early
        self.is_for_instance = outer.is_for_instance
        self.hides_reader = outer.hides_reader
        self.holds_lookups = outer.holds_lookups
        self.stages.current = outer.stage
        self.stages.newest = outer.newest
        self.volatile = outer.volatile
        self.stages.postponed = outer.postponed
        self.stages.anonymous_reads = outer.anonymous_reads
        self.depth = outer.depth
        self.captures = outer.captures

    def set_aside(self, run: Callable[[], None]) -> None:
        """Runs a statement in the midst of anything else."""
        outer = Outer(self)
        stages = self.stages
        running, draft, iterations = self.running, self.names.draft, self.iterations
        final_lookups, late_variables = stages.final_lookups, stages.late_variables
        records_before_check, self.records_before_check = self.records_before_check, -1
        self.reader = self.names.draft = None
        self.early = self.is_for_instance = self.hides_reader = self.holds_lookups = False
        self.depth = stages.late_variables = 0
        self.captures = NO_CAPTURES
        stages.current = SUBSTITUTION
        run()
        self.leave(outer)
        self.records_before_check = records_before_check
        self.running, self.names.draft, self.iterations = running, draft, iterations
        stages.final_lookups, stages.late_variables = final_lookups, late_variables

    def text_of_name(self, name: str) -> str:
        """Every string that may hold an anonymous number is made through this."""
        if "anonymous_" in name:
            self.unit().sees_numbers = True
        return name

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def descend(self) -> None:
        """Compiled code has no recursion check of its own. The caller restores `depth`."""
        if self.depth == 0:
            self.iterations = 0
        elif self.depth >= self._deepest:
            raise RecursionError
        self.depth += 1

    def iterate(self, count: int, span: Span) -> None:
        self.iterations += count
        if self.iterations > self.limits.loop_iterations:
            raise over_limit(span, "Too many loop iterations", self.limits.loop_iterations, "loop-iterations")

    def bounded(self, value: Compound, span: Span) -> Value:
        self.allow_length(value.weight, span)
        if value.depth > self.limits.recursion:
            raise over_limit(span, "This value is nested too deeply", self.limits.recursion, "recursion")
        return value

    def allow_length(self, length: int, span: Span) -> None:
        if length > self.limits.list_length:
            raise over_limit(span, "This list or dag is too large", self.limits.list_length, "list-length")

    def allow_string(self, length: int, span: Span) -> None:
        if length > self.limits.string_length:
            raise over_limit(span, "This string is too long", self.limits.string_length, "string-length")

    def evaluate_early(self, expr: Expr, frame: Frame) -> Value:
        early = self.early
        self.early = True
        try:
            return expr.evaluate(frame)
        finally:
            self.early = early

    def outline_early(self, expr: Expr, frame: Frame) -> Value:
        early = self.early
        self.early = True
        try:
            return expr.outline(frame)
        finally:
            self.early = early

    def evaluate_argument(self, expr: Expr, frame: Frame, is_early: bool, holds_lookups: bool) -> Value:
        """An instance is complete at once, so a `!cast` or `!instances` in its arguments can't wait for the def."""
        early = self.early
        is_for_instance = self.is_for_instance
        held = self.holds_lookups
        self.early = False
        self.is_for_instance = is_for_instance or is_early
        self.holds_lookups = holds_lookups
        try:
            return expr.evaluate(frame)
        finally:
            self.early = early
            self.is_for_instance = is_for_instance
            self.holds_lookups = held
