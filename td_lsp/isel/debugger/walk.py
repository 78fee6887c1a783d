"""Runs the table on one node, with LLVM's scopes and backtracking.

LLVM stops at the first pattern that matches. Here a check may be unknown: it is assumed to hold, and the walk can go
on after a match as if it had not. A walk may also forgive some failed checks, which is how near misses are found.
"""

import sys
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from td_lsp.isel.debugger.checks import CheckedValue, Checks
from td_lsp.isel.debugger.dag import GLUE, UNKNOWN_TYPE, DagNode, Value, unseen
from td_lsp.isel.debugger.trace import Trace
from td_lsp.isel.matcher.kinds import checks, control
from td_lsp.isel.matcher.opcodes import CURRENT
from td_lsp.isel.matcher.steps import Block, Branch, Finish, Step
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.machine.operators.nodes import ComplexPattern
from td_lsp.machine.operators.properties import HAS_CHAIN


class Finding(NamedTuple):
    """A check that failed or was assumed."""

    place: int
    step: Step
    subject: Value
    other: Value | None = None
    """What the subject had to be the same as."""
    lacks_operand: int | None = None
    instead: str = ""
    """What a subject that failed is instead."""


@dataclass
class Match:
    """The state of the machine. It is copied for each arm, so its fields are immutable."""

    stack: tuple[Value, ...]
    slots: tuple[Value, ...] = ()
    glue: Value | None = None
    accesses: tuple[DagNode, ...] = ()
    covered: tuple[DagNode, ...] = ()
    emits: tuple[Step, ...] = ()
    """Steps that make nodes. They decide nothing, so they are run for the chosen match only."""
    assumed: tuple[Finding, ...] = ()
    missed: tuple[Finding, ...] = ()


class Outcome(NamedTuple):
    place: int
    """The table index of the last step."""
    finish: Finish
    match: Match

    @property
    def pattern(self) -> SelectionPattern:
        return self.finish.pattern


@dataclass(frozen=True)
class Leniency:
    misses: int = 0
    of_opcodes: bool = False
    """Whether an operand may be another operation altogether."""
    blocks: int = sys.maxsize
    """The walk gives up after so many."""
    toward: int | None = None
    """The walk takes only the arms that lead to this index, and forgives anything on the way."""


@dataclass
class _Cursor:
    """The `Cursor` of one step, which looks at `value`."""

    match: Match
    value: Value
    operand: Callable[[int], Value | None]
    is_stuck: bool = False

    def descend(self, operand: int) -> None:
        child = self.operand(operand)
        if child is None:
            self.is_stuck = True
        else:
            self.match.stack += (child,)

    def ascend(self) -> None:
        self.match.stack = self.match.stack[:-1]

    def record(self) -> None:
        self.match.slots += (self.value,)

    def record_memory(self) -> None:
        self.match.accesses += (self.value.node,)

    def capture_glue(self) -> None:
        self.match.glue = next((last for last in self.value.node.operands[-1:] if last.type == GLUE), self.match.glue)

    def record_results(self, pattern: ComplexPattern, slot: int) -> None:
        subject = self.match.slots[slot]
        results = DagNode("", f"<{pattern.record.label}>", (UNKNOWN_TYPE,) * pattern.num_operands, [subject])
        self.match.slots += tuple(Value(results, result) for result in range(pattern.num_operands))
        if pattern.properties & HAS_CHAIN:
            self.match.slots += (Value(unseen(f"the chained node of {subject}")),)


