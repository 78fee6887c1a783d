"""Gives the nodes of a log their meaning in one target."""

import os
from functools import cached_property

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.dag import CHAIN, UNKNOWN_TYPE, Dag, DagNode, Value, operands_first, unseen
from td_lsp.isel.debugger.logs.origin import Origin
from td_lsp.isel.debugger.logs.stages import SELECTED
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
            node.opcode = self._opcode(node.name, dag.stage) if node.name else ""
        remarks = [self._bind_intrinsic(node) for node in dag.nodes if node.name.startswith("llvm.")]
        dag.nodes = operands_first(node for node in dag.nodes if node.opcode != opcodes.TARGET_CONSTANT)
        return [remark for remark in remarks if remark]

    def doubt_target(self, origin: Origin) -> str:
        """Returns a warning if the log names a target, and nothing in it points to this one."""
        name = self._target.name()
        folder = os.path.basename(os.path.dirname(self._target.span().locate().path))
        own = {opcode.partition("ISD::")[0] for opcode in self._opcodes.values()}
        other = origin.selector or next((prefix for prefix in origin.prefixes if not prefix.islower()), "")
        is_ours = origin.likeness(name) or origin.likeness(folder) or not own.isdisjoint(origin.prefixes)
        return f"The log seems to be of {other}, but these sources are of {name}." if other and not is_ours else ""

    def _opcode(self, name: str, stage: str) -> str:
        if opcodes.is_condition_code(name):
            return opcodes.CONDITION_CODE
        record = self._program.find_record(name)
        is_instruction = record is not None and record.derives("Instruction") and not name.islower()
        # Some targets print their own nodes without the namespace: `SETCC` is then neither `setcc` nor an instruction.
        owned = self._own_opcodes.get(name)
        if is_instruction and (stage == SELECTED or owned is None):
            return opcodes.MACHINE
        key = opcode_key(name)
        if owned is not None and (not opcodes.may_be_generic(name) or (key not in self._keys and not name.isupper())):
            return owned
        # People also type the names of SDNode defs.
        return key if key in self._keys else self._opcodes.get(name, key)

    @cached_property
    def _keys(self) -> set[str]:
        return set(self._opcodes.values())

    @cached_property
    def _own_opcodes(self) -> dict[str, str]:
        """The target's opcodes, by their names without the namespace."""
        own = {key.rpartition("::")[2]: key for key in sorted(self._keys) if "::" in key}
        return {name: key for name, key in own.items() if not name.islower()}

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
