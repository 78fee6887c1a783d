"""Selects a whole DAG from its root down, so that what a pattern folds is not selected again.

The log's graph is never changed. The first candidate of each node is applied to the use counts and to a table of
replacements, from which the selected DAG is built at the end.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from td_lsp.isel.debugger.advice import Adviser
from td_lsp.isel.debugger.builtin_nodes import builtin_fate, is_assertion
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.conditions.features import Subtarget
from td_lsp.isel.debugger.dag import CHAIN, ENTRY_TOKEN, Dag, DagNode, Value, operands_first
from td_lsp.isel.debugger.drawing import Group
from td_lsp.isel.debugger.emission import Workshop, emit
from td_lsp.isel.debugger.inquiry import Inquiry
from td_lsp.isel.debugger.logs.stages import FAILURE, SELECTED
from td_lsp.isel.debugger.pattern_views import PatternAt
from td_lsp.isel.debugger.results import Answer, Candidate, Explanation, Replay, Verdict
from td_lsp.isel.debugger.trace import Trace
from td_lsp.isel.debugger.uses import Uses
from td_lsp.isel.matcher.steps import ComplexCheck
from td_lsp.isel.matcher.table import Table


@dataclass(frozen=True)
class Questions:
    node: str | None = None
    """Only the node with this id is explained."""
    trace: bool = False
    patterns: Sequence[Sequence[PatternAt]] = ()
    """"Why not?" is asked of these, each with its variants."""
    features: str | None = None
    """As for `llc -mattr`. They replace what the log says."""
    processor: str | None = None

    def is_about(self, node: DagNode) -> bool:
        return self.node in (None, node.id, node.short_id)


@dataclass(frozen=True)
class _Fold:
    user: DagNode
    by: Candidate
    is_certain: bool

    def __str__(self) -> str:
        instruction = self.by.at.instruction
        return f"folded into {self.user.label} " + (
            f"by {instruction}" if self.is_certain else f"if {instruction} is chosen"
        )


class Cover:
    def __init__(self, table: Table, subtarget: Subtarget, dag: Dag, questions: Questions) -> None:
        self._table = table
        self._dag = dag
        self._questions = questions
        self._originals = set(dag.nodes)
        self._uses = Uses(dag)
        self._callbacks = Callbacks(subtarget, self._uses)
        self._trace = Trace(is_on=False)
        self._trace_lines: list[str] = []
        numbers = [int(node.id[1:]) for node in dag.nodes if re.fullmatch(r"t\d+", node.id)]
        self._identifiers = (f"t{number}" for number in count(max(numbers, default=0) + 1))
        entries = [node for node in dag.nodes if node.name == ENTRY_TOKEN]
        self._entry = Value(entries[0] if entries else DagNode(next(self._identifiers), ENTRY_TOKEN, (CHAIN,)))
        self._replacements: dict[Value, Value] = {}
        self._folds: dict[DagNode, _Fold] = {}
        self._answers: list[Answer] = []
        self._groups: list[Group] = []
        self._failed = dag.nodes[-1] if dag.stage == FAILURE and dag.nodes else None

    def run(self, remarks: list[str]) -> Replay:
        explanations = []
        for node in reversed(self._dag.nodes):
            is_asked = self._questions.is_about(node)
            self._trace = Trace(is_on=is_asked and self._questions.trace and node not in self._folds)
            explanation = self._select(node, is_asked) if node.name else None
            self._trace_lines += [*self._trace.lines, ""] if self._trace.lines else []
            if explanation and is_asked:
                explanations.append(explanation)
        selected = self._selected_dag()
        return Replay(self._dag, explanations, selected, self._trace_lines, self._answers, remarks, self._groups)

    def _select(self, node: DagNode, is_asked: bool) -> Explanation | None:
        fold = self._folds.get(node)
        fate = builtin_fate(node)
        if not (fate and node.is_inline):
            self._trace.started(node)
        if fate:
            if is_assertion(node) and not fold:
                self._drop_assertion(node)
            return None if node.is_inline else Explanation(node, str(fold) if fold else f"{node.name} {fate}")
        if fold and fold.is_certain and not self._questions.patterns:
            return None if node.is_inline else Explanation(node, str(fold))
        inquiry = Inquiry(self._table, self._callbacks, node)
        if self._trace.is_on:
            inquiry.write_trace(self._trace)
        explanation = self._explain(node, inquiry) if is_asked else None
        if node is self._failed:
            self._groups.append(Group([node], "cannot select", has_failed=True))
        elif not fold and inquiry.matches:
            self._apply(node, inquiry)
        elif not fold:
            self._groups.append(Group([node], "no match", has_failed=True))
        return explanation

    def _explain(self, node: DagNode, inquiry: Inquiry) -> Explanation:
        fold = self._folds.get(node)
        for answer in filter(None, map(inquiry.why_not, self._questions.patterns)):
            if fold and fold.is_certain and answer.verdict is not Verdict.FAILED:
                answer = replace(
                    answer, verdict=Verdict.FOLDED, reason=f"the node is never selected alone: it is {fold}"
                )
            self._answers.append(answer)
        if fold and fold.is_certain:
            return Explanation(node, str(fold))
        near_misses = inquiry.near_misses()
        candidates, has_failed = inquiry.candidates, node is self._failed
        if not candidates:
            summary = _without_candidates(node, bool(near_misses))
        elif has_failed:
            summary = _refuted(candidates)
        else:
            summary = "would be " * bool(self._failed) + _selected(candidates)
        needs_advice = has_failed or not (candidates or fold)
        advice = Adviser(self._table.target, self._callbacks).advise(node, inquiry, has_failed) if needs_advice else ""
        return Explanation(node, f"{fold}; otherwise {summary}" if fold else summary, candidates, near_misses, advice)

    def _drop_assertion(self, node: DagNode) -> None:
        self._replacements[Value(node)] = node.operands[0]
        if not self._uses.are(1, node):
            self._uses.doubt([node.operands[0].node])

    def _apply(self, node: DagNode, inquiry: Inquiry) -> None:
        first = inquiry.candidates[0]
        self._doubt_shared_nodes(node, inquiry)
        emitted = emit(node, inquiry.matches[0], Workshop(self._callbacks, self._identifiers, self._entry, self._trace))
        self._trace.completed()
        self._replacements |= emitted.replacements
        self._groups.append(Group(first.covers, first.at.instruction + "?" * bool(first.assumes)))

        self._uses.add(self._original_operands(list(dict.fromkeys(emitted.replacements.values()))))
        for chained in emitted.chained:
            if chained is not node:
                self._uses.hand_over_chain(chained)
        is_settled = not inquiry.candidates[-1].assumes
        for dead in self._uses.release(node.operands):
            # A dead node that no pattern names hangs below a covered one, or has become an immediate.
            is_always = all(dead in each.covers for each in inquiry.candidates) and is_settled
            is_certain = (is_always or not first.assumes) and not self._uses.is_in_doubt(dead)
            self._folds[dead] = _Fold(node, first, is_certain)

    def _doubt_shared_nodes(self, node: DagNode, inquiry: Inquiry) -> None:
        """Folding a node that has other users changes its count and those of its operands."""
        for outcome in inquiry.matches if inquiry.candidates[0].assumes else ():
            handed_over = [each.subject.node for each in outcome.match.assumed if isinstance(each.step, ComplexCheck)]
            for inner in (*outcome.match.covered, *handed_over):
                if inner is not node and self._uses.are(1, inner, [0]) is False:
                    self._uses.doubt([inner, *(operand.node for operand in inner.operands)])

    def _original_operands(self, values: list[Value]) -> list[Value]:
        """Returns the uses that new nodes make of the log's nodes."""
        found, seen = [], set()
        while values:
            value = values.pop()
            if value.node in self._originals:
                found.append(value)
            elif value.node not in seen:
                seen.add(value.node)
                values += value.node.operands
        return found

    def _selected_dag(self) -> Dag:
        copies: dict[DagNode, DagNode] = {}
        pending: list[DagNode] = []

        def current(value: Value) -> Value:
            for _ in self._replacements:
                if value not in self._replacements:
                    break
                value = self._replacements[value]
            if value.node not in copies:
                copies[value.node] = replace(value.node)
                pending.append(copies[value.node])
            return Value(copies[value.node], value.result)

        roots = [current(Value(root)).node for root in reversed(self._dag.roots())]
        while pending:
            node = pending.pop()
            node.operands = [current(operand) for operand in node.operands]
        return Dag(operands_first(roots), SELECTED, self._dag.block)


def _without_candidates(node: DagNode, has_near_misses: bool) -> str:
    if has_near_misses:
        return "no pattern matches these operands, types and features"
    return f"no pattern matches this {'intrinsic' if node.name.startswith('llvm.') else 'opcode'}"


def _selected(candidates: list[Candidate]) -> str:
    return f"selected as {_names(candidates)}" + " if the assumptions hold" * bool(candidates[-1].assumes)


def _refuted(candidates: list[Candidate]) -> str:
    if candidates[-1].assumes:
        return f"llc could not select it, so it does not meet the assumptions of {_names(candidates)}"
    return f"llc could not select it, although {candidates[-1].at.instruction} matches here"


def _names(candidates: list[Candidate]) -> str:
    *others, last = dict.fromkeys(candidate.at.instruction for candidate in candidates)
    return f"{', '.join(others[:3])}{', ...' * (len(others) > 3)} or {last}" if others else last
