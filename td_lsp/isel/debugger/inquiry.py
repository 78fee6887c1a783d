"""The questions that can be asked of one node: what matches, what nearly does, and why a given pattern doesn't."""

from collections.abc import Sequence
from functools import cache
from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger.checks import Checks
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.dag import DagNode
from td_lsp.isel.debugger.pattern_views import PatternAt
from td_lsp.isel.debugger.results import Answer, Candidate, NearMiss, Verdict
from td_lsp.isel.debugger.trace import Trace
from td_lsp.isel.debugger.walk import Leniency, Outcome, Walk
from td_lsp.isel.debugger.wording import Wording
from td_lsp.isel.matcher.kinds import checks, predicates
from td_lsp.isel.matcher.table import Table

_MOST_NEAR_MISSES: Final = 5
_ONE_MISS: Final = (Leniency(1, blocks=20_000), Leniency(1, of_opcodes=True, blocks=10_000))
_MANY_MISSES: Final = (Leniency(3, blocks=20_000), Leniency(99, of_opcodes=True, blocks=20_000))
# The less of the DAG would have to change, the nearer the miss.
_DISTANCE: Final[dict[object, int]] = {predicates.CHECK_CONDITION: 0, checks.CHECK_TYPE: 2, checks.CHECK_OPCODE: 3}


class Inquiry:
    def __init__(self, table: Table, callbacks: Callbacks, node: DagNode) -> None:
        self._table = table
        self._node = node
        self._checks = Checks(callbacks)
        self._wording = Wording(table.target, callbacks)
        self._until_certain = cache(self._walk_until_certain)
        self.matches = self._until_certain(Leniency())
        self.candidates = [self._candidate(outcome) for outcome in self.matches]

    def _walk_until_certain(self, leniency: Leniency) -> list[Outcome]:
        outcomes = []
        for outcome in Walk(self._checks, leniency).outcomes(self._table.root, self._node):
            outcomes.append(outcome)
            if not outcome.match.assumed and not outcome.match.missed:
                break
        return outcomes

    def _candidate(self, outcome: Outcome) -> Candidate:
        match = outcome.match
        assumes = [words for each in match.assumed for words in self._wording.assumptions(each, outcome.pattern)]
        covers = [node for node in dict.fromkeys((self._node, *match.covered)) if node.name]
        return Candidate(_at(outcome), list(dict.fromkeys(assumes)), covers)

    def write_trace(self, trace: Trace) -> None:
        """Walks up to the first candidate, as LLVM would if its assumptions held."""
        trace.matching()
        for outcome in Walk(self._checks, Leniency(), trace).outcomes(self._table.root, self._node):
            for finding in outcome.match.assumed:
                trace.assumed(finding.place, ", ".join(self._wording.assumptions(finding, outcome.pattern)))
            return

    def near_misses(self) -> list[NearMiss]:
        """Returns patterns that one check kept out. Where nothing matches and none is so near, more may fail."""
        found = self._nearest(_ONE_MISS, _MOST_NEAR_MISSES)
        if not found and not self.matches:
            found = self._nearest(_MANY_MISSES, 1)
        return [NearMiss(_at(outcome), "; ".join(self._failures(outcome))) for outcome in found]

    def nearest_outcomes(self) -> list[Outcome]:
        """Returns all that miss one check, or else a few, and none on an opcode. The nearest comes first."""
        for leniency in (_ONE_MISS[0], _MANY_MISSES[0]):
            outcomes = [outcome for outcome in self._until_certain(leniency) if outcome.match.missed]
            if outcomes or self.matches:
                return sorted(outcomes, key=self._distance)
        return []

    def _nearest(self, rounds: Sequence[Leniency], enough: int) -> list[Outcome]:
        matching = {outcome.pattern.record for outcome in self.matches}
        best: dict[Record, Outcome] = {}
        for leniency in rounds:
            for outcome in sorted(self._until_certain(leniency), key=self._distance):
                if outcome.pattern.record not in matching:
                    best.setdefault(outcome.pattern.record, outcome)
            if len(best) >= enough:
                break
        return list(best.values())[:_MOST_NEAR_MISSES]

    def _failures(self, outcome: Outcome) -> list[str]:
        failures = [words for each in outcome.match.missed for words in self._wording.failures(each, outcome.pattern)]
        return list(dict.fromkeys(failures))

    def _distance(self, outcome: Outcome) -> tuple[int, ...]:
        missed = outcome.match.missed
        worst = max((_DISTANCE.get(finding.step.kind, 1) for finding in missed), default=0)
        failed_conditions = len(self._failures(outcome)) if worst == 0 else 0
        return len(missed), worst, len(outcome.match.assumed), failed_conditions

    def why_not(self, variants: Sequence[PatternAt]) -> Answer | None:
        """Answers for the variant of one record that gets furthest. None if they are all for other opcodes."""
        for rank, candidate in enumerate(self.candidates):
            if candidate.at.pattern.record is variants[0].pattern.record:
                return self._as_candidate(rank)
        outcomes = [
            outcome
            for variant in variants
            for outcome in Walk(self._checks, Leniency(toward=variant.index)).outcomes(self._table.root, self._node)
            if not any(
                each.step.kind is checks.CHECK_OPCODE and each.subject.node is self._node
                for each in outcome.match.missed
            )
        ]
        if not outcomes:
            return None
        best = min(outcomes, key=self._distance)
        if failures := self._failures(best):
            return Answer(self._node, _at(best), Verdict.FAILED, "; ".join(failures), len(best.match.missed))
        winner = self.candidates[-1].at
        theirs, ours = winner.pattern.complexity, best.pattern.complexity
        cause = (
            f"complexity {theirs} against {ours}"
            if theirs != ours
            else "a tie in complexity: cost, size and order decide"
        )
        reason = f"{winner.instruction} ({winner.place}) is tried first and matches ({cause})"
        return Answer(self._node, _at(best), Verdict.SHADOWED, reason)

    def _as_candidate(self, rank: int) -> Answer:
        candidate = self.candidates[rank]
        conditions = [f"if {' and '.join(candidate.assumes)}"] * bool(candidate.assumes)
        if earlier := dict.fromkeys(each.at.instruction for each in self.candidates[:rank]):
            conditions.append(f"unless {', '.join(earlier)} is chosen first")
        verdict = Verdict.CANDIDATE if conditions else Verdict.CHOSEN
        return Answer(self._node, candidate.at, verdict, f"it is chosen {', '.join(conditions)}".strip())


def _at(outcome: Outcome) -> PatternAt:
    return PatternAt(outcome.pattern, outcome.place)
