"""Reads one line of a dump: `t5: i32,ch = load<(load (s32))> t0, t2:1, undef:i32`.

The details of a node hold arbitrary IR, so this is no job for a grammar: whatever is in brackets or quotes is masked,
and the rest is split at commas.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from td_lsp.isel.debugger.dag import DagNode

EXPECTED_NODE: Final = "expected a node such as `t5: i32 = add t2, t4`"
_EXPECTED_OPERAND: Final = "expected an operand such as `t2`, `t7:1` or `Constant:i32<7>`"

NODE_ID: Final = r"(?:t\d{1,9}|0x[0-9a-fA-F]{1,16})(?!\w)"
ASSEMBLY_END: Final = r"'(?=(?: \[\w+=-?\d+\]| # D:\d)*, MDNode:)"
_NAME: Final = r"(?:[A-Za-z_][\w.]*(?:::\w+)*|<\0+>)"
_TYPE: Final = r"[A-Za-z]\w*"
_OPERAND_START: Final = rf"(?:{NODE_ID}|{_NAME}:[A-Za-z])"

_HEAD: Final = re.compile(rf"({NODE_ID}) *: *({_TYPE}(?: *, *{_TYPE})*) *= *", re.ASCII)
_OPERATION: Final = re.compile(_NAME, re.ASCII)
_FIRST_OPERAND: Final = re.compile(rf"[ >](?={_OPERAND_START})", re.ASCII)
# The commas between the types of a leaf have no space after them.
_SEPARATOR: Final = re.compile(rf",(?= |$|{_OPERAND_START})", re.ASCII)
_REFERENCE: Final = re.compile(rf"({NODE_ID})(?::(\d{{1,3}}))?", re.ASCII)
_LEAF: Final = re.compile(rf"({_NAME}):({_TYPE}(?:,{_TYPE})*)", re.ASCII)
_SOURCE_LOCATION: Final = re.compile(r":\d+(?: \]){0,99}$")
# `t1.c:3:5` begins like an operand, and `C:\a.c:3` like a leaf.
_SURE_OPERAND: Final = re.compile(rf", (?:{NODE_ID}(?::\d+)?(?:,|$)|[A-Za-z]{{2,40}}:[A-Za-z])", re.ASCII)
_MOST_COMMAS_IN_PATHS: Final = 32
_FLAGS: Final = re.compile(r"(?: +[a-z]+(?![\w:]))*")
_DETAILS: Final = re.compile(r"(?:<\0*>|'\0*'|:\w+| *\[\0*\]| +[$%][\w.]+| +[A-Z]\w*#?\d*|(?<=>) (?:\+ )?-?\d+)*")
_VERBOSE: Final = re.compile(r" \[(?:ORD=|ID=|NoOfDbgValues|pcsections|mmra)| # D:[01]")
_DIVERGENCE: Final = re.compile(r" # D:([01])")
_BRACKET_OR_STRING: Final = re.compile(
    rf"""->|"[^"]*"|(?<=Symbol:i\d\d)'.*?{ASSEMBLY_END}|(?<=Symbol)'.*'$|'[^']*'|[<>()\[\]]"""
)
_CLOSERS: Final = {"<": ">", "(": ")", "[": "]"}


class UnreadableLine(Exception):
    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.start = start
        self.end = end


@dataclass(frozen=True)
class Reference:
    id: str
    result: int
    start: int
    end: int


@dataclass(frozen=True)
class NodeLine:
    node: DagNode
    """Its operands are not linked yet."""
    operands: list[Reference | DagNode]


def read_node_line(text: str, start: int) -> NodeLine:
    """Reads the node that begins at `start` and runs to the end of the text.

    A source location may follow the operands. Its path can hold anything, so it is whatever cannot be read as those.
    """
    try:
        return _read_node(text, start)
    except UnreadableLine as fault:
        end = fault.start
        for _ in range(_MOST_COMMAS_IN_PATHS if _SOURCE_LOCATION.search(text) else 0):
            end = text.rfind(", ", start, end)
            if end < 0 or _SURE_OPERAND.search(text, end):
                break
            with suppress(UnreadableLine):
                return _read_node(text[:end], start)
        raise


def _read_node(text: str, start: int) -> NodeLine:
    head = _HEAD.match(text, start)
    if not head:
        raise UnreadableLine(EXPECTED_NODE, start, len(text))
    masked = _mask(text, head.end())
    name = _OPERATION.match(masked, head.end())
    if not name:
        raise UnreadableLine("expected the name of an operation after `=`", head.end(), len(text))
    first_end, *other_ends = [comma.start() for comma in _SEPARATOR.finditer(masked, name.end())] + [len(text)]
    first_operand = _FIRST_OPERAND.search(masked, name.end(), first_end)
    details_end = first_operand.end() if first_operand else first_end
    node = DagNode(head[1], text[name.start() : name.end()], tuple(head[2].replace(" ", "").split(",")))
    _read_details(node, text, masked, name.end(), details_end)

    ranges = [(details_end, first_end)] if first_operand else []
    ranges += [(comma + 1, end) for comma, end in zip([first_end, *other_ends], other_ends, strict=False)]
    return NodeLine(node, [_read_operand(text, masked, *bounds) for bounds in ranges])


def _mask(text: str, start: int) -> str:
    """Returns the text with NULs for all that is inside brackets or quotes."""
    masked = list(text.replace("\0", "?"))
    opened: list[int] = []
    for token in _BRACKET_OR_STRING.finditer(text, start):
        mark, inside = token.group(), range(0)
        if mark in _CLOSERS:
            opened.append(token.start())
        elif opened and mark == _CLOSERS[text[opened[-1]]]:
            inside = range(opened.pop() + 1, token.start())
        elif mark[0] in "\"'":
            inside = range(token.start() + 1, token.end() - 1)
        if not opened:
            masked[inside.start : inside.stop] = "\0" * len(inside)
    if opened:
        raise UnreadableLine(f"this `{text[opened[0]]}` is never closed", opened[0], opened[0] + 1)
    return "".join(masked)


def _read_operand(text: str, masked: str, start: int, end: int) -> Reference | DagNode:
    piece = masked[start:end]
    start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
    if reference := _REFERENCE.fullmatch(masked, start, end):
        return Reference(reference[1], int(reference[2] or 0), start, end)
    leaf = _LEAF.match(masked, start, end)
    if not leaf or _REFERENCE.match(masked, start, end):
        raise UnreadableLine(_EXPECTED_OPERAND, start, max(start, end))
    node = DagNode("", text[start : leaf.end(1)], tuple(leaf[2].split(",")))
    _read_details(node, text, masked, leaf.end(), end)
    node.id = node.leaf_text
    return node


def _read_details(node: DagNode, text: str, masked: str, start: int, end: int) -> None:
    if divergence := _DIVERGENCE.search(masked, start, end):
        node.divergent = divergence[1] == "1"
    for verbose in _VERBOSE.finditer(text, start, end):
        if masked[verbose.start()] == " ":
            end = verbose.start()
            break
    flags = _FLAGS.match(masked, start, end)
    assert flags
    details = _DETAILS.match(masked, flags.end(), end)
    assert details
    if masked[details.end() : end].strip():
        raise UnreadableLine(_EXPECTED_OPERAND, details.end(), end)
    node.flags = tuple(flags.group().split())
    node.details = text[details.start() : details.end()]
