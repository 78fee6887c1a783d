"""Evaluates, at each of llvm-tblgen's stages, just the fields and values that have an effect."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.bit_fields import plan_of
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import ANYTHING, Effects, Field, Shape
from td_lsp.analysis.records.storing import cause_of, require_no_error
from td_lsp.analysis.state.frames import HAS_EFFECT, LOOKS_UP, PENDING, Expr, Frame
from td_lsp.analysis.values.value import Bits, Unresolved, is_concrete
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit

_NO_PARAMETER: Final = 1 << 61
"""As a mask of pending parameters: only those of other multiclasses."""
_UNUSED: Final = "llvm-tblgen works this out even where its value is not used. Only a decided `!if` skips a branch."


def at_its_stage(unit: "Unit", action: Callable[[], None]) -> None:
    """Does it now if the order matters, and else when the statement is checked."""
    if unit.evaluator.stages.is_prompt:
        action()
    else:
        unit.late_visits.append(action)


def visit(expr: Expr, frame: Frame) -> None:
    """Evaluates an expression only for its effects."""
    if not (expr.flags & (HAS_EFFECT | LOOKS_UP) or expr.parameters):
        return
    stages = frame.evaluator.stages
    newest = stages.newest
    try:
        require_no_error(expr.evaluate(frame))
    except Fault as failure:
        raise Fault(_as_unused(failure.diagnostic), failure.reported) from None
    stages.newest = newest


def visit_unsubstituted(expr: Expr, frame: Frame) -> None:
    """Visits it while fields are unknown."""
    evaluator = frame.evaluator
    early = evaluator.early
    evaluator.early = True
    try:
        visit(expr, frame)
    finally:
        evaluator.early = early


def _as_unused(problem: Diagnostic) -> Diagnostic:
    return problem if _UNUSED in problem.notes else replace(problem, notes=(*problem.notes, _UNUSED))


def visit_after_parent(name: str, span: Span, unit: "Unit", shape: Shape, frame: Frame) -> None:
    """A class or def that is being compiled has just got a parent, whose arguments are new."""
    at_its_stage(unit, partial(_visit_and_forget, _so_far(name, span, unit, shape, frame)))


def visit_after_addition(name: str, span: Span, unit: "Unit", shape: Shape, frame: Frame, field: Field) -> None:
    """A `let append` or `let prepend` joins what is known as it is parsed."""
    at_its_stage(unit, partial(_visit_field, _so_far(name, span, unit, shape, frame), field))


def _so_far(name: str, span: Span, unit: "Unit", shape: Shape, frame: Frame) -> Record:
    record = Record(name, span, unit, shape.copy(), frame.outer, None)
    record.frames = [None] * len(shape.levels)
    record.frames.append(frame)
    return record


def _visit_field(record: Record, field: Field) -> None:
    evaluator = record.unit.evaluator
    outer = evaluator.enter(record, True)
    try:
        record.evaluate(field)
    except Fault as failure:
        _note_failure(record, failure)
    finally:
        evaluator.leave(outer)
        record.forget()


def _visit_and_forget(record: Record) -> None:
    visit_with_new_parent(record)
    record.forget()


def visit_with_new_parent(record: Record) -> bool:
    record.frame(len(record.shape.levels) - 1).mark_arguments_fresh()
    return visit_early(record)


def visit_instance(record: Record) -> None:
    """An instance goes through all its stages at once."""
    if visit_with_new_parent(record) and record.unit.evaluator.stages.is_prompt:
        visit_finally(record)


def visit_early(record: Record) -> bool:
    """Visits what needs no field's value. Returns whether anything has to wait."""
    shape = record.shape
    effects = shape.effects(ANYTHING if shape.has_hidden_field else _pending_for(record))
    if not effects.fields and not shape.checks:
        return False
    evaluator = record.unit.evaluator
    outer = evaluator.enter(record, True)
    try:
        for field in effects.fields:
            before = evaluator.volatile
            try:
                if field.width >= 0:
                    _visit_runs(record, field, effects)
                    continue
                value = record.evaluate(field)
            except Fault as failure:
                _note_failure(record, failure)
                continue
            if evaluator.volatile == before and is_concrete(value):
                if record.values is None:
                    record.values = {}
                record.values[field.name] = value
        _visit_checks(record)
        return evaluator.stages.postponed != outer.postponed
    finally:
        evaluator.leave(outer)


def _pending_for(record: Record) -> int:
    origin = record.origin
    if origin is None or not origin.has_effect:
        return 0
    pending = _pending_in(record.scope)
    if pending:
        return pending
    # What a `defm` adds is evaluated in a multiclass further out.
    while origin is not None:
        if origin.defm.extension is not None and _pending_in(origin.frame):
            return _NO_PARAMETER
        origin = origin.outer
    return 0


def _pending_in(frame: Frame | None) -> int:
    """Returns a bit for each argument of the enclosing multiclass that has an effect still to come."""
    while frame is not None and frame.call is None:
        if frame.loop is not None and frame.slots[0] is PENDING:
            return ANYTHING
        frame = frame.outer
    if frame is None or frame.call is None:
        return 0
    outside = _pending_in(frame.caller)
    if outside == ANYTHING or not (outside or frame.call.flags & HAS_EFFECT):
        return outside
    pending = 0
    for index, argument in enumerate(frame.call.arguments):
        source = outside if frame.call.given[index] else pending
        if frame.slots[index] is PENDING and (argument.flags & HAS_EFFECT or argument.parameters & source):
            pending |= 1 << index
    return pending


def _visit_runs(record: Record, field: Field, effects: Effects) -> None:
    """Putting bits together has no effect, and costs more than all the parts."""
    for run in plan_of(field).runs:
        if effects.reach(run.expr, run.level):
            value = run.expr.evaluate(record.frame(run.level))
            if not isinstance(value, Bits | Unresolved) or cause_of(value) is not None:
                record.evaluate(field)  # The fault may lie in bits that the field does not take.


def visit_finally(record: Record) -> None:
    """Visits the rest. Any field may read one that has an effect, which decides the order."""
    for field in record.shape.in_order(record.shape.varying()):
        record.outcome(field)
    evaluator = record.unit.evaluator
    outer = evaluator.enter(record, False)
    try:
        _visit_checks(record)
    finally:
        evaluator.leave(outer)


def _visit_checks(record: Record) -> None:
    for check in record.shape.checks:
        for expr in check.exprs():
            try:
                visit(expr, record.frame(check.level))
            except Fault as failure:
                _note_failure(record, failure)


def _note_failure(record: Record, failure: Fault) -> None:
    record.unit.evaluator.stages.postponed += 1
    if failure.reported:
        return
    problem = _as_unused(failure.diagnostic)
    if record.instance is None:
        record.unit.early_problems.append(replace(problem, chain=record.chain(), instance=record.label))
    else:
        record.instance.early_problems.append(replace(problem, instance=record.label))
