"""Gives the nodes of a log their meaning in one target."""

from functools import cached_property

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.dag import CHAIN, UNKNOWN_TYPE, Dag, DagNode, Value, operands_first, unseen
from td_lsp.isel.debugger.opcodes import opcode_key
from td_lsp.machine.operators.intrinsics import Intrinsic, name_in_ir
from td_lsp.machine.target import Target


class Vocabulary:
    def __init__(self, program: Program, target: Target) -> None:
        self._program = program
        self._target = target

    def bind(self, dag: Dag) -> list[str]:
        """Sets each node's opcode, and returns remarks on what does not fit the target."""
        for node in dag.nodes:
            node.opcode = self._opcode(node.name) if node.name else ""
        remarks = [self._bind_intrinsic(node) for node in dag.nodes if node.name.startswith("llvm.")]
        dag.nodes = operands_first(node for node in dag.nodes if node.opcode != opcodes.TARGET_CONSTANT)
        return [remark for remark in remarks if remark]

    def _opcode(self, name: str) -> str:
        if opcodes.is_condition_code(name):
            return opcodes.CONDITION_CODE
        record = self._program.find_record(name)
        if record is not None and record.derives("Instruction") and not name.islower():
            return opcodes.MACHINE
        key = opcode_key(name)
        if key in self._opcodes.values():
            return key
        # People type the names of SDNode defs, and some targets print theirs without the namespace.
        owned = {opcode for opcode in self._opcodes.values() if opcode.endswith(f"::{name}")}
        return self._opcodes.get(name) or (owned.pop() if len(owned) == 1 and not name.islower() else key)

    @cached_property
    def _opcodes(self) -> dict[str, str]:
        """The key of each SDNode's opcode, by the name of its def."""
        return {node.name: opcode_key(read_string(node, "Opcode")) for node in self._program.derived("SDNode")}

    def _bind_intrinsic(self, node: DagNode) -> str:
        intrinsic = self._intrinsic(node.name)
        if intrinsic is None:
            return f"{node.name} is not an intrinsic of these sources."
        if node.is_open:
            _fill_in_signature(node, intrinsic)
        has_chain = CHAIN in node.types
        kind = "wo_chain" if not has_chain else "void" if node.types[0] == CHAIN else "w_chain"
        node.opcode = opcode_key(f"intrinsic_{kind}")
        # The name decides: the number depends on the release, and a snippet may leave it out.
        number = self._target.intrinsic_number(intrinsic.record)
        given = node.operands[has_chain:]
        printed = opcodes.constant_of(given[0].node) if len(given) > len(intrinsic.parameters) else None
        identifier = opcodes.target_constant(number, given[0].type if printed else "i64")
        node.operands[has_chain : has_chain + bool(printed)] = [identifier]
        if printed and printed.unsigned != number:
            return (
                f"{node.name} has the number {printed.unsigned} in the log, but {number} in these sources: "
                "the log is from another version."
            )
        return ""

    def _intrinsic(self, name: str) -> Intrinsic | None:
        record = self._program.find_record("int_" + name.removeprefix("llvm.").replace(".", "_"))
        if record is None or not record.derives("Intrinsic"):
            record = self._intrinsics.get(name)
        try:
            return None if record is None else self._target.intrinsic(record)
        except Fault:
            return None

    @cached_property
    def _intrinsics(self) -> dict[str, Record]:
        return {name_in_ir(record): record for record in self._target.intrinsics()}


def _fill_in_signature(node: DagNode, intrinsic: Intrinsic) -> None:
    """`Cannot select: intrinsic %llvm.name` shows nothing else. Legalisation may have changed the declared types."""
    chain = () if intrinsic.node_name == "intrinsic_wo_chain" else (CHAIN,)
    node.types = (UNKNOWN_TYPE,) * len(intrinsic.results) + chain
    node.operands = [Value(unseen("chain", chain))] * len(chain)
    node.operands += [Value(unseen(f"argument {position + 1}")) for position in range(len(intrinsic.parameters))]