class Walk:
    def __init__(self, checks: Checks, leniency: Leniency, trace: Trace | None = None) -> None:
        self._checks = checks
        self._leniency = leniency
        self._trace = trace or Trace(is_on=False)
        self._blocks_left = leniency.blocks
        self._omitted: dict[tuple[DagNode, int], Value] = {}

    def outcomes(self, table: Block, root: DagNode) -> Iterator[Outcome]:
        return self._run(table, Match((Value(root),)))

    def _run(self, block: Block, match: Match) -> Iterator[Outcome]:
        self._blocks_left -= 1
        for index, step in block.placed() if self._blocks_left > 0 else ():
            if isinstance(step, Finish):
                yield Outcome(index, step, match)
            elif isinstance(step, Branch):
                yield from (self._scope if step.kind is control.SCOPE else self._switch)(index, step, match)
            elif not self._perform(index, step, match):
                self._trace.failed(index)
                return

    def _arms(self, branch: Branch) -> list[Block]:
        toward = self._leniency.toward
        return branch.arms if toward is None else [arm for arm in branch.arms if 0 <= toward - arm.index < arm.size]

    def _scope(self, index: int, scope: Branch, match: Match) -> Iterator[Outcome]:
        has_entered = False
        for arm in self._arms(scope):
            # Until it has entered an arm, LLVM tries the first check of each without saving its state.
            if self._trace.is_on and not has_entered and self._fails_at_once(arm.steps[0], match):
                self._trace.skipped(arm)
                continue
            has_entered = True
            yield from self._run(arm, copy(match))
            self._trace.continuing(arm)
        if not has_entered:
            self._trace.failed(index)

    def _fails_at_once(self, step: Step, match: Match) -> bool:
        is_quick = step.kind.is_looked_ahead and not step.slots
        return is_quick and not self._perform(0, step, copy(match))

    def _switch(self, index: int, switch: Branch, match: Match) -> Iterator[Outcome]:
        has_entered = False
        for arm in self._arms(switch):
            assert arm.guard is not None
            inside = copy(match)
            if self._check(index, arm.guard, inside, match.stack[-1]):
                has_entered = True
                self._trace.switched(index, arm, match.stack[-1])
                yield from self._run(arm, inside)
        if not has_entered:
            self._trace.switched(index, None, match.stack[-1])

    def _perform(self, index: int, step: Step, match: Match) -> bool:
        kind = step.kind
        value = self._operand(index, step, match, step.child)
        if value is None:
            return False
        if kind.act is not None:
            cursor = _Cursor(match, value, partial(self._operand, index, step, match))
            kind.act(step, cursor)
            if cursor.is_stuck:
                return False
        if kind.emit is not None:
            match.emits += (step,)
        if kind.subject_slot is not None:
            value = match.slots[kind.subject_slot(step)]
        return kind.decide is None or self._check(index, step, match, value)

    def _operand(self, index: int, step: Step, match: Match, position: int) -> Value | None:
        parent = match.stack[-1]
        if position == CURRENT:
            return parent
        if position < len(parent.node.operands):
            return parent.node.operands[position]
        if not parent.node.is_open:
            leniency = self._leniency
            if leniency.toward is None and not (leniency.of_opcodes and len(match.missed) < leniency.misses):
                return None
            match.missed += (Finding(index, step, parent, lacks_operand=position),)
        return self._omitted.setdefault((parent.node, position), Value(unseen(f"operand {position} of {parent}")))

    def _check(self, index: int, step: Step, match: Match, value: Value) -> bool:
        kind, subject = step.kind, CheckedValue(self._checks, value, match.stack, match.slots)
        assert kind.decide is not None
        verdict = kind.decide(step, subject)
        if verdict is False and not self._forgives(step, match):
            return False
        if kind.covers:
            match.covered += (value.node,)
        if verdict:
            return True
        finding = Finding(index, step, value, match.slots[step.number] if kind is checks.CHECK_SAME else None)
        if verdict is None:
            match.assumed += (finding,)
            return True
        match.missed += (finding._replace(instead=kind.instead(step, subject)) if kind.instead else finding,)
        if kind is checks.CHECK_OPCODE:
            # What the pattern wants of the operands of another operation says nothing.
            match.stack = (*match.stack[:-1], Value(unseen(value.node.label, value.node.types), value.result))
        return True

    def _forgives(self, step: Step, match: Match) -> bool:
        leniency = self._leniency
        if leniency.toward is not None or len(match.missed) >= leniency.misses:
            return leniency.toward is not None
        if step.kind is checks.CHECK_OPCODE:
            return leniency.of_opcodes and len(match.stack) > 1
        return not _is_intrinsic_check(step, match.stack[-1].node)


def _is_intrinsic_check(step: Step, current: DagNode) -> bool:
    """The number that tells intrinsics apart is as good as an opcode."""
    position = 0 if current.opcode == "intrinsicwochain" else 1
    return step.kind is checks.CHECK_INTEGER and current.opcode.startswith("intrinsic") and step.child == position
