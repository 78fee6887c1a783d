"""Runs the steps of a chosen match that make nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.chains import input_chains
from td_lsp.isel.debugger.conditions.callbacks import Callbacks
from td_lsp.isel.debugger.dag import CHAIN, GLUE, UNKNOWN_TYPE, DagNode, Value, leaf, printed_type
from td_lsp.isel.debugger.logs.memory import memory_operand
from td_lsp.isel.debugger.trace import Trace
from td_lsp.isel.debugger.walk import Outcome
from td_lsp.isel.matcher import steps
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.operators.nodes import Transform


@dataclass(frozen=True)
class Emitted:
    replacements: dict[Value, Value]
    """What takes the place of the root's results, and of the chains of folded nodes."""
    chained: list[DagNode]


@dataclass(frozen=True)
class Workshop:
    """What the emissions for one DAG share."""

    callbacks: Callbacks
    identifiers: Iterator[str]
    entry: Value
    trace: Trace


def emit(root: DagNode, outcome: Outcome, workshop: Workshop) -> Emitted:
    return _Emission(root, outcome, workshop).run()


class _Emission:
    """The `Builder` of one match."""

    def __init__(self, root: DagNode, outcome: Outcome, workshop: Workshop) -> None:
        self._root = root
        self._outcome = outcome
        self._workshop = workshop
        self._chain = workshop.entry
        self._glue = outcome.match.glue
        self._chained: list[DagNode] = []
        self._computed: dict[DagNode, DagNode] = {}
        self._slots = list(outcome.match.slots)
        self._root_results: list[Value] = []

    def run(self) -> Emitted:
        for step in (*self._outcome.match.emits, self._outcome.finish):
            assert step.kind.emit is not None
            step.kind.emit(step, self)
        return Emitted(self._replacements(self._root_results), self._chained)

    def _replacements(self, results: list[Value]) -> dict[Value, Value]:
        replacements = {}
        for node in [*self._chained, self._root]:
            for result, name in enumerate(node.types):
                if name == CHAIN and not node.is_inline:
                    replacements[Value(node, result)] = self._chain
                elif node is self._root and name == GLUE and self._glue:
                    replacements[Value(node, result)] = self._glue
                elif node is self._root and result < len(results):
                    replacements[Value(node, result)] = results[result]
        return replacements

    def _read(self, slot: int) -> Value:
        node, result = self._slots[slot]
        if not node.id:
            if node not in self._computed:
                self._computed[node] = self._computed_by(node.name, node.types, node.operands[0])
            return Value(self._computed[node], result)
        return self._apart_from_root(self._slots[slot])

    def _apart_from_root(self, value: Value) -> Value:
        """The root is about to be replaced, so a result that refers to it gets a copy."""
        if value.node is not self._root:
            return value
        return Value(replace(self._root, id=next(self._workshop.identifiers)), value.result)

    def _computed_by(self, name: str, types: tuple[str, ...], subject: Value) -> DagNode:
        """Stands for what a function of the target makes of a value."""
        identifier = next(self._workshop.identifiers)
        if subject.node.is_inline:
            return DagNode(identifier, name, types, details=f"({subject})")
        return DagNode(identifier, name, types, [self._apart_from_root(subject)])

    def _type_name(self, wanted: TableType) -> str:
        possible = set(filter(None, wanted.possible(self._workshop.callbacks.condition)))
        return printed_type(possible.pop().name) if len(possible) == 1 else UNKNOWN_TYPE

    def make_integer(self, value_type: TableType, number: int, symbol: Record | None) -> None:
        name = self._type_name(value_type)
        self._slots.append(
            opcodes.target_constant(number, name)
            if symbol is None
            else leaf("TargetConstant", name, f"<{symbol.label}>")
        )

    def make_register(self, value_type: TableType, register: Record | None) -> None:
        self._slots.append(_register(register, self._type_name(value_type)))

    def convert_to_target(self, slot: int) -> None:
        self._slots.append(_as_target_constant(self._slots[slot]))

    def copy_to_register(self, slot: int, register: Record) -> None:
        copied = self._read(slot)
        operands = [self._chain, _register(register, copied.type), copied, *filter(None, [self._glue])]
        node = DagNode(next(self._workshop.identifiers), "CopyToReg", (CHAIN, GLUE), operands)
        self._chain, self._glue = Value(node, 0), Value(node, 1)

    def apply_transform(self, transform: Transform, slot: int) -> None:
        subject, name = self._read(slot), f"<{transform.record.label}>"
        known = self._workshop.callbacks.transform(transform.code, subject)
        self._slots.append(known or Value(self._computed_by(name, (UNKNOWN_TYPE,), subject)))

    def replace_root(self, slots: tuple[int, ...]) -> None:
        self._root_results = [self._read(slot) for slot in slots]

    def merge_chains(self, slots: tuple[int, ...]) -> None:
        self._chained = [self._slots[slot].node for slot in slots]
        chains = input_chains(self._chained)
        if len(chains) > 1:
            self._chain = Value(DagNode(next(self._workshop.identifiers), "TokenFactor", (CHAIN,), chains))
        elif chains:
            self._chain = chains[0]

    def make_node(
        self,
        instruction: Instruction,
        results: tuple[TableType, ...],
        slots: tuple[int, ...],
        flags: int,
        fixed_operands: int,
        is_morphed: bool,
    ) -> None:
        has_chain, gives_glue = bool(flags & steps.CHAIN), bool(flags & steps.GLUE_OUTPUT)
        operands = [self._read(slot) for slot in slots]
        if fixed_operands != steps.NOT_VARIADIC:
            operands += [extra for extra in self._root.operands[fixed_operands + has_chain :] if extra.type != GLUE]
        operands += [self._chain] * has_chain
        if flags & steps.GLUE_INPUT and self._glue:
            operands.append(self._glue)
        types = tuple(self._type_name(each) for each in results) + (CHAIN,) * has_chain + (GLUE,) * gives_glue
        keeps_id = is_morphed and self._root.id != self._root.leaf_text
        identifier = self._root.id if keeps_id else next(self._workshop.identifiers)
        node = DagNode(identifier, instruction.record.label, types, operands, opcode=opcodes.MACHINE)
        node.flags = self._root.flags if is_morphed else ()
        accesses = " ".join(filter(None, map(memory_operand, self._outcome.match.accesses)))
        if flags & steps.MEMORY_REFERENCES and accesses:
            node.details = f"<Mem:{accesses}>"
        if has_chain:
            self._chain = Value(node, len(results))
        if gives_glue:
            self._glue = Value(node, len(types) - 1)
        self._workshop.trace.made(node, is_morphed)
        (self._root_results if is_morphed else self._slots).extend(
            Value(node, result) for result in range(len(results))
        )


def _register(register: Record | None, value_type: str) -> Value:
    return leaf("Register", value_type, f" ${register.label.lower() if register else 'noreg'}")


def _as_target_constant(value: Value) -> Value:
    node = value.node
    if node.opcode not in (opcodes.CONSTANT, opcodes.REAL_CONSTANTS[0]):
        return value
    name = "TargetConstant" if node.opcode == opcodes.CONSTANT else "TargetConstantFP"
    return leaf(name, value.type, node.details, opcodes.opcode_key(name))
