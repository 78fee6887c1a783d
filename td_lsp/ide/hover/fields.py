"""Hover on a field: its final value in the records at hand, and which assignment won."""

from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Bits, Value
from td_lsp.base.markup import markdown_code, markdown_text
from td_lsp.base.spans import Span
from td_lsp.ide.hover.encoding_layout import bit_layout, encoding_layout
from td_lsp.ide.hover.section import HoverSection
from td_lsp.ide.source.declarations import declaring_node, place_name
from td_lsp.ide.source.spot import Spot, spot_at
from td_lsp.syntax import nodes
from td_lsp.workspace.snapshot import Snapshot

_MOST_RECORDS: Final = 40
_MOST_VALUES: Final = 5
_MOST_NAMES: Final = 3


def field_values(spot: Spot, name: str) -> str:
    """Returns Markdown on the values that a field ends up with in the records that the text at a spot helps to make."""
    records = [record for record in _records_at_hand(spot) if record.has(name)]
    groups: dict[tuple[str, Span], list[Record]] = {}
    for record in records[:_MOST_RECORDS]:
        groups.setdefault((_shown(_value(record, name)), record.span_of(name)), []).append(record)
    lines = [
        f"- {markdown_code(value)} in {_names(group)}, {_winner(spot, span)}"
        for (value, span), group in islice(groups.items(), _MOST_VALUES)
    ]
    if len(groups) > _MOST_VALUES or len(records) > _MOST_RECORDS:
        lines.append("- Further records are not shown.")
    value = _value(records[0], name) if len(groups) == 1 else None
    layout = bit_layout(value) if isinstance(value, Bits) and value.entries is not None else None
    return "\n\n".join(filter(None, ["Final value:" if lines else "", "\n".join(lines), layout]))


def encoding_hover(snapshot: Snapshot, path: str, offset: int) -> HoverSection | None:
    """Draws the encoding of the instruction that is named at an offset."""
    spot = spot_at(snapshot, path, offset)
    record = spot.occurrence.symbol.definition if spot and spot.occurrence else None
    layout = encoding_layout(snapshot.target, record) if isinstance(record, Record) else None
    return HoverSection(f"Encoding\n\n{layout}") if layout else None


def _records_at_hand(spot: Spot) -> list[Record]:
    access = spot.nodes[-2] if len(spot.nodes) > 1 else None
    if isinstance(access, nodes.FieldAccess) and access.field is spot.nodes[-1]:
        base = Spot(spot.snapshot, spot.piece, access.base.start).occurrence
        named = base.symbol.definition if base and isinstance(access.base, nodes.Name) else None
        return [named] if isinstance(named, Record) else []
    return list(islice(spot.snapshot.program.records_using(spot.piece, spot.offset), _MOST_RECORDS + 1))


def _value(record: Record, name: str) -> Value | None:
    try:
        return record.get(name)
    except Fault:
        return None


def _shown(value: Value | None) -> str:
    if isinstance(value, Bits) and value.entries is None and 0 < value.width <= 64:
        return f"0b{value.number:0{value.width}b} ({value.number})"
    return "(an error)" if value is None else brief(value)


def _names(records: list[Record]) -> str:
    names = list(dict.fromkeys(markdown_code(record.label) for record in records[:_MOST_NAMES]))
    return ", ".join(names) + (f" and {len(records) - len(names)} more" if len(records) > len(names) else "")


def _winner(spot: Spot, value: Span) -> str:
    piece, node = declaring_node(value)
    if piece is spot.piece and node is not None and node.start <= spot.offset <= node.end:
        return "set here"
    how = "the `let`" if isinstance(node, nodes.Assignment) else "its declaration"
    verb = "extended" if isinstance(node, nodes.Assignment) and node.mode else "set"
    return f"{verb} by {how} at {markdown_text(place_name(value))}"
