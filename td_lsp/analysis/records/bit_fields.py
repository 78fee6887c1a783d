"""Puts bits values together from runs."""

from typing import TYPE_CHECKING

from td_lsp.analysis.faults import fault
from td_lsp.analysis.records.shapes import Field
from td_lsp.analysis.state.frames import Const, Expr, Frame
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.types import BIT, bits_type
from td_lsp.analysis.values.value import UNSET, BitReference, Bits, Reference, Value, bit_of, bits_of, is_bit
from td_lsp.base.rules.language import TYPE_MISMATCH
from td_lsp.base.spans import Span

if TYPE_CHECKING:
    from td_lsp.analysis.records.record import Record


class BitRun:
    """Copies bit `sources[n]` of an expression to bit `targets[n]` of the result."""

    __slots__ = ("expr", "level", "sources", "targets")

    def __init__(self, expr: Expr, level: int, sources: list[int], targets: list[int]) -> None:
        self.expr = expr
        self.level = level
        self.sources = sources
        self.targets = targets

    def copy_to(self, entries: list[Value], value: Value, frame: Frame, span: Span) -> None:
        # A bit that turns out unset only once the fields are known stays a reference, such as `rd{3}`.
        earlier: Value | None = None
        for index, source in enumerate(self.sources):
            bit = bit_of(value, source)
            if not is_bit(bit):
                raise fault(TYPE_MISMATCH, span, f"Invalid value {brief(value)}: it has no bit {source}")
            if bit is UNSET and not frame.evaluator.early:
                if earlier is None:
                    earlier = frame.evaluator.evaluate_early(self.expr, frame)
                bit = bit_of(earlier, source)
            entries[self.targets[index]] = bit


class Gather(Expr):
    """A slice `value{3-0}`, or a literal `{a, b}`."""

    __slots__ = ("runs", "span", "width")

    def __init__(self, runs: list[BitRun], width: int, span: Span) -> None:
        super().__init__(bits_type(width))
        self.absorb([run.expr for run in runs])
        self.runs = runs
        self.width = width
        self.span = span

    def evaluate(self, frame: Frame) -> Value:
        entries: list[Value] = [UNSET] * self.width
        for run in self.runs:
            run.copy_to(entries, run.expr.evaluate(frame), frame, self.span)
        return bits_of(entries)


class BitPlan:
    """A bits field, less what later assignments hide: its constant bits, and the runs for the others."""

    def __init__(self, field: Field) -> None:
        self.constant: list[Value] = [UNSET] * field.width
        self.layers: list[Field | None] = [None] * field.width
        """The assignment that sets each bit."""
        by_lowest_bit: dict[int, BitRun] = {}
        layer: Field | None = field
        while layer is not None:
            run = BitRun(layer.expr, layer.level, [], [])
            for source, target in enumerate(list(range(field.width)) if layer.positions is None else layer.positions):
                if self.layers[target] is not None:
                    continue
                self.layers[target] = layer
                if isinstance(layer.expr, Const):
                    self.constant[target] = bit_of(layer.expr.value, source)
                else:
                    run.sources.append(source)
                    run.targets.append(target)
            if run.targets:
                by_lowest_bit[min(run.targets)] = run
            layer = layer.below
        self.runs = [by_lowest_bit[bit] for bit in sorted(by_lowest_bit)]


def plan_of(field: Field) -> BitPlan:
    if field.plan is None:
        field.plan = BitPlan(field)
    return field.plan


def assemble(record: "Record", field: Field) -> Value:
    if field.below is None:
        frame = record.frame(field.level)
        value = field.expr.evaluate(frame)
        if isinstance(value, Bits) and (value.entries is None and value.width == field.width):
            return value
        entries: list[Value] = [UNSET] * field.width
        every_bit = list(range(field.width))
        BitRun(field.expr, field.level, every_bit, every_bit).copy_to(entries, value, frame, field.span)
        return bits_of(entries)
    plan = plan_of(field)
    entries = plan.constant.copy()
    for run in plan.runs:
        frame = record.frame(run.level)
        run.copy_to(entries, run.expr.evaluate(frame), frame, field.span)
    return bits_of(entries)


def single_bit(record: "Record", field: Field, value: BitReference) -> Value:
    """A `bit` field that itself names an unset bit is unset. A name that it got from another field stays one."""
    frame = record.frame(field.level)
    as_written = converted(frame.evaluator.evaluate_early(field.expr, frame), BIT)
    return UNSET if as_written is value else value


def looked_up_again(record: "Record", field: Field, value: Value) -> Value:
    """Replaces the names that a bit or a bits value still holds, as far as they have values by now."""
    if isinstance(value, Bits) and value.entries is not None:
        return bits_of([_current(record, entry) for entry in value.entries])
    return _current(record, value) if field.type is BIT else value


def _current(record: "Record", bit: Value) -> Value:
    if isinstance(bit, BitReference):
        field, index = record.shape.field(bit.name), bit.index
    elif isinstance(bit, Reference):
        field, index = record.shape.field(bit.prefix), 0
    else:
        return bit
    found = bit if field is None else bit_of(record.outcome(field), index)
    return found if is_bit(found) and found is not UNSET else bit
