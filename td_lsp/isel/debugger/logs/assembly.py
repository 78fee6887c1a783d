"""LLVM prints the text of inline assembly as it is, so a node may take several lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from td_lsp.isel.debugger.logs.node_line import ASSEMBLY_END, NODE_ID
from td_lsp.isel.debugger.logs.pasted import Line

_AS_OPERAND: Final = re.compile(r"= inlineasm(?:_br)? [^']*ExternalSymbol:\w+'")
_AS_NODE: Final = re.compile(r"= TargetExternalSymbol'")
_OPERAND_END: Final = re.compile(ASSEMBLY_END)
_AFTER_NODE: Final = re.compile(rf"{NODE_ID}: [\w,]+ = |In function:")
_MOST_LINES: Final = 2_000


def with_assembly_joined(lines: Sequence[Line]) -> Iterator[Line]:
    """A joined line has `\\n` for each line break, and the place of its first part."""
    start = 0
    while start < len(lines):
        end = _last_line_of_node(lines, start) + 1
        parts = lines[start:end]
        yield parts[0] if len(parts) == 1 else replace(parts[0], text="\\n".join(part.text for part in parts))
        start = end


def _last_line_of_node(lines: Sequence[Line], first: int) -> int:
    text = lines[first].text
    is_operand = bool(_AS_OPERAND.search(text))
    if not is_operand and not _AS_NODE.search(text):
        return first
    for number in range(first, min(len(lines), first + _MOST_LINES)):
        is_before_node = number + 1 == len(lines) or _AFTER_NODE.search(lines[number + 1].text)
        if _OPERAND_END.search(lines[number].text) if is_operand else lines[number].text.endswith("'"):
            if is_operand or is_before_node:
                return number
        elif is_before_node:
            break
    return first
