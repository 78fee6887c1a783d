"""Type inference: applies every constraint of a tree until no type set shrinks any more.

The result depends on the order of the constraints, since an unknown type becomes "any legal type" on first contact and
iPTR is a wildcard. So the order is llvm-tblgen's; only nodes around which nothing changed are skipped.
"""

from typing import Final

from td_lsp.analysis.faults import Fault, fault, over_limit
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.patterns import CANNOT_INFER_TYPE
from td_lsp.base.spans import Span
from td_lsp.isel.patterns.explaining.contradictions import Clash, explain
from td_lsp.isel.patterns.explaining.names import unbound_name_fault
from td_lsp.isel.patterns.inference import operand_checks
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import place_of
from td_lsp.isel.patterns.trees.tree import PatternNode, Scope, subject
from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.constraints import Constraint, Step
from td_lsp.isel.patterns.types.context import TypeContext
from td_lsp.isel.patterns.types.relations import relate
from td_lsp.isel.patterns.types.typesets import TypeSet

_NODES_PER_VARIANT: Final = 25
_MOST_PASSES: Final = 10_000


class Unexplained(Exception):
    """Types contradict each other. To learn why, infer again with a log."""


class Forest:
    """The alternatives of one side of a pattern, and their nodes by name."""

    def __init__(self, trees: list[PatternNode]) -> None:
        self.trees = trees
        self.names: dict[str, list[PatternNode]] = {}
        self.has_bitconvert = False
        self.settled_at = -1
        for tree in trees:
            self._collect(tree)

    def _collect(self, node: PatternNode) -> None:
        if node.name:
            same = self.names.get(node.name)
            if same is None:
                self.names[node.name] = [node]
            else:
                same.append(node)
        if node.children:
            self.has_bitconvert = self.has_bitconvert or node.operator.word == "bitconvert"
            for child in node.children:
                self._collect(child)


