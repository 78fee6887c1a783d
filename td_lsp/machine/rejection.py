"""How the target model refuses a record, and remembers what it made of the others."""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from td_lsp.analysis.faults import Fault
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

    def __init__(self, build: Callable[[Record], Model], is_checked: bool = True) -> None:
        self._build = build
        self._is_checked = is_checked
        self._models: dict[Record, Model] = {}
        self._faults: dict[Record, Diagnostic] = {}

    def get(self, record: Record) -> Model:
        model = self._models.get(record)
        if model is not None:
            return model
        diagnostic = self._faults.get(record)
        if diagnostic is None:
            try:
                model = self._build(record)
            except Fault as fault:
                if fault.reported:
                    raise
                diagnostic = self._faults[record] = found_in(record, fault.diagnostic)
            else:
                self._models[record] = model
                return model
        raise Fault(diagnostic, reported=self._is_checked and record.instance is None)

    def problems(self, record: Record) -> list[Diagnostic]:
        try:
            self.get(record)
        except Fault:
            return [self._faults[record]] if record in self._faults else []
        return []

    def forget(self, record: Record) -> None:
        self._models.pop(record, None)
        self._faults.pop(record, None)


def problems_of(check: Callable[[Record], object], record: Record) -> list[Diagnostic]:
    """Runs a check that raises its fault, and returns the fault unless another check reports it."""
    try:
        check(record)
    except Fault as fault:
        return [] if fault.reported else [found_in(record, fault.diagnostic)]
    return []
