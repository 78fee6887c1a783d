"""Records that `Class<arguments>` makes. Equal arguments give one record."""

from typing import TYPE_CHECKING

from td_lsp.analysis.faults import follow_on, over_limit
from td_lsp.analysis.records.hierarchy import type_of
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.templates import Class
from td_lsp.analysis.state.evaluator import Evaluator
from td_lsp.analysis.state.frames import PENDING, Call, Expr, Frame
from td_lsp.analysis.substitution.identity import arguments_key
from td_lsp.analysis.substitution.visits import visit_instance
from td_lsp.analysis.values.value import Value, is_concrete
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit


class Instance:
    __slots__ = (
        "arguments",
        "early_problems",
        "generation",
        "key",
        "obtained",
        "problems",
        "source",
        "spelling",
        "twins_key",
        "users",
    )

    def __init__(self, source: Class, key: tuple[object, ...], arguments: list[Value], generation: int) -> None:
        self.source = source
        self.key = key
        self.arguments = arguments
        self.spelling = key[len(arguments)]
        self.twins_key: tuple[object, ...] | None = None
        self.generation = generation
        """How many instances lie between it and a statement."""
        self.obtained: dict[Record, Span] | None = None
        self.users = 0
        self.early_problems: list[Diagnostic] = []
        self.problems: list[Diagnostic] | None = None
        """Its own and those of the instances that it uses, once checked."""


class _UnsettledArgument(Expr):
    """Has its value only once the instance is complete. The instances that it is passed on to get it unsettled."""

    __slots__ = ("settled", "unsettled")

    def __init__(self, unsettled: Value, settled: Value) -> None:
        super().__init__(type_of(settled))
        self.unsettled = unsettled
        self.settled = settled

    def evaluate(self, frame: Frame) -> Value:
        evaluator = frame.evaluator
        evaluator.volatile += 1
        if evaluator.early or evaluator.holds_lookups:
            return self.unsettled
        evaluator.stages.final_lookups += 1
        return self.settled


def instantiate(
    evaluator: Evaluator,
    source: Class,
    targets: list[int],
    values: list[Value],
    unsettled: list[Value] | None,
    spelling: tuple[int, ...],
    horizon: int,
    span: Span,
) -> Record:
    """`horizon` is how many records of the unit the instance can see.

    `unsettled` holds the arguments as they came, if one waited for a look-up. `C<!exists<A>("a")>` is not `C<0>`.
    """
    unit = evaluator.unit()
    parts = arguments_key(evaluator.numbering, values, unsettled, spelling)
    # What it finds depends on where it is used, and each statement must be rerun for its own reads.
    has_twins = source.looks_up and evaluator.numbering.makes_twins()
    if has_twins:
        parts.append((unit, horizon))
    key = tuple(parts)
    is_shared = has_twins and evaluator.stages.is_prompt
    record = source.instances.get(key) or (_earlier_twin(source, key, unit) if is_shared else None)
    is_new = record is None or not evaluator.numbering.was_made_before(record, unit)
    if record is None or is_new:
        record = source.instances[key] = _create(evaluator, source, key, targets, values, span)
        record.index = record.early_index = horizon
        if unsettled is not None:
            _bind_unsettled(record, targets, unsettled)
        if is_shared:
            source.first_twins[key[:-1]] = record
    _obtain(evaluator, record, span)
    if is_new and (source.has_effect or not source.is_finished):
        visit_instance(record)
    return record


def _earlier_twin(source: Class, key: tuple[object, ...], unit: "Unit") -> Record | None:
    """`!instances` can tell twins apart. Reading the class's members reruns the unit if an earlier user changes."""
    unit.evaluator.names.read_members(source.name, unit)
    twin = source.first_twins.get(key[:-1])
    return twin if twin is not None and twin.unit.alive and twin.unit.position <= unit.position else None


def _create(
    evaluator: Evaluator, source: Class, key: tuple[object, ...], targets: list[int], values: list[Value], span: Span
) -> Record:
    unit = evaluator.unit()
    parent = None if evaluator.reader is None else evaluator.reader.instance
    generation = 1 if parent is None else parent.generation + 1
    if unit.is_exhausted:
        raise follow_on(span)
    if generation > evaluator.limits.recursion:
        what = f"Class '{source.name}' is instantiated recursively without end"
        raise unit.exhausted(over_limit(span, what, evaluator.limits.recursion, "recursion"))
    count_record(unit, span)
    site = evaluator.numbering.site_of_instance(span, source.span)
    record = Record("", site, unit, source.instance_shape(), None, None)
    evaluator.numbering.name_instance(record)
    record.is_anonymous = True
    record.instance = Instance(source, key, values, generation)
    frame = record.frame(len(record.shape.levels) - 1)
    for index, target in enumerate(targets):
        frame.slots[target] = values[index]
    evaluator.names.anonymous[record.name] = record
    return record


def _bind_unsettled(record: Record, targets: list[int], unsettled: list[Value]) -> None:
    frame = record.frame(len(record.shape.levels) - 1)
    assert frame.call is not None
    arguments = frame.call.arguments.copy()
    for index, target in enumerate(targets):
        if not is_concrete(unsettled[index]):
            arguments[target] = _UnsettledArgument(unsettled[index], frame.slots[target])
            frame.slots[target] = PENDING
    frame.call = Call(arguments, frame.call.given, len(frame.slots))


def count_record(unit: "Unit", span: Span) -> None:
    evaluator = unit.evaluator
    if evaluator.record_count >= evaluator.limits.records:
        if len(unit.records) < evaluator.limits.records // 2:
            evaluator.unsteady[unit] = None
        raise unit.exhausted(over_limit(span, "Too many records", evaluator.limits.records, "records"))
    evaluator.record_count += 1


def _obtain(evaluator: Evaluator, record: Record, span: Span) -> None:
    parent = None if evaluator.reader is None else evaluator.reader.instance
    if parent is None:
        unit = evaluator.unit()
        if unit.obtained is None:
            unit.obtained = {}
        obtained = unit.obtained
    else:
        if parent.obtained is None:
            parent.obtained = {}
        obtained = parent.obtained
    if record not in obtained:
        assert record.instance is not None
        obtained[record] = span
        record.instance.users += 1


def release(evaluator: Evaluator, obtained: dict[Record, Span] | None) -> list[Record]:
    """Lets go of instances. Drops and returns those that nothing else uses."""
    dropped: list[Record] = []
    pending = list(obtained or ())
    while pending:
        record = pending.pop()
        instance = record.instance
        assert instance is not None
        instance.users -= 1
        if instance.users == 0:
            if instance.source.instances.get(instance.key) is record:
                del instance.source.instances[instance.key]
            if instance.source.first_twins.get(instance.key[:-1]) is record:
                del instance.source.first_twins[instance.key[:-1]]
            if instance.source.named_twins.get(instance.twins_key) is record:
                del instance.source.named_twins[instance.twins_key]
            if evaluator.names.anonymous.get(record.name) is record:
                del evaluator.names.anonymous[record.name]
            evaluator.record_count -= 1
            pending.extend(instance.obtained or ())
            dropped.append(record)
    return dropped


def all_obtained(units: "list[Unit]") -> list[Record]:
    """Returns the instances that these statements use, directly or not."""
    found: dict[Record, None] = {}
    pending = [record for unit in units for record in unit.obtained or ()]
    while pending:
        record = pending.pop()
        if record not in found and record.instance is not None:
            found[record] = None
            pending.extend(record.instance.obtained or ())
    return sorted(found, key=Record.order)
