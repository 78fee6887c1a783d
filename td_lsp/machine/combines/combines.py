"""All combine rules and fragments, each read once. Get it with `target.model(Combines)`."""

from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_dag, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.machine.combines.fragments import read_fragment
from td_lsp.machine.combines.operands import name_at
from td_lsp.machine.combines.patterns import CombineRule, Fragment, Kind, Name, Pattern, Patterns
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.reading import PatternReader
from td_lsp.machine.combines.rules import INVALID_COMBINE_PATTERN, INVALID_COMBINE_ROOT
from td_lsp.machine.instructions.operands import has_operator
from td_lsp.machine.target import Target


class Combines:
    """A rule or a fragment with faults is read as far as it goes."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._rules: ByRecord[tuple[CombineRule, Problems]] = ByRecord(target.program, self._read_rule)
        self._fragments: ByRecord[tuple[Fragment, Problems]] = ByRecord(target.program, self._read_fragment)

    def rule(self, record: Record) -> CombineRule:
        return self._rules.get(record)[0]

    def fragment(self, record: Record) -> Fragment:
        return self._fragments.get(record)[0]

    def problems(self, rule: CombineRule) -> list[Diagnostic]:
        """Returns what kept a rule from being read whole. A faulty fragment comes first, and alone."""
        used = [each.fragment.record for each in rule.match.listed + rule.apply.listed if each.fragment is not None]
        found = [problem for record in dict.fromkeys(used) for problem in self._fragments.get(record)[1].all()]
        return found or self._rules.get(rule.record)[1].all()

    def _read_fragment(self, record: Record) -> tuple[Fragment, Problems]:
        problems = Problems(record)
        return read_fragment(self._target, record, problems), problems

    def _read_rule(self, record: Record) -> tuple[CombineRule, Problems]:
        problems = Problems(record)
        reader = PatternReader(self._target, problems, self.fragment)
        defs = read_dag(record, "Defs")
        reader.expect(defs, "defs")
        root, data = _read_defs(defs, problems)
        match, apply = _read_actions(record, reader, problems)
        return CombineRule(record, root, data, Patterns(match), Patterns(apply)), problems


def _read_defs(defs: Dag, problems: Problems) -> tuple[Name | None, dict[Name, str]]:
    roots: list[Name] = []
    data: dict[Name, str] = {}
    for position, value in enumerate(defs.operands):
        if isinstance(value, Record) and value.name == "root":
            roots.append(name_at(defs, position))
        elif isinstance(value, Record) and value.derives("GIDefMatchData"):
            data[name_at(defs, position)] = read_string(value, "Type")
        else:
            message = "Expected root:$name, or a GIDefMatchData with a $name, among the defs"
            problems.add(INVALID_COMBINE_PATTERN, defs.origin.operands[position], message)
    if len(roots) != 1 and not problems.count():
        span = roots[1].span if roots else defs.origin.operator
        problems.add(INVALID_COMBINE_ROOT, span, "Combine rules must have exactly one root, written as root:$name")
    return roots[0] if roots else None, data


def _read_actions(record: Record, reader: PatternReader, problems: Problems) -> tuple[list[Pattern], list[Pattern]]:
    """Headers that call the two `Action0` and `Action1` also allow one `combine`, whose C++ is what is applied."""
    has_actions = record.has("Action0")
    first = read_dag(record, "Action0" if has_actions else "Match")
    second = read_dag(record, "Action1" if has_actions else "Apply")
    if has_actions and has_operator(second, "empty_action"):
        if not has_operator(first, "combine"):
            message = "expected both a 'match' and an 'apply' action in a combine rule, or a single 'combine' action"
            problems.add(INVALID_COMBINE_PATTERN, first.origin.operator, message)
        both = reader.patterns(first)
        code = [pattern for pattern in both if pattern.kind is Kind.CODE]
        if not 0 < len(code) < len(both) and not problems.count():
            message = "A 'combine' action needs at least one pattern to match, and C++ code to apply"
            problems.add(INVALID_COMBINE_PATTERN, first.origin.operator, message)
        return [pattern for pattern in both if pattern.kind is not Kind.CODE], code
    reader.expect(first, "match")
    reader.expect(second, "apply")
    return reader.patterns(first), reader.patterns(second)
