"""Makes each distinct step once, and decides which steps count as equal."""

from typing import TypeVar

from td_lsp.analysis.records.record import Record
from td_lsp.isel.matcher.kind import Kind
from td_lsp.isel.matcher.kinds import checks, control, emits, predicates, results
from td_lsp.isel.matcher.steps import (
    IDENTITY_STRIDE,
    ApplyTransform,
    ComplexCheck,
    CopyToRegister,
    EmitNode,
    EmitValue,
    Finish,
    MorphNode,
    OpcodeCheck,
    PredicateCheck,
    Step,
    TypeCheck,
)
from td_lsp.isel.matcher.table_type import TableType, TypeKey, key_of
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.isel.patterns.types.typesets import TypeSet
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.operators.nodes import ComplexPattern, SDNode, Transform
from td_lsp.machine.target import Target
from td_lsp.machine.value_types import TypeByMode, ValueType

_AnyStep = TypeVar("_AnyStep", bound=Step)


class StepPool:
    """The steps of one table.

    Some differences do not make steps unequal. Most only show in comments, but LLVM also overlooks which result a
    type check reads and which operands a predicate gets.
    """

    def __init__(self, target: Target) -> None:
        self.traits = target.release.matcher
        self._target = target
        self._types: dict[TypeKey, TableType] = {}
        self._types_by_set: dict[TypeSet, TableType] = {}
        self._steps: dict[object, Step] = {}
        self._identities: dict[object, int] = {}
        self._moves: list[Step] = []
        self.move_parent = self.plain(control.MOVE_PARENT)

    def type_of(self, node: PatternNode, result: int) -> TableType:
        types = node.types[result]
        found = self._types_by_set.get(types)
        if found is None:
            found = self._types_by_set[types] = self._table_type(types.by_mode)
        return found

    def plain_type(self, value_type: ValueType) -> TableType:
        return self._table_type({DEFAULT_MODE: value_type})

    def _table_type(self, by_mode: TypeByMode) -> TableType:
        key = key_of(by_mode)
        if key not in self._types:
            self._types[key] = TableType(by_mode, self._target.modes())
        return self._types[key]

    def _add(self, key: object, step: _AnyStep, essence: object) -> _AnyStep:
        step.identity = self._identity(essence)
        self._steps[key] = step
        return step

    def _identity(self, essence: object) -> int:
        return self._identities.setdefault(essence, (len(self._identities) + 1) * IDENTITY_STRIDE)

    def plain(self, kind: Kind[Step], number: int = 0, text: str = "") -> Step:
        key = (kind, number, text)
        step = self._steps.get(key)
        if step is None:
            step = self._add(key, Step(kind, number, text), kind if kind is control.RECORD else key)
        return step

    def move_child(self, child: int) -> Step:
        while len(self._moves) <= child:
            self._moves.append(self.plain(control.MOVE_CHILD, len(self._moves)))
        return self._moves[child]

    def check_opcode(self, node: SDNode) -> Step:
        step = self._steps.get(node)
        if step is None:
            step = self._add(node, OpcodeCheck(checks.CHECK_OPCODE, node), node.opcode)
        return step

    def check_type(self, kind: Kind[TypeCheck], value_type: TableType, result: int) -> Step:
        key = (kind, value_type, result)
        step = self._steps.get(key)
        if step is None:
            compared = result if self.traits.tells_results_apart else 0
            step = self._add(key, TypeCheck(kind, value_type, result, compared), (kind, value_type))
        return step

    def check_predicate(self, predicate: Predicate, body: str, operands: tuple[int, ...]) -> Step:
        key = (predicate, operands)
        step = self._steps.get(key)
        if step is None:
            step = self._add(key, PredicateCheck(predicates.CHECK_PREDICATE, predicate, body, operands), predicate)
        return step

    def check_complex(self, pattern: ComplexPattern, slot: int, name: str, first: int, count: int) -> Step:
        key = (pattern, slot, name, first)
        step = self._steps.get(key)
        if step is None:
            check = ComplexCheck(predicates.CHECK_COMPLEX, pattern, slot, name, tuple(range(first, first + count)))
            step = self._add(key, check, (pattern, slot))
        return step

    def merge_chains(self, slots: tuple[int, ...]) -> Step:
        key = (emits.MERGE_CHAINS, slots)
        step = self._steps.get(key)
        if step is None:
            step = self._add(key, Step(emits.MERGE_CHAINS, 0, "", slots), key)
        return step

    def emit_value(self, kind: Kind[EmitValue], value_type: TableType, number: int, symbol: Record | None) -> Step:
        key = (kind, value_type, number, symbol)
        step = self._steps.get(key)
        if step is None:
            step = self._add(key, EmitValue(kind, value_type, number, symbol), key)
        return step

    def copy_to_register(self, slot: int, register: Record) -> Step:
        key = (slot, register)
        step = self._steps.get(key)
        if step is None:
            step = self._add(key, CopyToRegister(emits.COPY_TO_REGISTER, slot, register), key)
        return step

    def apply_transform(self, slot: int, transform: Transform) -> Step:
        key = (slot, transform)
        step = self._steps.get(key)
        if step is None:
            step = self._add(key, ApplyTransform(emits.TRANSFORM, slot, transform), key)
        return step

    def emit_node(
        self,
        instruction: Instruction,
        types: tuple[TableType, ...],
        operands: tuple[int, ...],
        flags: int,
        fixed_operands: int,
        first_result: int,
    ) -> Step:
        essence = (instruction, types, operands, flags, fixed_operands)
        key = (essence, first_result)
        step = self._steps.get(key)
        if step is None:
            node = EmitNode(results.EMIT_NODE, instruction, types, operands, flags, fixed_operands, first_result)
            step = self._add(key, node, essence)
        return step

    def morph_node(self, pattern: SelectionPattern, node: EmitNode) -> Step:
        """Two patterns that make the same node in the same way are equal, so the later one leaves the table."""
        step = MorphNode(results.MORPH_NODE, pattern, node)
        step.identity = node.identity + 1
        return step

    def complete_match(self, pattern: SelectionPattern, slots: tuple[int, ...]) -> Step:
        step = Finish(results.COMPLETE_MATCH, pattern, slots)
        step.identity = self._identity(pattern)
        return step
