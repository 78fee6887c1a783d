"""One run of one top-level statement: what it made and what it read."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from td_lsp.analysis.evaluation.checking import check_unit
from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.state.definitions import Definition
from td_lsp.analysis.substitution.numbering import Ticket
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span
from td_lsp.syntax.piece import Piece

if TYPE_CHECKING:
    from td_lsp.analysis.compiler.blocks import Block
    from td_lsp.analysis.state.evaluator import Evaluator


class Unit:
    def __init__(self, evaluator: "Evaluator", piece: Piece, position: int) -> None:
        self.evaluator = evaluator
        self.piece = piece
        self.position = position
        self.alive = False
        """True from when it is run until something that it read changes."""
        self.has_run = False
        self.records: list[Record] = []
        self.instances: list[Record] = []
        """The records of `Class<arguments>` that running it needed. Its fields may ask for more."""
        self.definitions: list[tuple[dict[str, Definition], Definition]] = []
        """What else it defined, each with its table."""
        self.reads: list[str] = []
        self.obtained: dict[Record, Span] | None = None
        """The class instances that it used, and where."""
        self.lookups: dict[Span, set[str]] | None = None
        """The names that each `!cast` and `!exists` has found for it so far. Kept only in the editor."""
        self.diagnostics: list[Diagnostic] = []
        self.late_visits: list[Callable[[], None]] = []
        """Its stages of substitution that wait for the check."""
        self.early_problems: list[Diagnostic] = []
        """The errors that those stages met. The finished records may no longer show them."""
        self.block: Block | None = None
        """The `let` or `defset` block that it stands in."""
        self.block_after: Block | None = None
        self.members: list[Unit] | None = None
        """For the end of a defset, the units inside."""
        self.is_exhausted = False
        """Whether it ran into a limit, after which it instantiates nothing more."""
        self.first_number = 0
        self.tickets: list[Ticket] | None = None
        """The anonymous names that it took. This and the next two are kept only for an exact program that is edited."""
        self.followers: set[Unit] | None = None
        """The units that would have taken one of those names, had it not come first."""
        self.sees_numbers = False
        self._checked: list[Diagnostic] | None = None

    def span(self) -> Span:
        """Returns its first line."""
        return Span(self.piece, 0, len(self.piece.text.partition("\n")[0].rstrip()))

    def report(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.append(diagnostic)

    def exhausted(self, failure: Fault) -> Fault:
        """Notes a limit that it ran into. What failed may be a value that nothing reads, so it is reported here."""
        if not self.is_exhausted:
            self.is_exhausted = True
            self.report(failure.diagnostic)
        return Fault(failure.diagnostic, True)

    def check(self, keeps_values: bool = False) -> list[Diagnostic]:
        """Reads every field and runs every `assert`. Returns all that is wrong with the statement."""
        if self._checked is None:
            self._checked = check_unit(self, keeps_values)
        return self._checked

    def forget(self) -> None:
        """Frees what its records have computed."""
        for record in self.records:
            record.forget()

    def dismantle(self) -> None:
        """Cuts the cycles of a dead unit, so that it is freed without a garbage collection."""
        self.forget()
        for _, definition in self.definitions:
            definition.dismantle()
        for ticket in self.tickets or []:
            ticket.record = None
        self.records, self.instances, self.definitions, self.late_visits = [], [], [], []
        self.obtained = self.block_after = self.members = self.tickets = self.followers = None
