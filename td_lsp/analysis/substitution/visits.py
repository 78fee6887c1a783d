"""Exact numbers for anonymous records.

llvm-tblgen substitutes in stages: on parsing, after each parent, at each `defm` and loop, and when a def is
complete. Each time it instantiates every `Class<arguments>` whose arguments have become known. We get the same
numbers by evaluating, at the same moments, just the fields that can hold one.

What an earlier stage folded away is gone for llvm-tblgen. So a `!cond` or a loop visits its unneeded parts only
if it is decided by something that the current stage brought.
"""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.state.frames import INSTANTIATES
from td_lsp.analysis.values.value import is_concrete


def visit_early(record: Record) -> bool:
    """Instantiates what needs no field's value. Returns whether anything has to wait."""
    shape = record.shape
    has_pending_arguments = record.origin is not None and record.origin.instantiates
    fields = shape.in_order(shape.varying()) if has_pending_arguments else shape.instantiating()
    if not fields and not shape.checks:
        return False
    evaluator = record.unit.evaluator
    outer = evaluator.enter(record, True)
    try:
        for field in fields:
            before = evaluator.volatile
            try:
                value = record.evaluate(field)
            except Fault:
                evaluator.postponed += 1
                continue
            if evaluator.volatile == before and is_concrete(value):
                if record.values is None:
                    record.values = {}
                record.values[field.name] = value
        _visit_checks(record)
        return evaluator.postponed != outer.postponed
    finally:
        evaluator.leave(outer)


def visit_finally(record: Record) -> None:
    """Instantiates the rest. Any field may read one that does so, which decides the order."""
    for field in record.shape.in_order(record.shape.varying()):
        record.outcome(field)
    evaluator = record.unit.evaluator
    outer = evaluator.enter(record, False)
    try:
        _visit_checks(record)
    finally:
        evaluator.leave(outer)


def number_contents(record: Record) -> None:
    if visit_early(record):
        visit_finally(record)


def _visit_checks(record: Record) -> None:
    for check in record.shape.checks:
        for expr in check.exprs():
            if expr.flags & INSTANTIATES or expr.parameters:
                try:
                    expr.evaluate(record.frame(check.level))
                except Fault:
                    continue
