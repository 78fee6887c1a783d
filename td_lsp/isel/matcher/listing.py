"""Writes a table as the lines of its C++ array."""

from typing import Final

from td_lsp.isel.matcher import numbers
from td_lsp.isel.matcher.kinds import results
from td_lsp.isel.matcher.steps import (
    Block,
    Branch,
    Finish,
    Step,
)
from td_lsp.isel.matcher.table import Table
from td_lsp.isel.patterns.trees.printing import show

_LINES_PER_CHUNK: Final = 20_000


class _OpenBranch:
    __slots__ = ("branch", "indent", "index", "next_arm", "owner")

    def __init__(self, branch: Branch, index: int, indent: str, owner: Block) -> None:
        self.branch = branch
        self.index = index
        self.indent = indent
        self.owner = owner
        self.next_arm = 0


class Listing:
    """With `trace`, `owners` says for each line which block it belongs to."""

    def __init__(self, table: Table, trace: bool = False) -> None:
        self.owners: list[Block] = []
        # The table index that the text has reached.
        self.index = 0
        self._table = table
        self._trace = trace
        self._comments = table.options.comments
        self._index_width = table.traits.index_width
        self._lines: list[str] = []
        self._texts: dict[Step, str] = {}
        self._open: list[_OpenBranch] = []
        self._add_block(table.root, " ")

    def next_chunk(self) -> str:
        """Returns some more whole lines, or nothing at the end."""
        while self._open and len(self._lines) < _LINES_PER_CHUNK:
            current = self._open[-1]
            if current.next_arm < len(current.branch.arms):
                self._add_arm(current)
            else:
                text = self._noted("0,", "End of " + current.branch.kind.name)
                self._add(current.index + current.branch.size - 1, current.indent, text, current.owner)
                self._open.pop()
        chunk = "".join(self._lines)
        self._lines = []
        return chunk

    def _add(self, index: int, indent: str, text: str, owner: Block) -> None:
        self.index = index
        if self._comments:
            self._lines.append(f"/*{str(index).rjust(self._index_width)}*/{indent}{text}\n")
        else:
            self._lines.append(f"{indent}{text}\n")
        if self._trace:
            self.owners.extend([owner] * (text.count("\n") + 1))

    def _add_block(self, block: Block, indent: str) -> None:
        index = block.index
        for step in block.steps:
            text = self._texts.get(step)
            if text is not None:
                self._add(index, indent, text, block)
            elif isinstance(step, Branch):
                self._open.append(_OpenBranch(step, index, indent, block))
            elif step.kind is results.EMIT_NODE or isinstance(step, Finish):
                self._add(index, indent, self._wrapped_text(step, indent), block)
            else:
                text = self._texts[step] = self._noted(step.code, step.kind.note(step))
                self._add(index, indent, text, block)
            index += step.size

    def _add_arm(self, current: _OpenBranch) -> None:
        branch, comments = current.branch, self._comments
        arm = branch.arms[current.next_arm]
        text = numbers.spell_unsigned(arm.size, comments) + ","
        guard = arm.guard
        if guard is not None:
            text = f"{text} {self._table.guard_code(guard)[0]}"
        if comments:
            text = f"{text} // ->{arm.index + arm.size}"
        if current.next_arm == 0:
            count = f" /*{len(branch.arms)} {'children' if guard is None else 'cases'} */" if comments else ""
            self._add(current.index, current.indent, f"{branch.code}{count}, {text}", arm)
        else:
            self._add(arm.header, current.indent, f"/*{branch.kind.name}*/ {text}" if comments else text, arm)
        current.next_arm += 1
        self._add_block(arm, current.indent + " ")

    def _wrapped_text(self, step: Step, indent: str) -> str:
        if not self._comments:
            return step.code.replace("\n", "\n" + indent)
        line_break = "\n" + " " * (self._index_width + 4) + indent
        text = step.code.replace("\n", line_break)
        if not isinstance(step, Finish):
            return f"{text} // result #{step.number}"
        pattern, target = step.pattern, self._table.target
        source = f"// Src: {show(pattern.source, target)} - Complexity = {pattern.complexity}"
        return f"{text}{line_break}{source}{line_break}// Dst: {show(pattern.result, target)}"

    def _noted(self, code: str, note: str) -> str:
        # A line break would end the comment, and a final backslash would extend it.
        return f"{code} // " + " ".join(note.split()).rstrip("\\ ") if note and self._comments else code
