"""Patterns that can never be selected, since one that is tried earlier matches whenever they do."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByGroup, Groups, Once, RecordMap
from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Rule, Severity
from td_lsp.checks.protocol import KITE, Options
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.ordering import in_matcher_order, priority
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.places import whole_of
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.lints.shadowed_pattern.covering import Test, covers, test_of
from td_lsp.lints.shadowed_pattern.rivals import find_rivals, needs_no_more
from td_lsp.lints.shared.pattern_lint import SOME_INSTANCES, PatternLint
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.target import Target

SHADOWED_PATTERN: Final = Rule(
    "shadowed-pattern",
    Severity.WARNING,
    "A pattern can never be selected, since an earlier one always wins",
    "The earlier pattern matches every DAG that this one does, and needs no condition that this one lacks. Plain "
    "overlap is not reported. It is a hint if both give the same result or the same mnemonics, if an instruction "
    "inherits the pattern from a class, or if GlobalISel may tell them apart by register bank." + SOME_INSTANCES,
    faulty=KITE + "def : Pat<(sub GPR:$a, GPR:$b), (ADDri (ADDrr $a, (XORri $b, -1)), 1)>;",
    fixed=KITE + "def : Pat<(sub GPR:$a, (not GPR:$b)), (ADDri (ADDrr $a, $b), 1)>;",
)

Rivals = dict[SelectionPattern, list[Record]]


class ShadowedPattern(PatternLint):
    rules: ClassVar[tuple[Rule, ...]] = (SHADOWED_PATTERN,)

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._search: Once[_Search] = Once(self.program, lambda: _Search(self.patterns))

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        self._search.get().groups.file(record, [test_of(each.source) for each in checked.patterns if each.fits])
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        search = self._search.get()
        rivals: Rivals = {}
        for root in search.groups.all_keys():
            rivals.update(search.rivals.get(root))
            yield []
        findings: dict[Record, list[Diagnostic]] = {}
        for record in {pattern.record for pattern in rivals}:
            own = [pattern for pattern in self.patterns.check(record).patterns if pattern.fits]
            if all(pattern in rivals for pattern in own):
                found = search.confirmed(record, {rival for pattern in own for rival in rivals[pattern]})
                if found is not None:
                    findings[record] = [found]
                yield []
        yield self.graded(findings)


class _Search:
    """Keeps patterns in groups by their root, and searches a group again when one of its members comes or goes.

    The search is loose about HwModes and order. What it finds is then confirmed on the patterns as the table has them.
    """

    def __init__(self, checker: PatternChecker) -> None:
        checker.watch()
        program = checker.program
        self._target = checker.target
        self._checker = checker
        self._has_banks = bool(program.derived("RegisterBank"))
        self.groups: Groups[Test] = Groups(program)
        self.rivals: ByGroup[Test, Rivals] = ByGroup(program, self.groups, self._search)
        self._confirmed: RecordMap[tuple[set[Record], Diagnostic | None]] = RecordMap(program)

    def confirmed(self, record: Record, rivals: set[Record]) -> Diagnostic | None:
        known = self._confirmed.entries.get(record)
        if known is None or known[0] != rivals:
            try:
                known = self._confirmed.put(record, (rivals, self._confirm(record, rivals)))
            except Fault:
                return None  # An instruction or register is faulty, and says so itself.
        return known[1]

    def _search(self, root: Test, members: list[Record]) -> Rivals:
        patterns = [pattern for record in members for pattern in self._checker.check(record).patterns]
        group = [pattern for pattern in patterns if pattern.fits and test_of(pattern.source) == root]
        return find_rivals(group, self._target) if len(group) > 1 else {}

    def _confirm(self, record: Record, rivals: set[Record]) -> Diagnostic | None:
        context = MatcherContext(self._checker)
        earlier: list[SelectionPattern] = []
        beaten: list[tuple[SelectionPattern, SelectionPattern]] = []
        for pattern in in_matcher_order(self._checker.expand(sorted([record, *rivals], key=Record.order)), context):
            if pattern.record is not record:
                earlier.append(pattern)
                continue
            winner = self._first_winner(earlier, pattern)
            if winner is None:
                return None
            beaten.append((pattern, winner))
        if not beaten:
            return None
        loser, winner = min(beaten, key=_as_written)
        return self._finding(loser, winner, context)

    def _first_winner(self, earlier: list[SelectionPattern], pattern: SelectionPattern) -> SelectionPattern | None:
        for other in earlier:
            if covers(other.source, pattern.source, {}) and needs_no_more(other, pattern, self._target):
                return other
        return None

    def _finding(self, loser: SelectionPattern, winner: SelectionPattern, context: MatcherContext) -> Diagnostic:
        record = winner.record
        if record.derives("Instruction"):
            name = f"the pattern of {record.label}"
        else:
            name = f"a pattern for {winner.result.operator.label}" if record.is_anonymous else f"'{record.label}'"
        own = f"The pattern of {loser.record.label}" if loser.record.derives("Instruction") else "This pattern"
        message = f"{own} can never be selected: {name} is tried first, and matches everything that it does"
        notes = [_reason(priority(loser, context), priority(winner, context))]
        severity = None
        if _spelling(loser, False) == _spelling(winner, False):
            notes.append("Both give the same result, so only another selector, such as GlobalISel, can need this one.")
            severity = Severity.HINT
        elif _spelling(loser, True) == _spelling(winner, True):
            notes.append("Both give the same mnemonics, so this may be another encoding that a later pass chooses.")
            severity = Severity.HINT
        elif loser.origin.is_own and whole_of(loser.source).anchor is not loser.record.span.anchor:
            notes.append("The pattern comes from a class, and may be there only to give the instruction its flags.")
            severity = Severity.HINT
        elif self._has_banks and _classes(loser) != _classes(winner):
            notes.append("Their register classes differ, so GlobalISel may still choose this one.")
            severity = Severity.HINT
        labels = (Label(whole_of(winner.source), "this pattern wins"), *record.chain()[1:])
        span = whole_of(loser.source)
        return Diagnostic(SHADOWED_PATTERN, span, message, labels, notes=tuple(notes), severity=severity)


def _as_written(pair: tuple[SelectionPattern, SelectionPattern]) -> tuple[bool, int]:
    return pair[0].is_variant, pair[0].order


def _reason(loser: tuple[bool, bool, int, int, int], winner: tuple[bool, bool, int, int, int]) -> str:
    if winner[2] != loser[2]:
        return f"Its complexity is {-winner[2]}, and this one's is {-loser[2]}. AddedComplexity changes the order."
    if winner[3:] != loser[3:]:
        return "Both are as complex, and its result is cheaper. AddedComplexity changes the order."
    return "Both are as complex and as cheap, so the tie decides. AddedComplexity changes the order."


def _spelling(pattern: SelectionPattern, by_mnemonic: bool) -> list[tuple[Record | str | None, int]]:
    """Spells a result with each name replaced by its place in the source."""
    names = [node.name for node in pattern.source.preorder()]
    return [
        (None, -1 - names.index(node.name))
        if node.name and node.name in names
        else ((_mnemonic(node) if by_mnemonic else "") or node.operator.record, node.value)
        for node in pattern.result.preorder()
    ]


def _mnemonic(node: PatternNode) -> str:
    instruction = node.operator.instruction
    return "" if instruction is None else AssemblyText(instruction.record).mnemonic()


def _classes(pattern: SelectionPattern) -> set[Record]:
    """Returns the register classes in which the pattern's inputs and its result live."""
    leaves = [node.operator.record for node in pattern.source.preorder() if node.is_leaf]
    named = [record for record in [*leaves, _result_class(pattern.result)] if record is not None]
    wrapped = {read_record(record, "RegClass") for record in named if record.derives("RegisterOperand")}
    return wrapped | {record for record in named if record.derives("RegisterClass")}


def _result_class(result: PatternNode) -> Record | None:
    instruction = result.operator.instruction
    if instruction is None or not instruction.num_defs:
        return None
    if result.operator.word == "COPY_TO_REGCLASS":
        return result.children[-1].operator.record
    return instruction.operands[0].record
