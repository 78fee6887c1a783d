"""Finds the defs that claim what an earlier one has."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule
from td_lsp.machine.rejection import rejection


def repeats(rule: Rule, records: Iterable[Record], claim: Callable[[Record], str]) -> list[Diagnostic]:
    """`claim` returns the message that a second def with that claim gets, or the empty string for no claim."""
    firsts: dict[str, Record] = {}
    found: list[Diagnostic] = []
    for record in records:
        with suppress(Fault):  # Its own check reports it.
            message = claim(record)
            first = firsts.setdefault(message, record)
            if message and first is not record:
                found.append(repeated(rule, record, first, message))
    return found


def repeated(rule: Rule, later: Record, first: Record, message: str) -> Diagnostic:
    return rejection(rule, later, later.span, message, (Label(first.chain()[-1].span, "the first is here"),)).diagnostic
