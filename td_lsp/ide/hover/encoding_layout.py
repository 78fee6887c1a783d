"""Shows a bits value, or an instruction's encodings, as runs of constant bits and of operands."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Bits, Dag
from td_lsp.base.markup import markdown_block
from td_lsp.machine.encodings.drawing import draw
from td_lsp.machine.encodings.encodings import INST, Encodings
from td_lsp.machine.encodings.layout import Layout, layout_of
from td_lsp.machine.encodings.variable_length import Segments
from td_lsp.machine.target import Target


def bit_layout(bits: Bits) -> str | None:
    return _block([("", layout_of(bits))])


def encoding_layout(target: Target | None, record: Record) -> str | None:
    """Draws `Inst` as it is written, or that of each HwMode."""
    sources: list[tuple[Record | None, Record]] = [(None, record)]
    try:
        if target is not None and record.derives("Instruction"):
            sources = target.model(Encodings).by_mode(record)
        layouts = [("" if mode is None else mode.label, _written_layout(source)) for mode, source in sources]
    except Fault:
        return None
    return _block([(title, layout) for title, layout in layouts if layout is not None and not layout.is_all_unset()])


def _written_layout(record: Record) -> Layout | None:
    value = record.get(INST) if record.has(INST) else None
    if isinstance(value, Dag):
        return Segments(record, value).layout
    return layout_of(value) if isinstance(value, Bits) else None


def _block(rows: list[tuple[str, Layout]]) -> str | None:
    drawing = draw(rows) if rows else None
    return None if drawing is None else markdown_block(drawing, "text")
