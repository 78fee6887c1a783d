"""The lines of LLVM's own trace: written for a walk, and recognised in a log."""

import re
from typing import Final

from td_lsp.isel.debugger.dag import DagNode, Value
from td_lsp.isel.matcher.steps import Block, TypeCheck

INDEXED_LINE: Final = re.compile(
    r"Initial Opcode index to (?P<case>\d{1,12})"
    r"|(?:OpcodeSwitch|TypeSwitch\[\w+\]) from (?P<switch>\d{1,12}) to (?P<target>\d{1,12})"
    r"|at index (?P<skipped>\d{1,12}), continuing at (?P<next>\d{1,12})"
    r"|Match failed at index (?P<failed>\d{1,12})"
    r"|Continuing at (?P<resumed>\d{1,12})"
)


class Trace:
    def __init__(self, is_on: bool = True) -> None:
        self.is_on = is_on
        self.lines: list[str] = []

    def started(self, node: DagNode) -> None:
        self._add(f"ISEL: Starting selection on root node: {node}")

    def matching(self) -> None:
        self._add("ISEL: Starting pattern match")

    def switched(self, index: int, arm: Block | None, subject: Value) -> None:
        # LLVM looks the cases of the table's first switch up, in place of running it.
        if index == 0:
            self._add(f"  Initial Opcode index to {arm.index if arm else 0}")
        elif arm is not None:
            kind = f"TypeSwitch[{subject.type}]" if isinstance(arm.guard, TypeCheck) else "OpcodeSwitch"
            self._add(f"  {kind} from {index} to {arm.index}")
        if arm is None:
            self.failed(index)

    def skipped(self, arm: Block) -> None:
        where = f"at index {arm.index}, continuing at {arm.index + arm.size}"
        self._add(f"  Skipped scope entry (due to false predicate) {where}")

    def failed(self, index: int) -> None:
        self._add(f"  Match failed at index {index}")

    def continuing(self, arm: Block) -> None:
        self._add(f"  Continuing at {arm.index + arm.size}")

    def assumed(self, index: int, assumption: str) -> None:
        """The one line that LLVM has no need of."""
        self._add(f"  Assumed at index {index}: {assumption}")

    def made(self, node: DagNode, is_morphed: bool) -> None:
        self._add(f"  {'Morphed' if is_morphed else 'Created'} node: {node}")

    def completed(self) -> None:
        self._add("ISEL: Match complete!")

    def _add(self, line: str) -> None:
        if self.is_on:
            self.lines.append(line)
