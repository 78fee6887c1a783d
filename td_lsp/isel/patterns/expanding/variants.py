"""The other ways to write a source: commuted and reassociated."""

from itertools import product
from typing import Final

from td_lsp.analysis.faults import over_limit
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode, same_types
from td_lsp.machine.operators.properties import ASSOCIATIVE

_FINGERPRINT_MASK: Final = (1 << 40) - 1
# With three operands: each ordered pair, and the one that is left.
_PAIRINGS: Final = ((0, 1, 2), (1, 0, 2), (0, 2, 1), (2, 0, 1), (1, 2, 0), (2, 1, 0))


def variants_of(source: PatternNode, limit: int) -> tuple[PatternNode, ...]:
    """Returns nothing if there is only one way."""
    if not _can_vary(source):
        return ()
    variants = _Variation(source, limit).of(source)
    return tuple(variants) if len(variants) > 1 else ()


def _can_vary(node: PatternNode) -> bool:
    if not node.children:
        return False
    operator = node.operator
    if operator.is_commutative or operator.properties & ASSOCIATIVE:
        return True
    return any(_can_vary(child) for child in node.children)


def _is_immediate(node: PatternNode) -> bool:
    kind = node.operator.kind
    if kind == kinds.SDNODE:
        return node.operator.word == "imm"
    return kind == kinds.INTEGER or kind == kinds.ALL_ONES or kind == kinds.ALL_ZEROS


def immediate_on_left(node: PatternNode, children: list[PatternNode]) -> PatternNode | None:
    """Returns an operand that can't stand where it does: the DAG keeps a commutative node's constant last."""
    if node.operator.is_commutative and children and not _is_immediate(children[-1]):
        for child in children:
            if _is_immediate(child):
                return child
    return None


def repeated_names(source: PatternNode) -> set[str]:
    """Returns the names that tie two leaves together. Only those tell one tree from another."""
    seen: set[str] = set()
    repeated: set[str] = set()
    for node in source.preorder():
        if node.name and node.operator.kind >= kinds.FIRST_LEAF and node.operator.record is not None:
            (repeated if node.name in seen else seen).add(node.name)
    return repeated


def fingerprint(node: PatternNode) -> int:
    """Is equal for trees that match the same."""
    value = node.operator.number + node.value % 1009 + len(node.calls) * 7
    for types in node.types:
        value = (value * 8191 + types.meaning.number) & _FINGERPRINT_MASK
    for child in node.children:
        value = (value * 65599 + fingerprint(child)) & _FINGERPRINT_MASK
    return value


def matches_the_same(tree: PatternNode, other: PatternNode, repeated: set[str]) -> bool:
    """`repeated` holds the repeated names of `tree`. As in llvm-tblgen, those of `other` don't count."""
    if tree is other:
        return True
    if tree.operator is not other.operator or tree.value != other.value or tree.transform is not other.transform:
        return False
    if len(tree.children) != len(other.children) or len(tree.calls) != len(other.calls) or not same_types(tree, other):
        return False
    for index, call in enumerate(tree.calls):
        if call.predicate is not other.calls[index].predicate or call.scope is not other.calls[index].scope:
            return False
    if tree.operator.kind >= kinds.FIRST_LEAF:
        return tree.name == other.name or tree.name not in repeated or tree.operator.record is None
    return all(matches_the_same(child, other.children[index], repeated) for index, child in enumerate(tree.children))


class DistinctTrees:
    def __init__(self) -> None:
        self.trees: list[PatternNode] = []
        self._by_fingerprint: dict[int, list[PatternNode]] = {}

    def add(self, tree: PatternNode) -> None:
        self._by_fingerprint.setdefault(fingerprint(tree), []).append(tree)

    def add_if_new(self, tree: PatternNode, repeated: set[str]) -> bool:
        alike = self._by_fingerprint.setdefault(fingerprint(tree), [])
        for other in alike:
            if matches_the_same(tree, other, repeated):
                return False
        alike.append(tree)
        self.trees.append(tree)
        return True


class _Variation:
    def __init__(self, source: PatternNode, limit: int) -> None:
        self._repeated = repeated_names(source)
        self._limit = limit
        self._span = source.span

    def of(self, node: PatternNode) -> list[PatternNode]:
        if node.operator.kind == kinds.COMPLEX_CALL or not _can_vary(node):
            return [node]
        found = DistinctTrees()
        linked = _linked_operands(node) if node.operator.properties & ASSOCIATIVE else []
        # More than three would make too many.
        if len(linked) == 3:
            self._reassociate(node, [self.of(operand) for operand in linked], found)
            return found.trees
        choices = [self.of(child) for child in node.children]
        self._combine(node, choices, found)
        first = 0 if node.operator.identifier is None else 1
        swapped = node.children[first : first + 2]
        has_register = any(child.operator.kind == kinds.REGISTER for child in swapped)
        if node.operator.is_commutative and len(swapped) == 2 and not has_register:
            choices[first], choices[first + 1] = choices[first + 1], choices[first]
            self._combine(node, choices, found)
        return found.trees

    def _reassociate(self, node: PatternNode, operands: list[list[PatternNode]], found: DistinctTrees) -> None:
        pairs = []
        for left, right, rest in _PAIRINGS:
            pair = DistinctTrees()
            self._combine(node, [operands[left], operands[right]], pair)
            pairs.append((pair.trees, operands[rest]))
        for trees, remaining in pairs:
            self._combine(node, [trees, remaining], found)
        for trees, remaining in pairs:
            self._combine(node, [remaining, trees], found)

    def _combine(self, node: PatternNode, choices: list[list[PatternNode]], found: DistinctTrees) -> None:
        count = 1
        for choice in choices:
            count *= len(choice)
        self._hold_to_limit(count)
        for combination in product(*choices):
            children = list(combination)
            if immediate_on_left(node, children) is None:
                found.add_if_new(node.with_children(children), self._repeated)
        self._hold_to_limit(len(found.trees))

    def _hold_to_limit(self, count: int) -> None:
        if count > self._limit:
            raise over_limit(self._span, "This pattern has too many variants", self._limit, "variants")


def _linked_operands(node: PatternNode) -> list[PatternNode]:
    """Returns the operands of a run of one associative operator. A name or a predicate ends the run."""
    if node.name or node.calls or node.transform is not None or len(node.children) < 2:
        return [node]
    operands = []
    for child in node.children[:2]:
        operands.extend(_linked_operands(child) if child.operator is node.operator else [child])
    return operands