class Inference:
    """The work on one record. Its clock ticks whenever a type changes."""

    def __init__(self, context: TypeContext, is_logging: bool, fragment: Record | None) -> None:
        self.context = context
        self.space = context.space
        self.is_logging = is_logging
        self.fragment = fragment
        self.is_lenient = False
        """Whether a type set may become empty."""
        self.is_probing = False
        """Whether to ignore the types of registers and ComplexPatterns, which the matcher can't rely on."""
        self.clock = 0
        self.scopes: list[Scope] = []
        self._budget = context.limits.variants * _NODES_PER_VARIANT

    def spend(self, nodes: int, span: Span) -> None:
        self._budget -= nodes
        if self._budget < 0:
            what = f"This pattern grows past {_NODES_PER_VARIANT} nodes for each variant that it may have"
            raise over_limit(span, what, self.context.limits.variants, "variants")

    def settle(self, forest: Forest, bound: Forest | None) -> bool:
        """Returns whether every type is decided. Names take their types from `bound`, which must have them all."""
        passes = 0
        while forest.settled_at != self.clock:
            forest.settled_at = self.clock
            for index, tree in enumerate(forest.trees):
                self.visit(tree)
                if forest.has_bitconvert:
                    forest.trees[index] = self._without_trivial_casts(tree)
            for name, nodes in forest.names.items():
                if bound is not None:
                    self._bind(forest, nodes, bound, name)
                for index in range(1, len(nodes)):
                    self.tie(nodes[index - 1], 0, nodes[index], 0, self.context.same_name)
            passes += 1
            if passes > _MOST_PASSES:
                raise _restless(forest.trees[0])
        return all(_is_settled(tree) for tree in forest.trees)

    def settle_tree(self, tree: PatternNode) -> None:
        """Leaves names and bitconverts alone."""
        for _ in range(_MOST_PASSES):
            clock = self.clock
            self.visit(tree)
            if self.clock == clock:
                return
        raise _restless(tree)

    def visit(self, node: PatternNode) -> None:
        """Makes one pass over a tree."""
        operator = node.operator
        kind = operator.kind
        if kind >= kinds.FIRST_LEAF:
            if node.changed_at > node.checked_at and kind != kinds.INTRINSIC_ID:
                node.checked_at = self.clock
                self._leaf(node)
            return
        if node.checked_at < 0:
            operand_checks.check_operands(node)
        if kind == kinds.INSTRUCTION and self._is_due(node):
            self._instruction(node)
        for child in node.children:
            self.visit(child)
        if kind != kinds.INSTRUCTION and self._is_due(node):
            if operator.stated is not None and not self.is_probing:
                self.narrow(node, 0, operator.stated)
            for constraint in operator.constraints:
                self._apply(node, constraint)

    def narrow(self, node: PatternNode, result: int, constraint: Constraint) -> None:
        """Holds one result to the types of a constraint."""
        if result >= len(node.types):
            raise operand_checks.void_fault(node)
        current = node.types[result]
        merged = current.merges.get(constraint.types) or self.space.merge(current, constraint.types)
        if merged.is_empty and not self.is_lenient:
            raise self._contradiction(Clash(constraint, node, result, None, 0))
        if merged is not current:
            self.change(node, result, merged, constraint, None, 0)

    def follow(
        self, node: PatternNode, result: int, leader: PatternNode, leader_result: int, constraint: Constraint
    ) -> None:
        """Holds one result to the types of another."""
        current = node.types[result]
        wanted = leader.types[leader_result]
        merged = current if current is wanted else self.space.merge(current, wanted)
        if merged.is_empty and not self.is_lenient:
            raise self._contradiction(Clash(constraint, node, result, leader, leader_result))
        if merged is not current:
            self.change(node, result, merged, constraint, leader, leader_result)

    def tie(
        self, first: PatternNode, first_result: int, second: PatternNode, second_result: int, constraint: Constraint
    ) -> None:
        if not first.types or not second.types:
            raise operand_checks.void_fault(second if first.types else first)
        if first.types[first_result] is second.types[second_result] and not first.types[first_result].is_empty:
            return
        self.follow(first, first_result, second, second_result, constraint)
        self.follow(second, second_result, first, first_result, constraint)

    def change(
        self, node: PatternNode, result: int, types: TypeSet, why: Constraint, basis: PatternNode | None, other: int
    ) -> None:
        if self.is_logging:
            step = Step(why, subject(node), place_of(node), result, types)
            step.previous = node.history
            step.basis = None if basis is None else basis.history
            step.basis_result = other
            step.fragment = self.fragment
            node.history = step
        before = node.types
        node.types = types.alone if len(before) == 1 else (*before[:result], types, *before[result + 1 :])
        self.touch(node)

    def touch(self, node: PatternNode) -> None:
        """Makes the constraints at a node and at its parent due again."""
        self.clock += 1
        node.changed_at = self.clock

    def _is_due(self, node: PatternNode) -> bool:
        """Whether a type at the node or its operands changed since its constraints were last applied."""
        since = node.checked_at
        latest = node.changed_at
        for child in node.children:
            if child.changed_at > latest:
                latest = child.changed_at
        if latest <= since:
            return False
        node.checked_at = self.clock
        return True

    def _leaf(self, node: PatternNode) -> None:
        operator = node.operator
        if operator.kind == kinds.INTEGER:
            self._relate(node, 0, None, 0, self.context.constant, self.space.unknown)
            operand_checks.check_range(node, self.context)
        elif operator.kind == kinds.UNKNOWN_LEAF:
            raise operand_checks.unknown_leaf_fault(node)
        else:
            constraint = operator.stated if node.name else operator.stated_unnamed
            if constraint is not None and not (self.is_probing and _is_unchecked(operator.kind, constraint)):
                self.narrow(node, 0, constraint)

    def _apply(self, owner: PatternNode, constraint: Constraint) -> None:
        kind, position = constraint.kind, constraint.position
        node = owner if position < 0 else owner.children[position]
        result = -1 - position if position < 0 else 0
        if kind == constraints.FIXED:
            self.narrow(node, result, constraint)
        elif constraints.FIRST_RELATION <= kind < constraints.SMALLER:
            self._relate(node, result, None, 0, constraint, constraint.types)
        else:
            other = owner if constraint.other < 0 else owner.children[constraint.other]
            other_result = -1 - constraint.other if constraint.other < 0 else 0
            if kind == constraints.SAME_AS:
                self.tie(node, result, other, other_result, constraint)
            elif kind == constraints.TYPE_SMALLER:
                self._type_smaller(owner, node, other, other_result, constraint)
            else:
                self._relate(node, result, other, other_result, constraint, other.types[other_result])

    def _relate(
        self,
        node: PatternNode,
        result: int,
        other: PatternNode | None,
        index: int,
        constraint: Constraint,
        second: TypeSet,
    ) -> None:
        """`second` is the type of result `index` of the other node, or else the constraint's own."""
        first = node.types[result]
        narrowed = relate(self.space, constraint.kind, first, second)
        if not narrowed or ((narrowed[0].is_empty or narrowed[1].is_empty) and not self.is_lenient):
            raise self._contradiction(Clash(constraint, node, result, other, index))
        if narrowed[0] is not first:
            self.change(node, result, narrowed[0], constraint, other, index)
        if narrowed[1] is not second and other is not None:
            self.change(other, index, narrowed[1], constraint, node, result)

    def _type_smaller(
        self, owner: PatternNode, operand: PatternNode, big: PatternNode, result: int, constraint: Constraint
    ) -> None:
        """The operand names a type, rather than having one."""
        named = operand.operator.stated
        if operand.operator.kind != kinds.VALUE_TYPE or named is None:
            raise operand_checks.type_operand_fault(owner, operand)
        narrowed = relate(self.space, constraint.kind, named.types, big.types[result])
        if not narrowed or ((narrowed[0].is_empty or narrowed[1].is_empty) and not self.is_lenient):
            raise self._contradiction(Clash(constraint, operand, 0, big, result))
        if narrowed[1] is not big.types[result]:
            self.change(big, result, narrowed[1], constraint, None, 0)

    def _instruction(self, node: PatternNode) -> None:
        operator = node.operator
        for constraint in operator.constraints:
            if constraint.kind == constraints.UNTYPED_OPERAND:
                raise operand_checks.untyped_operand_fault(node, node, constraint)
            self.narrow(node, -1 - constraint.position, constraint)
        if operator.word == "INSERT_SUBREG" and node.children:
            same = Constraint(constraints.SAME_AS, self.space.unknown, operator.record, -1, 0)
            self.tie(node, 0, node.children[0], 0, same)
        for index, constraint in enumerate(operand_checks.input_constraints(node)):
            if not constraint.types.is_unknown:
                self.narrow(node.children[index], 0, constraint)

    def _bind(self, forest: Forest, nodes: list[PatternNode], bound: Forest, name: str) -> None:
        leaders = bound.names.get(name)
        if leaders is None:
            raise unbound_name_fault(nodes[0], bound.names, forest.names)
        for node in nodes:
            kind = node.operator.kind
            # A result that is just a register may change its type, as a bitconvert does.
            if node is forest.trees[0] and (kind == kinds.REGISTER_CLASS or kind == kinds.REGISTER_OPERAND):
                continue
            if node.types and leaders[0].types:
                self.follow(node, 0, leaders[0], 0, self.context.same_name)

    def _without_trivial_casts(self, node: PatternNode) -> PatternNode:
        """Drops each unnamed bitconvert from a type to itself."""
        if node.operator.word == "bitconvert" and not node.name and node.children and node.types:
            types, child = node.types[0], node.children[0]
            if types.is_exact and not types.is_unknown and child.types and types.meaning is child.types[0].meaning:
                if node.calls and self.context.traits.refuses_tested_casts:
                    raise operand_checks.trivial_cast_fault(node, self.context)
                self.touch(child)
                return self._without_trivial_casts(child)
        for index, child in enumerate(node.children):
            if child.children:
                node.children[index] = self._without_trivial_casts(child)
        return node

    def _contradiction(self, clash: Clash) -> Exception:
        return Fault(explain(self.context, clash)) if self.is_logging else Unexplained()


def _restless(tree: PatternNode) -> Fault:
    return fault(CANNOT_INFER_TYPE, tree.span, "Could not infer types here: they never settle")


def _is_settled(node: PatternNode) -> bool:
    is_settled = True
    for types in node.types:
        is_settled = is_settled and types.is_settled
    for child in node.children:
        is_settled = is_settled and _is_settled(child)
    return is_settled


def _is_unchecked(kind: int, constraint: Constraint) -> bool:
    """Whether a leaf's type is one that its operand in the DAG need not have."""
    return constraint.source is not None and kind != kinds.OPERAND and kind != kinds.POINTER_CLASS
