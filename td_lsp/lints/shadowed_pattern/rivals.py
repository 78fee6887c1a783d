"""Finds, among patterns with one root, those that may always win over another. It never compares all pairs."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.lints.shadowed_pattern.covering import Test, any_value_test, covers, test_of, tested_children
from td_lsp.machine.target import Target

# Many copies of one pattern would cost quadratic time. The strongest few rivals are enough to find a winner.
_MOST_RIVALS: Final = 3
_MOST_COMPARED: Final = 200


class _Entry:
    """One variant of a pattern."""

    __slots__ = ("complexity", "pattern", "source")

    def __init__(self, pattern: SelectionPattern, source: PatternNode, complexity: int) -> None:
        self.pattern = pattern
        self.source = source
        self.complexity = complexity


class _Branch:
    """The source trees that begin with the same tests, in preorder. A node counts with its last predicate only."""

    __slots__ = ("after_predicate", "after_test", "ending")

    def __init__(self) -> None:
        self.after_test: dict[Test, _Branch] = {}
        self.after_predicate: dict[Record, _Branch] = {}
        self.ending: dict[str, list[_Entry]] = {}
        """By the last condition on the subtarget, the strongest first."""


def find_rivals(patterns: list[SelectionPattern], target: Target) -> dict[SelectionPattern, list[Record]]:
    """Returns the patterns of which every variant is covered by another record's, with those records."""
    entries: list[_Entry] = []
    for pattern in patterns:
        complexity = pattern.complexity
        entries += [_Entry(pattern, source, complexity) for source in pattern.variants or (pattern.source,)]
    entries.sort(key=_strength)
    root = _Branch()
    for entry in entries:
        _insert(root, entry.source).ending.setdefault(_conditions(entry.pattern, target)[-1], []).append(entry)
    found: dict[SelectionPattern, list[Record]] = {}
    reachable: set[SelectionPattern] = set()
    for entry in entries:
        rivals = [] if entry.pattern in reachable else _covering(root, entry, target)
        if rivals:
            found.setdefault(entry.pattern, []).extend(rivals)
        else:
            reachable.add(entry.pattern)
            found.pop(entry.pattern, None)
    return found


def needs_no_more(general: SelectionPattern, specific: SelectionPattern, target: Target) -> bool:
    """Whether each condition on the subtarget that `general` has is also one of `specific`."""
    if general.mode_condition and general.mode_condition != specific.mode_condition:
        return False
    if general.origin.condition == specific.origin.condition:
        return True
    return set(_conditions(general, target)) <= set(_conditions(specific, target))


def _conditions(pattern: SelectionPattern, target: Target) -> list[str]:
    """Starts with the empty condition, which every pattern has."""
    return ["", *[target.condition(predicate) for predicate in pattern.origin.predicates]]


def _strength(entry: _Entry) -> tuple[int, tuple[int, int]]:
    return -entry.complexity, entry.pattern.record.order()


def _covering(root: _Branch, own: _Entry, target: Target) -> list[Record]:
    rivals: list[Record] = []
    conditions = dict.fromkeys(_conditions(own.pattern, target))
    for branch in _follow([root], own.source):
        for condition in conditions:
            if condition in branch.ending:
                rivals += _strongest(branch.ending[condition], own, target)
    return rivals


def _strongest(others: list[_Entry], own: _Entry, target: Target) -> list[Record]:
    rivals: list[Record] = []
    for other in others[:_MOST_COMPARED]:
        if other.complexity < own.complexity or len(rivals) == _MOST_RIVALS:
            break
        record = other.pattern.record
        if record is own.pattern.record or not covers(other.source, own.source, {}):
            continue
        if needs_no_more(other.pattern, own.pattern, target):
            rivals.append(record)
    return rivals


def _insert(branch: _Branch, node: PatternNode) -> _Branch:
    if node.calls:
        predicate = node.calls[-1].predicate.record
        branch = branch.after_predicate.get(predicate) or branch.after_predicate.setdefault(predicate, _Branch())
    test = test_of(node)
    branch = branch.after_test.get(test) or branch.after_test.setdefault(test, _Branch())
    for child in tested_children(node):
        branch = _insert(branch, child)
    return branch


def _follow(branches: list[_Branch], node: PatternNode) -> list[_Branch]:
    """Returns where the branches lead once the node is matched: by any value, or by the same tests."""
    for call in node.calls:
        predicate = call.predicate.record
        branches = branches + [
            each.after_predicate[predicate] for each in branches if predicate in each.after_predicate
        ]
    test = test_of(node)
    reached = [branch.after_test[test] for branch in branches if test in branch.after_test]
    loose = any_value_test(node)
    if test == loose:
        return reached
    for child in tested_children(node):
        if reached:
            reached = _follow(reached, child)
    return reached + [branch.after_test[loose] for branch in branches if loose in branch.after_test]
