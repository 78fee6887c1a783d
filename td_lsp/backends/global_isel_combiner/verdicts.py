"""Judges each rule once, for all the combiners that list it. A stage runs only if those before it found nothing."""

from math import prod

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByRecord
from td_lsp.analysis.records.reading import read_bit, read_int, read_list, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.global_isel_combiner import placement
from td_lsp.backends.global_isel_combiner.applying import Applying
from td_lsp.backends.global_isel_combiner.low_level_types import check_low_level_types
from td_lsp.backends.global_isel_combiner.matching import Matching
from td_lsp.backends.global_isel_combiner.roots import find_replacements, find_root
from td_lsp.backends.global_isel_combiner.substitutions import check_substitutions
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.machine.combines.combines import Combines
from td_lsp.machine.combines.patterns import CombineRule, Kind, Pattern
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_FRAGMENT
from td_lsp.machine.combines.types import RuleTypes
from td_lsp.machine.target import Target


class Verdict:
    def __init__(self, found: list[Diagnostic], is_parsed: bool) -> None:
        self.found = found
        self.is_parsed = is_parsed
        """If so, llvm-tblgen meets the faults only while it makes the table."""


class Verdicts:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._traits = target.release.combiners
        self._combines = target.model(Combines)
        self.by_rule: ByRecord[Verdict] = ByRecord(target.program, self._judge)

    def _judge(self, record: Record) -> Verdict:
        problems = Problems(record)
        is_parsed = False
        try:
            rule = self._combines.rule(record)
            types = RuleTypes(self._target, rule)
            problems.take(self._combines.problems(rule))
            replacements = [] if problems.count() else self._check_form(rule, types, problems)
            is_parsed = not problems.count()
            if is_parsed:
                _read_predicates(record)
                self._check_table(rule, types, replacements, problems)
        except Fault as failure:
            if failure.reported:
                raise
            problems.take([failure.diagnostic])
        return Verdict(problems.all(), is_parsed)

    def _check_form(self, rule: CombineRule, types: RuleTypes, problems: Problems) -> list[Pattern]:
        assert rule.root is not None
        placement.check_kinds(rule, self._traits, problems)
        if not problems.count():
            placement.check_names(rule, problems)
            placement.check_types(rule, types, problems)
            _check_permutations(rule, problems)
        root = find_root(rule, rule.root, problems)
        return [] if root is None or problems.count() else find_replacements(rule, root, rule.root, problems)

    def _check_table(
        self, rule: CombineRule, types: RuleTypes, replacements: list[Pattern], problems: Problems
    ) -> None:
        root = rule.root_pattern()
        assert root is not None
        data = dict.fromkeys([name.text for name in rule.data])
        for alternative in range(max([1, *_counts_of_alternatives(rule)])):
            matching = Matching(rule, types, alternative, problems)
            matching.known.update({} if self._traits.joins_code else data)
            matching.run(root)
        if not problems.count():
            known = matching.known | data
            for code in rule.match.of_kind(Kind.CODE):
                check_substitutions(code, known, problems)
            Applying(rule, types, self._traits, matching.bound, known, problems).run(replacements)
            check_low_level_types(self._target, rule, problems)


def _counts_of_alternatives(rule: CombineRule) -> list[int]:
    return [len(each.fragment.alternatives) for each in rule.match.listed if each.fragment is not None]


def _check_permutations(rule: CombineRule, problems: Problems) -> None:
    record = rule.record
    most = read_int(record, "MaxPermutations") if record.has("MaxPermutations") else 0
    count = prod(_counts_of_alternatives(rule))
    if 0 < most < count:
        message = f"cannot emit rule '{record.label}': it has {count} permutations, but MaxPermutations is {most}"
        problems.add(INVALID_COMBINE_FRAGMENT, rule.match.of_kind(Kind.FRAGMENT)[-1].span, message)


def _read_predicates(record: Record) -> None:
    for predicate in read_list(record, "Predicates") if record.has("Predicates") else []:
        if isinstance(predicate, Record) and read_string(predicate, "CondString"):
            read_bit(predicate, "RecomputePerFunction")
