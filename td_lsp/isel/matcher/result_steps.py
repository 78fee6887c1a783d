"""The steps that build a pattern's result from what its match recorded."""

from td_lsp.analysis.records.reading import read_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.patterns import OPERAND_COUNT
from td_lsp.isel.matcher.context import InstructionFacts, MatcherContext
from td_lsp.isel.matcher.kind import Kind
from td_lsp.isel.matcher.kinds import emits
from td_lsp.isel.matcher.matchability import is_constant_operand
from td_lsp.isel.matcher.source_steps import Match
from td_lsp.isel.matcher.steps import (
    CHAIN,
    GLUE_INPUT,
    GLUE_OUTPUT,
    MEMORY_REFERENCES,
    NOT_VARIADIC,
    EmitNode,
    EmitValue,
)
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.isel.patterns.trees import kinds as node_kinds
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.places import fault_at
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.operators import properties


class Rewrite:
    """Adds to a match's steps, up to the one that ends the pattern."""

    def __init__(self, pattern: SelectionPattern, match: Match, context: MatcherContext) -> None:
        self._pattern = pattern
        self._match = match
        self._steps = match.steps
        self._context = context
        self._pool = context.pool
        self._source_traits = _all_properties(pattern.source)

    def add_steps(self) -> None:
        pattern = self._pattern
        if self._match.chain_slots:
            self._steps.append(self._pool.merge_chains(tuple(self._match.chain_slots)))
        values: list[int] = []
        self._emit(pattern.result, values, True)
        results = [values[position] for position in pattern.result_order] + values[len(pattern.result_order) :]
        count = len(pattern.source.types) + len(self._extra_registers())
        results = (results + [0] * count)[:count]
        last = self._steps[-1]
        if isinstance(last, EmitNode) and self._can_become_root(last, results):
            self._steps[-1] = self._pool.morph_node(pattern, last)
        else:
            self._steps.append(self._pool.complete_match(pattern, tuple(results)))

    def _can_become_root(self, node: EmitNode, results: list[int]) -> bool:
        """The matched root is changed in place if the node has its results in order, its chain and its glue."""
        traits = self._pattern.source.operator.properties
        if traits & properties.HAS_CHAIN and not node.flags & CHAIN:
            return False
        if traits & properties.OUT_GLUE and not node.flags & GLUE_OUTPUT:
            return False
        return all(slot == node.number + position for position, slot in enumerate(results))

    def _extra_registers(self) -> list[Record]:
        """Returns the physical registers that the pattern sets, but for the one that the instruction's type covers."""
        registers = self._pattern.implicit_results
        instruction = self._pattern.result.operator.instruction
        covered = None
        if registers and instruction is not None and self._context.target.implicit_type(instruction) is not None:
            covered = instruction.implicit_defs()[0]
        return [register for register in registers if register is not covered and register.derives("Register")]

    def _emit(self, node: PatternNode, values: list[int], is_root: bool = False) -> None:
        """Adds the steps that compute a node, and the slots of its values to `values`."""
        instruction, transform = node.operator.instruction, node.operator.transform
        if node.name:
            self._matched_value(node, values)
        elif instruction is not None:
            self._instruction(node, instruction, values, is_root)
        else:
            if transform is None:
                self._leaf(node)
            else:
                inputs: list[int] = []
                self._emit(node.children[0], inputs)
                self._steps.append(self._pool.apply_transform(inputs[0], transform))
            values.append(self._match.take_slot())

    def _matched_value(self, node: PatternNode, values: list[int]) -> None:
        slot = self._match.complex_slots.get(node.name)
        if slot is None:
            slot = self._match.slot_of(node.name)
            word = node.operator.word
            if not node.is_leaf and (word == "imm" or word == "fpimm"):
                self._steps.append(self._pool.plain(emits.CONVERT_TO_TARGET, slot))
                values.append(self._match.take_slot())
                return
        for offset in range(node.operator.width):
            values.append(slot + offset)

    def _leaf(self, node: PatternNode) -> None:
        kind, record, target = node.operator.kind, node.operator.record, self._context.target
        if record is None:
            self._value(emits.EMIT_INTEGER, self._pool.type_of(node, 0), self._constant(node), None)
        elif kind == node_kinds.REGISTER or kind == node_kinds.ZERO_REGISTER:
            self._value(
                emits.EMIT_REGISTER, self._pool.type_of(node, 0), 0, record if kind == node_kinds.REGISTER else None
            )
        elif kind == node_kinds.UNDEFINED_INPUT:
            undefined = target.instruction(self._context.builtin("IMPLICIT_DEF", node))
            types = (self._pool.type_of(node, 0),)
            self._steps.append(self._pool.emit_node(undefined, types, (), 0, NOT_VARIADIC, self._match.next_slot))
        else:
            symbol = read_record(record, "RegClass") if kind == node_kinds.REGISTER_OPERAND else record
            self._value(emits.EMIT_INTEGER, self._pool.plain_type(target.types().named("i32")), 0, symbol)

    def _constant(self, node: PatternNode) -> int:
        only = node.types[0].only
        if only is None or only.size >= 64 or not self._context.traits.extends_emitted_sign:
            return node.value
        width = only.size
        if width == 0:
            # LLVM extends from no bits where the type has no size, as iPTR has none.
            return 0
        sign = 1 << (width - 1)
        return (node.value + sign) % (2 * sign) - sign

    def _value(self, kind: Kind[EmitValue], value_type: TableType, number: int, symbol: Record | None) -> None:
        self._steps.append(self._pool.emit_value(kind, value_type, number, symbol))

    def _instruction(self, node: PatternNode, instruction: Instruction, values: list[int], is_root: bool) -> None:
        operands = self._operands(node, instruction)
        types = [self._pool.type_of(node, result) for result in range(len(node.types))]
        flags = self._memory_flags(self._context.facts(instruction), is_root)
        fixed_operands = NOT_VARIADIC
        if is_root:
            source = self._pattern.source
            for slot, register in self._match.register_inputs:
                self._steps.append(self._pool.copy_to_register(slot, register))
            if self._match.register_inputs or self._source_traits & (properties.IN_GLUE | properties.OPT_IN_GLUE):
                flags |= GLUE_INPUT
            if self._source_traits & properties.OUT_GLUE:
                flags |= GLUE_OUTPUT
            if source.operator.properties & properties.VARIADIC:
                fixed_operands = len(source.children)
            for register in self._extra_registers():
                types.append(self._pool.plain_type(self._context.target.first_register_type(register)))
        first = self._match.next_slot
        self._steps.append(self._pool.emit_node(instruction, tuple(types), operands, flags, fixed_operands, first))
        for value_type in types:
            if value_type.is_one_of("Other", "Glue"):
                break
            values.append(self._match.take_slot())

    def _operands(self, node: PatternNode, instruction: Instruction) -> tuple[int, ...]:
        operands: list[int] = []
        children = node.children
        used = 0
        for slot in node.operator.inputs:
            if slot.operand.has_default and (slot.is_skipped or used >= len(children)):
                for default in slot.defaults:
                    self._emit(default, operands)
                continue
            # Several children may fill one operand's parts, and one ComplexPattern may fill them all.
            end = len(operands) + slot.operand.width
            while len(operands) < end:
                if used == len(children):
                    message = f"The operands given to '{node.operator.label}' yield too few values for it"
                    raise fault_at(OPERAND_COUNT, node, message)
                start = len(operands)
                self._emit(children[used], operands)
                if children[used].operator.instruction is not None:
                    # Only its first result is passed on. Without any, LLVM passes slot 0.
                    operands[start:] = operands[start : start + 1] or [0]
                used += 1
        if instruction.is_variadic:
            for child in children[used:]:
                # LLVM only prints a complaint about a leaf that it cannot make, and goes on without it.
                if child.name or not child.is_leaf or is_constant_operand(child.operator):
                    self._emit(child, operands)
        return tuple(operands)

    def _memory_flags(self, facts: InstructionFacts, is_root: bool) -> int:
        flags = 0
        if self._source_traits & properties.MEM_OPERAND:
            # They go to the one instruction that loads or stores, and to the root if there is not just one.
            is_unique = self._count_accesses(self._pattern.result) == 1
            if facts.accesses_memory if is_unique else is_root:
                flags |= MEMORY_REFERENCES
        if self._source_traits & properties.HAS_CHAIN:
            has_chain = facts.has_chain
            if facts.needs_chain or (is_root if has_chain is None else has_chain):
                flags |= CHAIN
        return flags

    def _count_accesses(self, node: PatternNode) -> int:
        instruction = node.operator.instruction
        if instruction is None:
            return 0
        count = 1 if self._context.facts(instruction).accesses_memory else 0
        for child in node.children:
            count += self._count_accesses(child)
        return count


def _all_properties(node: PatternNode) -> int:
    traits = node.operator.properties
    for child in node.children:
        traits |= _all_properties(child)
    return traits
