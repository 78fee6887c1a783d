"""The pass that reads every field and runs every `assert`, for the errors that laziness would leave unseen."""

from dataclasses import replace
from typing import TYPE_CHECKING

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.records.bit_fields import plan_of
from td_lsp.analysis.records.record import Failure, Record
from td_lsp.analysis.records.shapes import Check, Field
from td_lsp.analysis.records.storing import cause_of, is_acceptable
from td_lsp.analysis.state.frames import Frame
from td_lsp.analysis.substitution.visits import visit
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.types import STRING
from td_lsp.analysis.values.value import Unresolved, Value, Void, as_int, is_concrete, parts_of, reference
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.language import ASSERTION_FAILED, DUMP, LIMIT_EXCEEDED, TYPE_MISMATCH, UNRESOLVED_VALUE
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit


def check_unit(unit: "Unit", keeps_values: bool) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    try:
        for record in unit.records:
            was_unread = record.values is None
            problems = _own_problems(record)
            if problems:
                chain = record.chain()
                found.extend([replace(problem, chain=chain, instance=record.label) for problem in problems])
            if was_unread and not keeps_values:
                record.forget()
        _make_late_visits(unit)
        found.extend(_problems_of_instances(unit.obtained, set()))
        found.extend(_besides(unit.early_problems, unit.diagnostics + found))
    except Exception as error:
        found.append(unexpected(unit.span(), error))
    return [*unit.piece.problems(), *unit.diagnostics, *found]


def _make_late_visits(unit: "Unit") -> None:
    visits, unit.late_visits = unit.late_visits, []
    if visits and not unit.is_exhausted:
        unit.evaluator.running = unit
        for action in visits:
            action()


def _besides(early: list[Diagnostic], known: list[Diagnostic]) -> list[Diagnostic]:
    """Most early errors are met again later, where more is known about them."""
    if not early:
        return early
    places = {place for problem in known for place in [problem.span, *[label.span for label in problem.labels]]}
    return _distinct([problem for problem in early if problem.span not in places])


def _problems_of_instances(obtained: dict[Record, Span] | None, path: set[Record]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for record, span in list((obtained or {}).items()):
        instance = record.instance
        assert instance is not None
        if record in path:
            message = f"Endless recursion: class '{instance.source.name}' instantiates itself with the same arguments"
            found.append(Diagnostic(LIMIT_EXCEEDED, span, message))
            continue
        if instance.problems is None:
            path.add(record)
            own = [replace(problem, instance=record.label) for problem in _own_problems(record)]
            own.extend(_besides(instance.early_problems, own))
            instance.problems = _distinct(own + _problems_of_instances(instance.obtained, path))
            path.remove(record)
        for problem in instance.problems:
            link = Label(span, f"in this instance of {instance.source.name}")
            found.append(problem if link in problem.chain else replace(problem, chain=(*problem.chain, link)))
    return found


def _distinct(problems: list[Diagnostic]) -> list[Diagnostic]:
    return list({(problem.span, problem.message): problem for problem in problems}.values())


def _own_problems(record: Record) -> list[Diagnostic]:
    problems = list(record.shape.problems)
    roots: set[str | Span] = set()
    for field in record.shape.varying():
        if field.is_open and field.positions is not None and _has_sound_runs(record, field):
            continue
        value = record.outcome(field)
        if isinstance(value, Failure):
            if value.diagnostic is not None:
                problems.append(_blamed(record, value.diagnostic))
        elif not is_concrete(value) and record.instance is None and not is_acceptable(field, value):
            cause = cause_of(value)
            root = _first_unknown(value) if cause is None else cause.span
            if root not in roots:
                roots.add(root)
                problems.append(_unresolved(record, field, value, cause))
    if record.shape.checks:
        evaluator = record.unit.evaluator
        outer = evaluator.enter(record, False)
        try:
            for check in record.shape.checks:
                problems.extend(run_check(check, record.frame(check.level)))
        finally:
            evaluator.leave(outer)
    return problems if len(problems) < 2 else _distinct(problems)


def _has_sound_runs(record: Record, field: Field) -> bool:
    """An encoding may stay unresolved, so it need not be put together to see that it has no error."""
    evaluator = record.unit.evaluator
    outer = evaluator.enter(record, False)
    try:
        for run in plan_of(field).runs:
            if cause_of(run.expr.evaluate(record.frame(run.level))) is not None:
                return False
    except Exception:
        return False
    finally:
        evaluator.leave(outer)
    return True


def _blamed(record: Record, problem: Diagnostic) -> Diagnostic:
    """Where nothing checks the arguments of an inherited multiclass, a wrong one only shows in some field."""
    origin = record.origin if problem.rule is TYPE_MISMATCH else None
    while origin is not None:
        if origin.use.mismatch is not None:
            return replace(origin.use.mismatch, labels=(Label(problem.span, problem.message),))
        origin = origin.outer
    return problem


def _first_unknown(value: Value) -> str:
    for part in parts_of(value):
        if not is_concrete(part):
            return _first_unknown(part)
    return brief(value)


def _unresolved(record: Record, field: Field, value: Value, cause: Diagnostic | None) -> Diagnostic:
    head = f"Initializer of '{field.name}' in '{record.label}' could not be fully resolved"
    if cause is not None and isinstance(value, Void):
        return cause
    if cause is not None:
        return Diagnostic(UNRESOLVED_VALUE, cause.span, f"{head}: {cause.message}")
    unknown = _first_unknown(value)
    reason = f"'{unknown}' is unset or depends on itself" if record.has(unknown) else unknown
    return Diagnostic(UNRESOLVED_VALUE, field.span, f"{head}: {reason}")


def run_check(check: Check, frame: Frame) -> list[Diagnostic]:
    """Runs an `assert` or a `dump`."""
    frame.evaluator.iterations = 0
    try:
        if check.condition is None:
            return _dump(check, frame)
        condition = check.condition.evaluate(frame)
        number = as_int(condition)
        if number is None:
            message = f"assert condition must be of type bit, bits, or int, but is {brief(condition)}"
            return [cause_of(condition) or Diagnostic(TYPE_MISMATCH, check.span, message)]
        if number:
            visit(check.message, frame)
            return []
        text = check.message.evaluate(frame)
        reason = text if isinstance(text, str) else "(assert message is not a string)"
        return [Diagnostic(ASSERTION_FAILED, check.span, f"assertion failed: {reason}")]
    except Fault as failure:
        return [] if failure.reported else [failure.diagnostic]


def _dump(check: Check, frame: Frame) -> list[Diagnostic]:
    stages = frame.evaluator.stages
    anonymous_reads = stages.anonymous_reads
    text = check.message.evaluate(frame)
    if frame.evaluator.reader is None and stages.anonymous_reads != anonymous_reads:
        text = reference("the name of an anonymous defm", STRING)
    if isinstance(text, str):
        return [Diagnostic(DUMP, check.span, text)]
    if not frame.evaluator.traits.dump_needs_string:
        return []
    detail = f"{brief(text)} can't be resolved here" if isinstance(text, Unresolved) else f"it is {brief(text)}"
    return [cause_of(text) or Diagnostic(TYPE_MISMATCH, check.span, f"dump value is not of type string: {detail}")]
