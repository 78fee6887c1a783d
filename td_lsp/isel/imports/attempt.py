"""What is known while one pattern is tried, in one HwMode."""

from td_lsp.analysis.program.memos import ByRecord
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.isel.imports import obstacles, refusals
from td_lsp.isel.imports.equivalents import Equivalents, Opcode
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.value_types import ValueType


class Attempt:
    __slots__ = (
        "context",
        "equivalents",
        "errors",
        "instructions",
        "is_hopeful",
        "mode",
        "opcodes",
        "operands",
        "results",
        "source",
        "sub_operands",
        "traits",
    )

    def __init__(
        self,
        context: PatternContext,
        equivalents: Equivalents,
        opcodes: ByRecord[Opcode],
        source: PatternNode,
        mode: int,
    ) -> None:
        self.context = context
        self.traits = context.target.release.imports
        self.equivalents = equivalents
        self.opcodes = opcodes
        self.source = source
        self.mode = mode
        self.is_hopeful = False
        """Whether register classes are assumed to fit. That spares inferring them, and can only add errors."""
        self.operands: set[str] = set()
        """The names of the operands that were matched."""
        self.instructions: set[str] = set()
        """The names of the nodes that were matched as instructions. One without a name adds the empty one."""
        self.sub_operands: dict[str, str] = {}
        """For each name among the operands of a ComplexPattern, the use that it belongs to."""
        self.results: list[Operand] = []
        """The operands of the result's root that stand for the results of the source."""
        self.errors: list[Diagnostic] = []
        """What fails when the table is written, and so only if the pattern is not skipped."""

    def type_of(self, node: PatternNode, index: int = 0) -> ValueType | None:
        if index >= len(node.types):
            return None
        types = node.types[index]
        return types.only if types.is_simple else self.context.space.in_mode(types, self.mode).only

    def need_machine_type(self, node: PatternNode, index: int = 0) -> None:
        value_type = self.type_of(node, index)
        if value_type is None or not value_type.has_llt:
            raise obstacles.no_machine_type(node, value_type)

    def need_matchable_type(self, node: PatternNode, index: int = 0, is_pointer: bool = False) -> None:
        value_type = self.type_of(node, index)
        if value_type is not None and value_type.has_llt:
            return
        name = "" if value_type is None else value_type.name
        if not (
            (is_pointer and name in ("iPTR", "cPTR")) or (name == "Metadata" and self.traits.has_metadata_operands)
        ):
            raise obstacles.no_machine_type(node, value_type)

    def need_operand(self, node: PatternNode) -> None:
        if node.name not in self.operands:
            self.errors.append(refusals.unmatched_operand(node))

    def need_instruction(self, node: PatternNode) -> None:
        if node.name not in self.instructions:
            self.errors.append(refusals.unmatched_instruction(node))

    def is_block(self, node: PatternNode) -> bool:
        sdnode = node.operator.sdnode
        if sdnode is not None and self.traits.knows_blocks_by_class:
            return sdnode.record.get("SDClass") == "BasicBlockSDNode"
        return sdnode is not None and node.operator.word == "bb"
