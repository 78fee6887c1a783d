"""From an index of the table to the step there, and from the trace in a log to the table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from td_lsp.base.text import SourceText
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.logs.pasted import Line, lines_of
from td_lsp.isel.debugger.pattern_views import PatternAt
from td_lsp.isel.debugger.trace import INDEXED_LINE
from td_lsp.isel.debugger.wording import describe
from td_lsp.isel.matcher.steps import Block, Branch, Finish, Step
from td_lsp.isel.matcher.table import Table

_MOST_PATTERNS: Final = 200


@dataclass(frozen=True)
class Spot:
    index: int
    start: int
    """Where the step or the arm begins that holds the index."""
    opcode: str
    check: str
    patterns: list[PatternAt]
    """The first of those that the table reaches from there."""
    pattern_count: int


@dataclass(frozen=True)
class Annotation:
    line: Line
    spot: Spot | None = None
    fits: bool = True


def patterns_under(block: Block) -> Iterator[PatternAt]:
    pending = [block] if block.steps else []
    while pending:
        current = pending.pop()
        last = current.steps[-1]
        if isinstance(last, Branch):
            pending += reversed(last.arms)
        elif isinstance(last, Finish):
            yield PatternAt(last.pattern, current.index + current.size - last.size)


class Locator:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._under: dict[Block, tuple[list[PatternAt], int]] = {}

    def locate(self, index: int) -> Spot:
        path = self._table.path_to(index)
        if not path:
            raise BadQuestion(f"no step is at index {index}: the table has {self._table.size} bytes")
        block = path[-1]
        if block not in self._under:
            found = list(patterns_under(block))
            self._under[block] = found[:_MOST_PATTERNS], len(found)
        patterns, count = self._under[block]

        def words(step: Step) -> str:
            return describe(step, patterns[0].pattern, self._table.target)

        if index < block.index:
            if block.guard is not None:
                return Spot(index, block.header, "case", words(block.guard), patterns, count)
            return Spot(index, block.header, "alternative", words(_first_check(block)), patterns, count)
        start, step = next((start, step) for start, step in reversed(block.placed()) if start <= index)
        if isinstance(step, Branch) and index > start:
            return Spot(index, index, "end", f"no alternative of the {step.opcode} at {start} is left", [], 0)
        return Spot(index, start, step.opcode, words(step), patterns, count)

    def annotate(self, source: SourceText) -> list[Annotation]:
        """Returns each line of a log, with the spot that it names, if any."""
        annotations = []
        for line in lines_of(source):
            found = INDEXED_LINE.search(line.text)
            annotations.append(self._annotation(line, found) if found else Annotation(line))
        return annotations

    def _annotation(self, line: Line, found: re.Match[str]) -> Annotation:
        indexes = {role: int(number) for role, number in found.groupdict().items() if number}
        shown = next(indexes[role] for role in ("case", "target", "skipped", "failed", "resumed") if role in indexes)
        try:
            return Annotation(line, self.locate(shown), self._fits(indexes, shown))
        except BadQuestion:
            return Annotation(line, None, fits=False)

    def _fits(self, indexes: dict[str, int], shown: int) -> bool:
        """Each kind of line can name only one kind of place."""
        path = self._table.path_to(shown)
        block = path[-1]
        is_case = block.guard is not None
        if "case" in indexes:
            return shown == 0 or (shown == block.index and is_case and len(path) == 2)
        if "target" in indexes:
            return shown == block.index and is_case and indexes["switch"] == path[-2].placed()[-1][0]
        if "skipped" in indexes:
            return shown == block.index and not is_case and indexes["next"] == block.index + block.size
        if "failed" in indexes:
            return any(start == shown and not isinstance(step, Finish) for start, step in block.placed())
        before = self._table.path_to(shown - 1)[1:]
        return any(arm.guard is None and arm.index + arm.size == shown for arm in before)


def _first_check(block: Block) -> Step:
    deciding = (step for step in block.steps if step.kind.decide and not step.kind.emit)
    return next(deciding, block.steps[-1])


def mismatch_warning(annotations: list[Annotation]) -> str | None:
    indexed = [each for each in annotations if each.spot or not each.fits]
    misfits = [each for each in indexed if not each.fits]
    if not misfits:
        return None if indexed else "The log has no line with a table index, such as `Match failed at index 1234`."
    return (
        f"The log can't be from this table: {len(misfits)} of its {len(indexed)} indexes do not fit, the first on line "
        f"{misfits[0].line.number + 1}. Its llc was built from other sources or another release, so none is annotated."
    )
