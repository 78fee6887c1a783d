"""The bits of an operand that one `let` encodes and a later one replaces."""

from td_lsp.analysis.records.bit_fields import plan_of
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.records.shapes import Field
from td_lsp.analysis.values.value import BitReference, Bits, Value
from td_lsp.machine.encodings.encodings import INST, Encoding
from td_lsp.machine.encodings.operands import EncodedOperand


def overwritten(encoding: Encoding, operand: EncodedOperand) -> tuple[int, int]:
    """Returns the bits of the operand that only hidden assignments encode, and the bits of `Inst` that they were."""
    field = encoding.record.shape.field(INST)
    lost = positions = 0
    layer = None if field is None else field.below
    while field is not None and layer is not None:
        winners = plan_of(field).layers
        assigned = (layer.positions or list(range(field.width))) if layer.expr.flags else []
        hidden = [index for index in assigned if winners[index] is not layer]
        earlier = _value_under(encoding.record, layer) if hidden else None
        for index in hidden:
            bit = earlier.bit(index) if isinstance(earlier, Bits) else None
            if isinstance(bit, BitReference) and bit.name == operand.name and not operand.mask >> bit.index & 1:
                lost |= 1 << bit.index
                positions |= 1 << index
        layer = layer.below
    return lost, positions


def _value_under(record: Record, layer: Field) -> Value:
    """Returns what the field would be without the assignments above this one."""
    evaluator = record.unit.evaluator
    outer = evaluator.enter(record, False)
    try:
        return record.evaluate(layer)
    finally:
        evaluator.leave(outer)
