"""The figures of a target, and their Markdown."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum

from benchmarks.measuring import Cost, StepFailed


class Row(Enum):
    PATTERN_EDIT = "Pattern edit"
    ENCODING_EDIT = "Encoding edit"
    CLASS_EDIT = "Class edit"
    CLASS_SETTLE = "Class mended, until every check is done"
    SLOWEST_HOVER = "Slowest hover meanwhile"
    HOVER = "Hover"
    PREVIEW = "Preview"
    SIGNATURE_HELP = "Signature help"
    DEFINITION = "Definition"
    COMPLETION = "Completion"
    REFERENCES = "References"
    RENAME = "Rename"
    EXPLAIN = "Explain a node"
    WARM_START = "Start, warm cache"
    COLD_START = "Start, empty cache"
    COLD_SETTLE = "Start, until every check is done"
    REGENERATE = "Generate Matcher again"
    SERVER_MEMORY = "Server memory, after Generate Matcher"
    MATCHER = "Whole matcher"
    MATCHER_MEMORY = "Its peak memory"
    DIFF = "`td-lsp diff`"
    BUILD = "The build's runs of `llvm-tblgen`"
    CHECK = "`td-lsp check`, against those"


@dataclass
class Figures:
    target: str
    reference: Cost | None = None
    values: dict[Row, float] = field(default_factory=dict)
    """Megabytes for memory, and otherwise seconds."""
    failed: set[Row] = field(default_factory=set)

    def say(self, text: str) -> None:
        print(f"{self.target}: {text}", file=sys.stderr, flush=True)

    @contextmanager
    def measuring(self, *rows: Row) -> Iterator[None]:
        """A step that fails costs its own rows, and not the minutes that the others took."""
        try:
            yield
        except StepFailed as failure:
            self.failed.update(rows)
            self.say(f"{rows[0].value} failed: {failure}")

    def cell(self, row: Row) -> str:
        if row in self.failed:
            return "failed"
        if row not in self.values:
            return "none"
        value, is_memory = self.values[row], row in (Row.SERVER_MEMORY, Row.MATCHER_MEMORY)
        text = f"{value:,.0f} MB" if is_memory else _time_text(value)
        if self.reference is None:
            return text
        unit = self.reference.megabytes if is_memory else self.reference.seconds
        return f"{text} ({_multiple_text(value / (self.values[Row.BUILD] if row is Row.CHECK else unit))})"


def _time_text(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms" if seconds >= 0.001 else "<1 ms"
    return f"{seconds:.1f} s"


def _multiple_text(multiple: float) -> str:
    if multiple < 0.001:
        return "<0.001"
    return f"{multiple:.{3 if multiple < 0.1 else 2 if multiple < 1 else 1}f}"


def cost_text(cost: Cost) -> str:
    return f"{_time_text(cost.seconds)}, {cost.megabytes:,.0f} MB"


def markdown(heads: list[str], rows: list[list[str]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in [heads, *rows])
    return "\n".join([head, "|---" * len(heads) + "|", *body])


def table_of(columns: list[Figures]) -> str:
    references = [cost_text(each.reference) if each.reference else "failed" for each in columns]
    shown = [row for row in Row if any(row in each.values or row in each.failed for each in columns)]
    rows = [[row.value, *(each.cell(row) for each in columns)] for row in shown]
    return markdown(["", *(each.target for each in columns)], [["`llvm-tblgen`", *references], *rows])
