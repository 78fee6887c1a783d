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
from td_lsp.isel.matcher import kinds, steps
from td_lsp.isel.matcher.steps import ApplyTransform, CopyToRegister, EmitNode, EmitValue, Step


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
    def __init__(self, root: DagNode, outcome: Outcome, workshop: Workshop) -> None:
        self._root = root
        self._outcome = outcome
        self._workshop = workshop
        self._chain = workshop.entry
        self._glue = outcome.match.glue
        self._chained: list[DagNode] = []
        self._computed: dict[DagNode, DagNode] = {}
        self._slots = list(outcome.match.slots)

    def run(self) -> Emitted:
        for step in self._outcome.match.emits:
            self._perform(step)
        finish = self._outcome.finish
        if finish.node is None:
            results = [self._read(slot) for slot in finish.slots]
        else:
            results = self._machine_node(finish.node, is_morphed=True)
        return Emitted(self._replacements(results), self._chained)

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

    def _perform(self, step: Step) -> None:
        if isinstance(step, EmitNode):
            self._slots += self._machine_node(step, is_morphed=False)
        elif isinstance(step, EmitValue):
            self._slots.append(_value(step))
        elif isinstance(step, CopyToRegister):
            copied = self._read(step.number)
            operands = [self._chain, _register(step.register, copied.type), copied, *filter(None, [self._glue])]
            node = DagNode(next(self._workshop.identifiers), "CopyToReg", (CHAIN, GLUE), operands)
            self._chain, self._glue = Value(node, 0), Value(node, 1)
        elif isinstance(step, ApplyTransform):
            subject, name = self._read(step.number), f"<{step.transform.record.label}>"
            known = self._workshop.callbacks.transform(step.transform.code, subject)
            self._slots.append(known or Value(self._computed_by(name, (UNKNOWN_TYPE,), subject)))
        elif step.kind is kinds.CONVERT_TO_TARGET:
            self._slots.append(_as_target_constant(self._slots[step.number]))
        else:
            self._merge_chains(step)

    def _merge_chains(self, step: Step) -> None:
        self._chained = [self._slots[slot].node for slot in step.slots]
        chains = input_chains(self._chained)
        if len(chains) > 1:
            self._chain = Value(DagNode(next(self._workshop.identifiers), "TokenFactor", (CHAIN,), chains))
        elif chains:
            self._chain = chains[0]

    def _machine_node(self, step: EmitNode, is_morphed: bool) -> list[Value]:
        has_chain, gives_glue = bool(step.flags & steps.CHAIN), bool(step.flags & steps.GLUE_OUTPUT)
        operands = [self._read(slot) for slot in step.slots]
        if step.fixed_operands != steps.NOT_VARIADIC:
            operands += [
                extra for extra in self._root.operands[step.fixed_operands + has_chain :] if extra.type != GLUE
            ]
        operands += [self._chain] * has_chain
        if step.flags & steps.GLUE_INPUT and self._glue:
            operands.append(self._glue)
        types = tuple(printed_type(each.name) for each in step.types) + (CHAIN,) * has_chain + (GLUE,) * gives_glue
        keeps_id = is_morphed and self._root.id != self._root.leaf_text
        identifier = self._root.id if keeps_id else next(self._workshop.identifiers)
        node = DagNode(identifier, step.instruction.record.label, types, operands, opcode=opcodes.MACHINE)
        node.flags = self._root.flags if is_morphed else ()
        accesses = " ".join(filter(None, map(memory_operand, self._outcome.match.accesses)))
        if step.flags & steps.MEMORY_REFERENCES and accesses:
            node.details = f"<Mem:{accesses}>"
        if has_chain:
            self._chain = Value(node, len(step.types))
        if gives_glue:
            self._glue = Value(node, len(types) - 1)
        self._workshop.trace.made(node, is_morphed)
        return [Value(node, result) for result in range(len(step.types))]


def _value(step: EmitValue) -> Value:
    value_type = printed_type(step.type.name)
    if step.kind is kinds.EMIT_REGISTER:
        return _register(step.symbol, value_type)
    if step.symbol is None:
        return opcodes.target_constant(step.number, value_type)
    return leaf("TargetConstant", value_type, f"<{step.symbol.label}>")


def _register(register: Record | None, value_type: str) -> Value:
    return leaf("Register", value_type, f" ${register.label.lower() if register else 'noreg'}")


def _as_target_constant(value: Value) -> Value:
    node = value.node
    if node.opcode not in (opcodes.CONSTANT, opcodes.REAL_CONSTANTS[0]):
        return value
    name = "TargetConstant" if node.opcode == opcodes.CONSTANT else "TargetConstantFP"
    return leaf(name, value.type, node.details, opcodes.opcode_key(name))
