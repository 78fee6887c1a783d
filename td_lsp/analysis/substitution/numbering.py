"""Hands out anonymous names. Their numbers are llvm-tblgen's in exact mode, and mean nothing in the editor.

An exact program stays so after an edit. Each unit keeps the tickets that it took, and the units after the edit get new
numbers on them. Only a unit that has made a string of such a number has to run again.
"""

from typing import TYPE_CHECKING

from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit
    from td_lsp.analysis.records.record import Record


class Ticket:
    """One anonymous name, and the record that bears it. That of a `defm` has none."""

    __slots__ = ("name", "record")

    def __init__(self, name: str) -> None:
        self.name = name
        self.record: Record | None = None


class Numbering:
    def __init__(self, is_exact: bool, is_edited: bool) -> None:
        self.is_exact = is_exact
        """Only this package reads it."""
        self._keeps_tickets = is_exact and is_edited
        self._count = 0
        self._has_shifted = False
        self._taker: Unit | None = None

    def start_pass(self, anonymous: "dict[str, Record]") -> None:
        """Comes before the units are gone through, each by `carries_over` or by `begin` and `end`."""
        if self._keeps_tickets:
            self._count, self._has_shifted = 0, False
            anonymous.clear()

    def carries_over(self, unit: "Unit") -> bool:
        """Gives a unit that need not run again today's numbers. Returns False if that is not enough."""
        if not self._keeps_tickets:
            return True
        is_moved = unit.first_number != self._count
        self._has_shifted = self._has_shifted or is_moved
        if self._has_shifted and unit.sees_numbers:
            return False
        unit.first_number = self._count
        anonymous = unit.evaluator.names.anonymous
        for ticket in unit.tickets or []:
            if is_moved:
                ticket.name = f"anonymous_{self._count}"
            self._count += 1
            record = ticket.record
            if record is not None and record.unit.alive:
                record.name = ticket.name
                anonymous[ticket.name] = record
        return True

    def begin(self, unit: "Unit") -> None:
        if self._keeps_tickets:
            self._taker = unit
            unit.first_number = self._count

    def end(self) -> None:
        self._taker = None

    def take(self) -> Ticket:
        ticket = Ticket(f"anonymous_{self._count}")
        self._count += 1
        unit = self._taker
        if unit is not None:
            if unit.tickets is None:
                unit.tickets = []
            unit.tickets.append(ticket)
        return ticket

    def spare_name(self) -> Ticket | None:
        """An anonymous `def` takes a name as it is parsed, which its first record gets. The editor has no need to."""
        return self.take() if self.is_exact else None

    def name_def(self, record: "Record", spare: Ticket | None) -> None:
        is_taken = spare is None or (spare.record is not None and self.was_made_before(spare.record, record.unit))
        self._name(record, self.take() if spare is None or is_taken else spare)

    def name_instance(self, record: "Record") -> None:
        self._name(record, self.take())
        if record.unit is not self._taker:
            self.note_unsteady(record.unit)

    def _name(self, record: "Record", ticket: Ticket) -> None:
        record.name = ticket.name
        ticket.record = record

    def was_made_before(self, record: "Record", unit: "Unit") -> bool:
        """Whether a unit finds an instance, or the bearer of a spare name, already there. If not it makes its own.

        Only the first to ask takes a number. So when that one changes, all the others run again.
        """
        maker = record.unit
        if maker is unit or not self._keeps_tickets:
            return True
        if not maker.alive:
            return False
        if self._taker is not None and maker.position > self._taker.position:
            unit.evaluator.names.stale.append(maker)
            return False
        if maker.position > unit.position:
            self.note_unsteady(unit)
        elif maker.followers is None:
            maker.followers = {unit}
        else:
            maker.followers.add(unit)
        return True

    def note_unsteady(self, unit: "Unit") -> None:
        """The unit depends on the numbers in a way that no shift accounts for, and runs again after any edit."""
        if self._keeps_tickets:
            unit.evaluator.unsteady[unit] = None

    def has_meaningful_names(self) -> bool:
        """Whether a text can refer to a record as `anonymous_7`."""
        return self.is_exact

    def makes_twins(self) -> bool:
        """Whether each statement gets its own instances of a class that looks records up."""
        return not self.is_exact

    def site_of_instance(self, use: Span, class_name: Span) -> Span:
        """In the editor an instance outlives the statement that happened to ask first."""
        return use if self.is_exact else class_name
