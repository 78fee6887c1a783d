"""Joins the lines of one dump into a graph."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Final

from td_lsp.isel.debugger.dag import CHAIN, UNKNOWN_TYPE, Dag, DagNode, Value, operands_first, unseen
from td_lsp.isel.debugger.logs.node_line import NodeLine, Reference
from td_lsp.isel.debugger.logs.pasted import Line
from td_lsp.isel.debugger.logs.stages import FAILURE

Complain = Callable[[Line, int, int, str], None]
_FEWEST_DIGITS: Final = 4


@dataclass
class Dump:
    """The lines of one DAG."""

    stage: str
    block: str = ""
    lines: dict[str, tuple[Line, NodeLine]] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)
    """Ids whose lines have been complained of."""


def link(dump: Dump, complain: Complain) -> Dag:
    return _Linker(dump, complain).link()


def _shorten_pointers(nodes: list[DagNode]) -> None:
    pointers = {node.id for node in nodes if node.id.startswith("0x")}
    digits = next(size for size in count(_FEWEST_DIGITS) if len({each[-size:] for each in pointers}) == len(pointers))
    for node in nodes:
        node.pointer_digits = digits


class _Linker:
    def __init__(self, dump: Dump, complain: Complain) -> None:
        self._dump = dump
        self._complain = complain
        self._nodes = {identifier: read.node for identifier, (_, read) in dump.lines.items()}
        # Equal leaves are one node. Some releases also give them a line of their own.
        self._leaves = {read.node.leaf_text: read.node for _, read in dump.lines.values() if not read.operands}
        self._is_complete = dump.stage != FAILURE and not dump.unreadable

    def link(self) -> Dag:
        shown = list(self._nodes.values())
        for line, read in self._dump.lines.values():
            read.node.operands += [self._value(line, read.node, operand) for operand in read.operands]
        operands_first(shown, self._cut_cycle)
        # A dump ends with its root, but a failure begins with it.
        nodes = operands_first(shown[::-1] if self._dump.stage == FAILURE else shown)
        if any(node.divergent for node in nodes):
            for node in nodes:
                # Unless it is verbose, a dump marks only the divergent nodes.
                node.divergent = bool(node.divergent) if node.name else None
        _shorten_pointers(nodes)
        return Dag(nodes, self._dump.stage, self._dump.block, self._is_complete)

    def _value(self, line: Line, user: DagNode, operand: Reference | DagNode) -> Value:
        if isinstance(operand, DagNode):
            return Value(self._leaves.setdefault(operand.id, operand))
        node = self._nodes.get(operand.id) or self._missing(line, user, operand)
        if node.name and operand.result >= len(node.types):
            message = f"{node.id} has no result {operand.result}: its results are {','.join(node.types)}"
            self._complain(line, operand.start, operand.end, message)
            return Value(unseen(f"{node.id}:{operand.result}"))
        return Value(node, operand.result)

    def _missing(self, line: Line, user: DagNode, reference: Reference) -> DagNode:
        node = self._nodes[reference.id] = unseen(reference.id)
        if CHAIN in user.types and self._dump.lines[user.id][1].operands[0] is reference:
            node.types = (UNKNOWN_TYPE,) * reference.result + (CHAIN,)
        # `Cannot select` does not follow chains, and stops at some depth.
        elif self._dump.stage != FAILURE and reference.id not in self._dump.unreadable:
            message = f"{reference.id} is not defined, so it could be any node"
            self._complain(line, reference.start, reference.end, message)
            self._is_complete = False
        return node

    def _cut_cycle(self, user: DagNode, position: int) -> None:
        line, read = self._dump.lines[user.id]
        reference = read.operands[position]
        assert isinstance(reference, Reference)
        self._complain(line, reference.start, reference.end, f"{user.id} depends on itself through {reference.id}")
        user.operands[position] = Value(unseen(f"{user.id}.{position}"))
