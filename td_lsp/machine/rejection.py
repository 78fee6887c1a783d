"""How the target model refuses a record, and remembers what it made of the others."""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import RecordMap
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Fix, Label, Rule
from td_lsp.base.spans import Span

Model = TypeVar("Model")


def rejection(
    rule: Rule,
    record: Record,
    span: Span,
    message: str,
    labels: tuple[Label, ...] = (),
    notes: tuple[str, ...] = (),
    fixes: tuple[Fix, ...] = (),
) -> Fault:
    """Returns the fault for text at `span` that makes `record` unusable."""
    return Fault(found_in(record, Diagnostic(rule, span, message, labels, notes=notes, fixes=fixes)))


def found_in(record: Record, diagnostic: Diagnostic) -> Diagnostic:
    """Adds how the record came about. One that already has a chain was found in a record that this one uses.

    A `Class<arguments>` value has no place of its own, so it leaves that to its user.
    """
    if diagnostic.chain or record.instance is not None:
        return diagnostic
    return replace(diagnostic, chain=record.chain(), instance=record.label)


class Remembered(Generic[Model]):
    """Builds a model for each record once.

    If every such def `is_checked`, its fault belongs to that check. Otherwise, and for a `Class<arguments>` value,
    it belongs to whoever uses it.
    """

    def __init__(self, program: Program, build: Callable[[Record], Model], is_checked: bool = True) -> None:
        self._build = build
        self._is_checked = is_checked
        self._outcomes: RecordMap[Model | Diagnostic] = RecordMap(program)

    def get(self, record: Record) -> Model:
        self._outcomes.read()
        outcome = self._outcomes.entries.get(record)
        if outcome is None:
            outcome = self._outcomes.put(record, self._outcome(record))
        if isinstance(outcome, Diagnostic):
            raise Fault(outcome, reported=self._is_checked and record.instance is None)
        return outcome

    def problems(self, record: Record) -> list[Diagnostic]:
        try:
            self.get(record)
        except Fault as fault:
            return [fault.diagnostic] if record in self._outcomes.entries else []
        return []

    def _outcome(self, record: Record) -> Model | Diagnostic:
        outer = self._outcomes.enter()
        try:
            return self._build(record)
        except Fault as fault:
            if fault.reported:
                raise
            return found_in(record, fault.diagnostic)
        finally:
            self._outcomes.leave(outer)


def problems_of(check: Callable[[Record], object], record: Record) -> list[Diagnostic]:
    """Runs a check that raises its fault, and returns the fault unless another check reports it."""
    try:
        check(record)
    except Fault as fault:
        return [] if fault.reported else [found_in(record, fault.diagnostic)]
    return []


def unreported(fault: Fault) -> list[Diagnostic]:
    """Returns its diagnostic, unless another check reports it."""
    return [] if fault.reported else [fault.diagnostic]
