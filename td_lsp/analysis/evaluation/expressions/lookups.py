"""Expressions that find or make records."""

from td_lsp.analysis.evaluation.expressions.data import Applied
from td_lsp.analysis.evaluation.instances import all_obtained, instantiate
from td_lsp.analysis.evaluation.operators.regex import RegexError, compiled
from td_lsp.analysis.faults import follow_on
from td_lsp.analysis.records.hierarchy import is_convertible, type_of
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.state.frames import HAS_EFFECT, LOOKS_UP, Expr, Frame
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.analysis.substitution.ordering import name_key
from td_lsp.analysis.substitution.stages import COMPLETION
from td_lsp.analysis.values.types import INT, RecordType, Type
from td_lsp.analysis.values.value import UNSET, ListValue, Unresolved, Value, has_reference, is_concrete
from td_lsp.base.rules.language import TYPE_MISMATCH, UNDEFINED_NAME
from td_lsp.base.spans import Span


def _record_named(name: str, evaluator: Evaluator, span: Span) -> Record | None:
    unit = evaluator.unit()
    found = evaluator.names.record(name, unit, evaluator.horizon())
    if found is None or found.unit is unit:
        evaluator.volatile += 1
    if found is not None and evaluator.numbering.makes_twins():
        if unit.lookups is None:
            unit.lookups = {}
        unit.lookups.setdefault(span, set()).add(name)
    reader = evaluator.reader
    if reader is not None and (found is reader or (found is None and reader.name == name)):
        return None if evaluator.early or evaluator.hides_reader else reader
    return found


class Lookup(Applied):
    __slots__ = ("wanted",)

    def __init__(self, name: str, operand: Expr, wanted: Type, static_type: Type, span: Span) -> None:
        super().__init__(f"{name}<{wanted.text}>", [operand], static_type, span)
        self.flags |= LOOKS_UP
        self.wanted = wanted

    def fits(self, record: Record) -> bool:
        return isinstance(self.wanted, RecordType) and record.is_a(self.wanted)

    def record_named(self, name: str, frame: Frame) -> Record | None:
        """An `assert` in a loop looks a name up again only if the loop's variable is in it."""
        evaluator = frame.evaluator
        record = _record_named(name, evaluator, self.span)
        first = evaluator.records_before_check
        if record is None or first < 0 or evaluator.reader is not None:
            return record
        if record.unit is not evaluator.unit() or record.index < first:
            return record
        outer = evaluator.stages.begin_reading()
        self.operands[0].evaluate(frame)
        return record if evaluator.stages.ends_undecided(outer) else None


class CastToRecord(Lookup):
    __slots__ = ()

    def evaluate(self, frame: Frame) -> Value:
        value = self.operands[0].evaluate(frame)
        if isinstance(value, Record):
            if self.fits(value):
                return value
            return self.stuck([value], f"'{value.label}' is not of type '{self.type}'")
        if not isinstance(value, str):
            return value if value is UNSET else self.unresolved([value])
        evaluator = frame.evaluator
        record = self.record_named(value, frame)
        if record is None:
            if evaluator.early:
                return self.unresolved([value])
            if evaluator.names.appears_on_demand(value, evaluator.unit()):
                return self.evaluate(frame)
            if evaluator.names.is_broken_record(value, evaluator.unit()):
                raise follow_on(self.span)
            return self.failed([value], UNDEFINED_NAME, f"Undefined reference to record: '{value}'")
        if not self.fits(record):
            message = f"Expected type '{self.type}', got '{record.shape.type()}' in the cast of '{record.label}'"
            return self.failed([value], TYPE_MISMATCH, message)
        return record


class Exists(Lookup):
    __slots__ = ()

    def __init__(self, operand: Expr, wanted: Type, span: Span) -> None:
        super().__init__("exists", operand, wanted, INT, span)

    def evaluate(self, frame: Frame) -> Value:
        value = self.operands[0].evaluate(frame)
        if not isinstance(value, str):
            return self.unresolved([value])
        record = self.record_named(value, frame)
        if record is not None:
            return 1 if self.fits(record) else 0
        if frame.evaluator.early or frame.evaluator.holds_lookups:
            return self.unresolved([value])
        frame.evaluator.stages.final_lookups += 1
        frame.evaluator.names.note_denial(value, frame.evaluator.unit())
        if self.bound & frame.evaluator.stages.late_variables:
            return self.stuck([value], f"inside this loop, llvm-tblgen never settles that '{value}' does not exist")
        return 0


