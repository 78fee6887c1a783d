"""Draws layouts as architecture manuals do: in a table, with the highest bit on the left."""

from itertools import pairwise
from typing import Final

from td_lsp.machine.encodings.layout import FieldRun, Layout, lowest_bit, stretches_of

_WIDEST_LINE: Final = 76
_LONGEST_CONSTANT: Final = 32
_MOST_BITS: Final = 512


def draw(rows: list[tuple[str, Layout]]) -> str | None:
    """Puts each layout above the next, after its title. Returns None if there are no bits, or too many to take in."""
    if not 0 < max([layout.width for _, layout in rows]) <= _MOST_BITS:
        return None
    titles = ["", *[title for title, _ in rows]]
    indent = max([len(title) for title in titles])
    margin = [f"{title.ljust(indent)} |" if indent else "|" for title in titles]
    tables = [margin]
    for high, low in _columns([layout for _, layout in rows]):
        cells = [_range(high, low), *[_cell(layout, high, low) for _, layout in rows]]
        width = max([len(cell) for cell in cells])
        if len(tables[-1][0]) - indent + width > _WIDEST_LINE and tables[-1] is not margin:
            tables.append(margin)
        tables[-1] = [f"{line} {format(cell, f'^{width}')} |" for line, cell in zip(tables[-1], cells, strict=True)]
    return "\n\n".join(["\n".join(table) for table in tables])


def bit_ranges(mask: int) -> str:
    """Returns text such as "15, 7-4"."""
    return ", ".join([_range(stretch.bit_length() - 1, lowest_bit(stretch)) for stretch in stretches_of(mask)[::-1]])


def _columns(layouts: list[Layout]) -> list[tuple[int, int]]:
    """Returns the highest and the lowest bit of each stretch in which no layout changes."""
    edges = {0}
    for layout in layouts:
        edges.add(layout.width)
        for run in (*layout.runs, *layout.expressions):
            edges.update([run.position, run.position + run.width])
    columns: list[tuple[int, int]] = []
    for end, start in pairwise(sorted(edges, reverse=True)):
        has_digits = any(start < layout.width and _run_at(layout, start) is None for layout in layouts)
        step = _LONGEST_CONSTANT if has_digits else end - start
        columns += [(top - 1, max(start, top - step)) for top in range(end, start, -step)]
    return columns


def _run_at(layout: Layout, position: int) -> FieldRun | None:
    for run in (*layout.runs, *layout.expressions):
        if run.position <= position < run.position + run.width:
            return run
    return None


def _cell(layout: Layout, high: int, low: int) -> str:
    if low >= layout.width:
        return ""
    run = _run_at(layout, low)
    if run is None:
        return "".join([_digit(layout, position) for position in range(high, low - 1, -1)])
    first = run.first + low - run.position
    encoded = sum([other.width for other in layout.runs if other.name == run.name])
    if first == 0 and encoded <= high - low + 1:
        return run.name
    return f"{run.name}{{{_range(first + high - low, first)}}}"


def _digit(layout: Layout, position: int) -> str:
    return str(layout.ones >> position & 1) if layout.fixed >> position & 1 else "?"


def _range(high: int, low: int) -> str:
    return str(high) if high == low else f"{high}-{low}"
