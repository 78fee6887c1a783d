"""Patterns that can never be selected, since one that is tried earlier matches whenever they do."""

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label, Severity
from td_lsp.base.rules.lints import SHADOWED_PATTERN
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.ordering import in_matcher_order, priority
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import whole_of
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.lints.covering import Test, covers, test_of
from td_lsp.lints.rivals import find_rivals, needs_no_more
from td_lsp.machine.target import Target


class Shadowing:
    """Keeps patterns in groups by their root, and searches a group again when one of its members comes or goes.

    The search is loose about HwModes and order. What it finds is then confirmed on the patterns as the table has them.
    """

    def __init__(self, target: Target, checker: PatternChecker) -> None:
        self._target = target
        self._checker = checker
        self._patterns: dict[Record, list[SelectionPattern]] = {}
        self._groups: dict[Test, dict[SelectionPattern, None]] = {}
        self._stale_groups: dict[Test, None] = {}
        self._rivals: dict[SelectionPattern, list[Record]] = {}
        self._unconfirmed: dict[Record, None] = {}
        self.findings: dict[Record, Diagnostic] = {}

    def add(self, record: Record, patterns: list[SelectionPattern]) -> None:
        self._patterns[record] = patterns
        for pattern in patterns:
            root = test_of(pattern.source)
            self._groups.setdefault(root, {})[pattern] = None
            self._stale_groups[root] = None

    def remove(self, record: Record) -> None:
        self.findings.pop(record, None)
        self._unconfirmed.pop(record, None)
        for pattern in self._patterns.pop(record, []):
            root = test_of(pattern.source)
            del self._groups[root][pattern]
            self._stale_groups[root] = None
            self._rivals.pop(pattern, None)

    def reconsider(self) -> None:
        """Words all findings anew, since their severity depends on whether the target has register banks."""
        self._unconfirmed.update(dict.fromkeys(self.findings))

    def step(self) -> bool:
        """Does one short piece of the search. Returns False if there was nothing to do."""
        if self._stale_groups:
            self._search(self._stale_groups.popitem()[0])
        elif self._unconfirmed:
            record = self._unconfirmed.popitem()[0]
            try:
                self._confirm(record)
            except Fault:
                pass  # An instruction or register is faulty, and says so itself.
            except Exception as error:
                self.findings[record] = unexpected(record.span, error)
        else:
            return False
        return True

    def _search(self, root: Test) -> None:
        group = list(self._groups[root])
        if not group:
            del self._groups[root]
        found = find_rivals(group, self._target) if len(group) > 1 else {}
        for pattern in group:
            rivals = found.get(pattern)
            if rivals == self._rivals.get(pattern):
                continue
            if rivals is None:
                del self._rivals[pattern]
            else:
                self._rivals[pattern] = rivals
            self.findings.pop(pattern.record, None)
            self._unconfirmed[pattern.record] = None

    def _confirm(self, record: Record) -> None:
        own = self._patterns[record]
        if not all(pattern in self._rivals for pattern in own):
            return
        rivals = {rival for pattern in own for rival in self._rivals[pattern]}
        context = MatcherContext(self._checker)
        earlier: list[SelectionPattern] = []
        beaten: list[tuple[SelectionPattern, SelectionPattern]] = []
        for pattern in in_matcher_order(self._checker.expand(sorted([record, *rivals], key=Record.order)), context):
            if pattern.record is not record:
                earlier.append(pattern)
                continue
            winner = self._first_winner(earlier, pattern)
            if winner is None:
                return
            beaten.append((pattern, winner))
        if beaten:
            loser, winner = min(beaten, key=_as_written)
            self.findings[record] = self._finding(loser, winner, context)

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
        if _same_result(loser, winner):
            notes.append("Both give the same result, so only another selector, such as GlobalISel, can need this one.")
            severity = Severity.HINT
        elif self._target.program.derived("RegisterBank") and _classes(loser) != _classes(winner):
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


def _same_result(first: SelectionPattern, second: SelectionPattern) -> bool:
    return _spelling(first) == _spelling(second)


def _spelling(pattern: SelectionPattern) -> list[tuple[Record | None, int]]:
    """Spells a result with each name replaced by its place in the source."""
    names = [node.name for node in pattern.source.preorder()]
    return [
        (None, -1 - names.index(node.name)) if node.name and node.name in names else (node.operator.record, node.value)
        for node in pattern.result.preorder()
    ]


def _classes(pattern: SelectionPattern) -> list[Record | None]:
    """Returns what the pattern says about where its inputs and its result live."""
    leaves = [node.operator.record for node in pattern.source.preorder() if node.is_leaf]
    return [*leaves, _result_class(pattern.result)]


def _result_class(result: PatternNode) -> Record | None:
    instruction = result.operator.instruction
    if instruction is None or not instruction.num_defs:
        return None
    if result.operator.word == "COPY_TO_REGCLASS":
        return result.children[-1].operator.record
    return instruction.operands[0].record