class Instances(Lookup):
    __slots__ = ("in_record",)

    def __init__(self, pattern: Expr, wanted: Type, span: Span, in_record: bool) -> None:
        super().__init__("instances", pattern, wanted, wanted.listed(), span)
        self.flags |= HAS_EFFECT
        self.in_record = in_record

    def evaluate(self, frame: Frame) -> Value:
        pattern = self.operands[0].evaluate(frame)
        evaluator = frame.evaluator
        evaluator.volatile += 1
        waits = (evaluator.early or evaluator.holds_lookups) and (self.in_record or evaluator.reader is not None)
        if waits or not isinstance(pattern, str):
            evaluator.stages.postponed += 1
            return self.unresolved([pattern])
        evaluator.stages.final_lookups += 1
        evaluator.names.read_members(self.wanted.text, evaluator.unit())
        try:
            regex = compiled(pattern)
            members = _members(self.wanted.text, evaluator)
            found = [record for record in members if regex.search(evaluator.text_of_name(record.name))]
        except RegexError as error:
            raise self.illegal(f"invalid regex '{pattern}': {error}") from None
        found.sort(key=name_key)
        return ListValue(list(found), self.wanted)


def _members(class_name: str, evaluator: Evaluator) -> list[Record]:
    units = dict.fromkeys([*evaluator.names.by_class.units_with(class_name), evaluator.unit()])
    defs = [record for unit in units for record in unit.records if record.derives(class_name)]
    members = [record for record in defs if _is_listed(record, evaluator)]
    if not evaluator.stages.lists_instances():
        return members
    instances: list[Record] = []
    for record in all_obtained(evaluator.units[: evaluator.unit().position + 1]):
        # In the editor an instance may belong to a later statement, which asked first, and it may have twins.
        is_listed = record.unit is not evaluator.unit() or _is_listed(record, evaluator)
        if record.derives(class_name) and is_listed and not any(is_same_record(record, twin) for twin in instances):
            instances.append(record)
    return members + instances


def _is_listed(record: Record, evaluator: Evaluator) -> bool:
    unit = evaluator.unit()
    if record.unit is not unit:
        return record.unit.position < unit.position
    reader = evaluator.reader
    if record.instance is None:
        return record.index < evaluator.horizon()
    if reader is not None and reader.instance is not None:
        return record.serial < reader.serial
    return record.index <= evaluator.horizon()


class Instantiation(Expr):
    """`Class<arguments>`. `targets` holds each argument's parameter, and `spelling` tells named from positional."""

    __slots__ = ("arguments", "source", "span", "spelling", "targets")

    def __init__(
        self, source: Class, arguments: list[Expr], targets: list[int], named: int, is_prompt: bool, span: Span
    ) -> None:
        super().__init__(source.type)
        self.absorb(arguments)
        self.flags |= LOOKS_UP if source.looks_up else 0
        if is_prompt or source.has_effect or self.flags & LOOKS_UP or not source.is_finished:
            self.flags |= HAS_EFFECT
        self.source = source
        self.arguments = arguments
        self.targets = targets
        self.spelling = tuple(targets[len(targets) - named :])
        self.span = span

    def evaluate(self, frame: Frame) -> Value:
        evaluator = frame.evaluator
        hides_reader = evaluator.hides_reader
        evaluator.hides_reader = True
        try:
            return self._instance(frame)
        finally:
            evaluator.hides_reader = hides_reader

    def _instance(self, frame: Frame) -> Value:
        evaluator = frame.evaluator
        volatile = evaluator.volatile
        anonymous_reads = evaluator.stages.anonymous_reads
        final_lookups = evaluator.stages.final_lookups
        outer = evaluator.stages.begin_reading()
        values = [argument.evaluate(frame) for argument in self.arguments]
        is_early = evaluator.stages.end_reading(outer) < COMPLETION or evaluator.early
        for value in values:
            # For llvm-tblgen an anonymous name stays unknown here for good.
            if has_reference(value) or evaluator.stages.anonymous_reads != anonymous_reads:
                evaluator.stages.postponed += 1
                return Unresolved(self.type, f"{self.source.name}<", values, ">")
        if (is_early or evaluator.holds_lookups) and evaluator.volatile != volatile:
            values = [evaluator.evaluate_argument(argument, frame, is_early, False) for argument in self.arguments]
        unsettled = None if evaluator.stages.final_lookups == final_lookups else self._unsettled(frame, is_early)
        reader = evaluator.reader
        horizon = reader.early_index if is_early and reader is not None else evaluator.horizon()
        return instantiate(evaluator, self.source, self.targets, values, unsettled, self.spelling, horizon, self.span)

    def _unsettled(self, frame: Frame, is_early: bool) -> list[Value] | None:
        values = [frame.evaluator.evaluate_argument(argument, frame, is_early, True) for argument in self.arguments]
        return None if all(is_concrete(value) for value in values) else values


class IsA(Applied):
    __slots__ = ("wanted",)

    def __init__(self, operand: Expr, wanted: Type, span: Span) -> None:
        super().__init__(f"isa<{wanted.text}>", [operand], INT, span)
        self.wanted = wanted

    def evaluate(self, frame: Frame) -> Value:
        value = self.operands[0].evaluate(frame)
        if isinstance(value, Record):
            return 1 if isinstance(self.wanted, RecordType) and value.is_a(self.wanted) else 0
        if value is not UNSET:
            if is_convertible(frame.evaluator, type_of(value), self.wanted):
                return 1
            if is_concrete(value) or not isinstance(self.wanted, RecordType):
                return 0
        return self.unresolved([value])
