"""Finds, among patterns with one root, those that may always win over another. It never compares all pairs."""

from td_lsp.analysis.record import Record
from td_lsp.isel.lints.covering import Test, covers, matches_any_value, rough_type, test_of, tested_children
from td_lsp.isel.patterns.pattern import SelectionPattern
from td_lsp.isel.patterns.tree import Node
from td_lsp.isel.target.model import Target


class _Branch:
    """The source trees that begin with the same tests, in preorder."""

    __slots__ = ("after_any", "after_test", "ending")

    def __init__(self) -> None:
        self.after_test: dict[Test, _Branch] = {}
        self.after_any: dict[int, _Branch] = {}
        self.ending: list[tuple[SelectionPattern, Node]] = []


def find_rivals(patterns: list[SelectionPattern], target: Target) -> dict[SelectionPattern, list[Record]]:
    """Returns the patterns of which every variant is covered by another record's, with those records."""
    root = _Branch()
    for pattern in patterns:
        for source in pattern.variants or (pattern.source,):
            _insert(root, source).ending.append((pattern, source))
    found: dict[SelectionPattern, list[Record]] = {}
    for pattern in patterns:
        rivals: list[Record] = []
        for source in pattern.variants or (pattern.source,):
            covering = _covering(root, pattern, source, target)
            if not covering:
                break
            rivals += covering
        else:
            found[pattern] = rivals
    return found


def needs_no_more(general: SelectionPattern, specific: SelectionPattern, target: Target) -> bool:
    """Whether each condition on the subtarget that `general` has is also one of `specific`."""
    if general.mode_condition and general.mode_condition != specific.mode_condition:
        return False
    if not general.terms.condition or general.terms.condition == specific.terms.condition:
        return True
    given = {"", *[target.condition(predicate) for predicate in specific.terms.predicates]}
    return all(target.condition(predicate) in given for predicate in general.terms.predicates)


def _covering(root: _Branch, pattern: SelectionPattern, source: Node, target: Target) -> list[Record]:
    rivals: list[Record] = []
    for branch in _follow([root], source):
        for other, tree in branch.ending:
            if other.record is pattern.record or not covers(tree, source, {}):
                continue
            if other.complexity >= pattern.complexity and needs_no_more(other, pattern, target):
                rivals.append(other.record)
    return rivals


def _insert(branch: _Branch, node: Node) -> _Branch:
    if matches_any_value(node):
        following = branch.after_any.get(rough_type(node))
        if following is None:
            following = branch.after_any[rough_type(node)] = _Branch()
        return following
    test = test_of(node)
    following = branch.after_test.get(test)
    if following is None:
        following = branch.after_test[test] = _Branch()
    for child in tested_children(node):
        following = _insert(following, child)
    return following


def _follow(branches: list[_Branch], node: Node) -> list[_Branch]:
    """Returns where the branches lead once the node is matched: by any value, or by the same tests."""
    rough = rough_type(node)
    reached = [branch.after_any[rough] for branch in branches if rough in branch.after_any]
    if matches_any_value(node):
        return reached
    test = test_of(node)
    inner = [branch.after_test[test] for branch in branches if test in branch.after_test]
    for child in tested_children(node):
        if inner:
            inner = _follow(inner, child)
    return reached + inner
