"""The patterns of one version, in the order in which the matcher prefers them."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.unit import Unit
from td_lsp.analysis.records.reading import read_list
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET, Dag, Value
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.changes.respelling import Respelling
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.ordering import in_matcher_order, priority
from td_lsp.isel.matcher.roots import root_keys
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import sketch
from td_lsp.machine.target import Target

_ANY: Final = "*"
_DEEPEST: Final = 50


class Entry:
    """A pattern as text, which outlasts its record."""

    def __init__(self, pattern: SelectionPattern, respelling: Respelling) -> None:
        self.source = sketch(pattern.source, True)
        self.result = sketch(pattern.result, True)
        self.condition = " ".join(pattern.condition.split())
        condition = f" if {self.condition}" if self.condition else ""
        self.text = respelling.words("def", f"{self.source} -> {self.result}{condition}")
        self.untyped = f"{sketch(pattern.source)} -> {sketch(pattern.result)} if {pattern.origin.condition}"
        self.span = pattern.record.span


Ranking = dict[str, list[Entry]]
"""For each root opcode or intrinsic, its patterns in the order of preference."""


class Survey:
    """All that decides the ranking, of the patterns within reach alone. Equal surveys mean equal rankings."""

    def __init__(self) -> None:
        self.by_root: dict[str, list[tuple[str, object, int, str]]] = {}
        self.context: object = None
        """It is another object once something changed that all patterns depend on, such as the legal types."""
        self.errors: list[Diagnostic] = []


class Rankings:
    """Serves both versions, as the target's memos do."""

    def __init__(self, target: Target, respelling: Respelling) -> None:
        self._target = target
        self._respelling = respelling
        self._roots: dict[Record, set[str]] = {}

    def survey(self, reached: list[Unit]) -> Survey:
        survey = Survey()
        if not self._target.is_begun():
            return survey
        checker = self._target.model(PatternChecker)
        records = [record for unit in reached for record in unit.records if _may_have_patterns(record)]
        for record in records:
            found = self._target.model(MatchablePatterns).check(record)
            survey.errors += [each for each in found.diagnostics if each.level is Severity.ERROR]
            survey.errors += [] if found.blocker is None else [found.blocker]
        try:
            survey.context = checker.context
            context = MatcherContext(checker)
            # With as many statements out of reach before it, a pattern has not moved past any of those.
            slots = {unit: unit.position - index for index, unit in enumerate(reached)}
            for pattern in in_matcher_order(context.matchable.expand(records), context):
                record = pattern.record
                text = Entry(pattern, self._respelling).text
                for key in root_keys(pattern.source, context):
                    facts = text, priority(pattern, context), slots[record.unit], record.label
                    survey.by_root.setdefault(key, []).append(facts)
        except Fault as failure:
            survey.errors.append(failure.diagnostic)
        return survey

    def ranking(self, keys: set[str] | None) -> Ranking:
        """Returns that of these roots, or of all. It types only the patterns that may have one of them."""
        ranking: Ranking = {}
        if not self._target.is_begun():
            return ranking
        program = self._target.program
        records = list(dict.fromkeys(program.derived("Instruction") + program.derived("Pattern")))
        if keys is not None:
            records = self._with_roots(records, keys)
        try:
            context = MatcherContext(self._target.model(PatternChecker))
            for pattern in in_matcher_order(context.matchable.expand(records), context):
                for key in root_keys(pattern.source, context):
                    if keys is None or key in keys:
                        ranking.setdefault(key, []).append(Entry(pattern, self._respelling))
        except Fault:
            return {}  # The survey has met that fault too.
        return ranking

    def competing(self, records: list[Record], others: list[Record]) -> list[Record]:
        """Returns those that may have a root in common with one of the others. It types nothing."""
        keys = {root for record in others for root in self._roots_of(record, 0)}
        return records if _ANY in keys else self._with_roots(records, keys)

    def _with_roots(self, records: list[Record], keys: set[str]) -> list[Record]:
        wanted = keys | {_ANY}
        return [record for record in records if not wanted.isdisjoint(self._roots_of(record, 0))]

    def _roots_of(self, record: Record, depth: int) -> set[str]:
        """Returns what the root of a record's patterns, or of a fragment, may be. The dags alone tell that."""
        roots = self._roots.get(record)
        if roots is None:
            self._roots[record] = {_ANY}
            try:
                sources: list[Value] = [record.get("PatternToMatch")] if record.derives("Pattern") else []
                for class_name, field in (("Instruction", "Pattern"), ("PatFrags", "Fragments")):
                    if record.derives(class_name) and record.has(field) and record.get(field) is not UNSET:
                        sources += read_list(record, field)
                roots = {root for source in sources for root in self._roots_in(source, depth + 1)}
            except Fault:
                roots = {_ANY}
            self._roots[record] = roots
        return roots

    def _roots_in(self, value: Value, depth: int) -> set[str]:
        operator = value.operator if isinstance(value, Dag) else value
        if not isinstance(operator, Record) or depth > _DEEPEST:
            return {_ANY}
        if isinstance(value, Dag) and value.operands and (operator.name == "set" or operator.derives("ValueType")):
            return self._roots_in(value.operands[-1], depth + 1)
        if operator.derives("PatFrags"):
            return self._roots_of(operator, depth)
        if operator.derives("Intrinsic"):
            return {operator.label}
        return {self._target.node(operator).opcode if operator.derives("SDNode") else _ANY}


def _may_have_patterns(record: Record) -> bool:
    return record.derives("Instruction") or record.derives("Pattern")
