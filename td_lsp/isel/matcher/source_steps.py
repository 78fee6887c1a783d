"""The steps that recognise a pattern's source tree."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.matcher.context import MatcherContext
from td_lsp.isel.matcher.kinds import checks, control, predicates
from td_lsp.isel.matcher.matchability import is_masking
from td_lsp.isel.matcher.steps import Step
from td_lsp.isel.patterns.trees import kinds as node_kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.printing import integer_of
from td_lsp.isel.patterns.trees.tree import INTRINSIC_NODES, PatternNode, PredicateCall, Scope
from td_lsp.machine.operators import properties

_UNBOUND: Final = 0xFFFF_FFFF
_ANY_INPUT_GLUE: Final = properties.IN_GLUE | properties.OPT_IN_GLUE
_NO_SLOTS: Final[tuple[int, ...]] = ()


class Match:
    """Walks a source tree. Afterwards it knows the steps, and what they leave in which slot."""

    def __init__(self, pattern: SelectionPattern, context: MatcherContext) -> None:
        self.steps: list[Step] = []
        self.next_slot = 0
        self.slots: dict[str, int] = {}
        # The first of the slots that a ComplexPattern fills for a name.
        self.complex_slots: dict[str, int] = {}
        self.chain_slots: list[int] = []
        self.register_inputs: list[tuple[int, Record]] = []
        self._context = context
        self._pool = context.pool
        self._root = pattern.source
        self._type_checks = context.type_tests(pattern)
        self._visited = 0
        self._complex_uses: list[tuple[PatternNode, int]] = []
        self._visit(pattern.source, 0)
        condition = pattern.condition
        if condition:
            self.steps.append(self._pool.plain(predicates.CHECK_CONDITION, 0, condition))
        # ComplexPatterns are the dearest checks, so they come last.
        for node, slot in self._complex_uses:
            self._run_complex(node, slot)

    def take_slot(self) -> int:
        self.next_slot += 1
        return self.next_slot - 1

    def slot_of(self, name: str) -> int:
        """LLVM accepts a name that is lost, such as that of a nested fragment, and writes slot -1 for it."""
        return self.slots.get(name, _UNBOUND)

    def _visit(self, node: PatternNode, depth: int) -> None:
        unproven_types = self._type_checks[self._visited]
        self._visited += 1
        if node.aliases:
            names = [node.name] if node.name else []
            names.extend([_scoped_name(alias.scope, alias.name) for alias in node.aliases])
            if not self._bind_all(names):
                return
        elif node.name and not self._bind(node.name):
            return
        if node.is_leaf:
            self._leaf(node)
        elif node.operator.kind == node_kinds.COMPLEX_CALL:
            if self._bind(":".join([node.operator.name] + [child.name for child in node.children])):
                self._complex_uses.append((node, self.next_slot - 1))
        else:
            self._operator(node, depth)
        for call in node.calls:
            body = self._context.matchable.predicate_codes.of(call.predicate)
            self.steps.append(self._pool.check_predicate(call.predicate, body, self._predicate_operands(call)))
        for result in range(len(node.types)):
            if unproven_types >> result & 1:
                self.steps.append(self._pool.check_type(checks.CHECK_TYPE, self._pool.type_of(node, result), result))

    def _bind(self, name: str) -> bool:
        """Records the current node, or checks that it is the one that already has the name. Says whether it is new."""
        slot = self.slots.get(name)
        if slot is not None:
            self.steps.append(self._pool.plain(checks.CHECK_SAME, slot))
            return False
        self.slots[name] = self._record("$" + name)
        return True

    def _bind_all(self, names: list[str]) -> bool:
        known = [name for name in names if name in self.slots]
        first = known[0] if known else names[0]
        is_new = self._bind(first)
        for name in names:
            self.slots[name] = self.slots[first]
        return is_new

    def _record(self, purpose: str) -> int:
        self.steps.append(self._pool.plain(control.RECORD, self.next_slot, purpose))
        return self.take_slot()

    def _predicate_operands(self, call: PredicateCall) -> tuple[int, ...]:
        scope = call.scope
        if scope is None:
            return _NO_SLOTS
        return tuple([self.slot_of(_scoped_name(scope, name)) for name in call.predicate.arguments])

    def _leaf(self, node: PatternNode) -> None:
        kind, record = node.operator.kind, node.operator.record
        if kind == node_kinds.INTEGER or kind == node_kinds.INTRINSIC_ID:
            self.steps.append(self._pool.plain(checks.CHECK_INTEGER, integer_of(node, self._context.target)))
        elif kind == node_kinds.ALL_ONES or kind == node_kinds.ALL_ZEROS:
            check = checks.CHECK_ALL_ONES if kind == node_kinds.ALL_ONES else checks.CHECK_ALL_ZEROS
            self.steps.append(self._pool.plain(check))
        elif kind == node_kinds.COMPLEX_LEAF:
            self._complex_uses.append((node, self.slots[node.name]))
        elif kind == node_kinds.CONDITION_CODE:
            self.steps.append(self._pool.plain(checks.CHECK_CONDITION_CODE, 0, node.operator.name))
        elif kind == node_kinds.REGISTER and record is not None:
            self.register_inputs.append((self._record("physreg input " + record.name), record))
        elif kind == node_kinds.VALUE_TYPE and record is not None and not node.name:
            named = self._pool.plain_type(self._context.target.types().of(record))
            self.steps.append(self._pool.check_type(checks.CHECK_VALUE_TYPE, named, 0))

    def _operator(self, node: PatternNode, depth: int) -> None:
        sdnode = node.operator.sdnode
        assert sdnode is not None, "a source has no other operators"
        has_mask = is_masking(node)
        if sdnode.opcode == "ISD::UNDEF" and self._context.traits.has_undef_check:
            self.steps.append(self._pool.plain(checks.CHECK_UNDEF))
        elif not has_mask or depth == 0:
            self.steps.append(self._pool.check_opcode(sdnode))
        if has_mask:
            # The combiner drops known bits from masks, so they are matched leniently.
            mask_check = checks.CHECK_AND_MASK if node.operator.word == "and" else checks.CHECK_OR_MASK
            self.steps.append(self._pool.plain(mask_check, node.children[1].value))
            self._visit_operand(0, node.children[0], depth)
            return
        traits = node.operator.properties
        if traits & properties.MEM_OPERAND:
            self.steps.append(self._pool.plain(control.RECORD_MEMORY))
        operand = 0
        if traits & properties.HAS_CHAIN:
            operand = 1
            self.chain_slots.append(self._record(f"'{node.operator.name}' chained node"))
            if depth > 1 or (depth == 1 and _has_other_inputs(self._root)):
                self.steps.append(self._pool.plain(checks.CHECK_FOLDABLE))
        if traits & properties.OUT_GLUE and depth > 0:
            # LLVM records this node without counting its slot.
            self._record(f"'{node.operator.name}' glue output node")
            self.next_slot -= 1
        if traits & _ANY_INPUT_GLUE:
            self.steps.append(self._pool.plain(control.CAPTURE_GLUE))
        for child in node.children:
            self._visit_operand(operand, child, depth)
            operand += 1

    def _visit_operand(self, operand: int, child: PatternNode, depth: int) -> None:
        self.steps.append(self._pool.move_child(operand))
        self._visit(child, depth + 1)
        self.steps.append(self._pool.move_parent)

    def _run_complex(self, node: PatternNode, slot: int) -> None:
        pattern = node.operator.complex
        assert pattern is not None
        first = self.next_slot
        if node.is_leaf:
            self.complex_slots[node.name] = first
        for child in node.children:
            self.complex_slots[child.name] = first
            first += child.operator.width
        self.steps.append(self._pool.check_complex(pattern, slot, node.name, self.next_slot, pattern.num_operands))
        self.next_slot += pattern.num_operands
        if pattern.properties & properties.HAS_CHAIN:
            self.chain_slots.append(self.take_slot())


def _scoped_name(scope: Scope, name: str) -> str:
    return f"pred:{scope.number}:{name}"


def _has_other_inputs(root: PatternNode) -> bool:
    """If so, folding an operand with a chain into the root could make a cycle."""
    sdnode = root.operator.sdnode
    if sdnode is None or sdnode.record.name in INTRINSIC_NODES:
        return True
    return sdnode.num_operands > 1 or sdnode.properties & (properties.HAS_CHAIN | _ANY_INPUT_GLUE) != 0
