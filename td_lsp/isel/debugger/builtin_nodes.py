"""The nodes that LLVM deals with before it consults the table."""

from typing import Final

from td_lsp.isel.debugger import opcodes
from td_lsp.isel.debugger.dag import DagNode

_KEPT: Final = """
    EntryToken TokenFactor CopyFromReg CopyToReg BasicBlock Register RegisterMask HANDLENODE MDNODE_SDNODE MCSymbol
    TargetConstant TargetConstantFP TargetConstantPool TargetFrameIndex TargetExternalSymbol TargetBlockAddress
    TargetJumpTable TargetGlobalTLSAddress TargetGlobalAddress TargetIndex EH_LABEL ANNOTATION_LABEL LIFETIME_START
    LIFETIME_END PSEUDO_PROBE DEACTIVATION_SYMBOL CONDCODE VALUETYPE SRCVALUE
"""
_DROPPED: Final = "AssertSext AssertZext AssertAlign AssertNoFPClass"
_SELECTED_BY_LLVM: Final = """
    INLINEASM INLINEASM_BR READ_REGISTER WRITE_REGISTER UNDEF POISON FREEZE ARITH_FENCE MEMBARRIER STACKMAP PATCHPOINT
    JUMP_TABLE_DEBUG_INFO FAKE_USE RELOC_NONE CONVERGENCECTRL_ANCHOR CONVERGENCECTRL_ENTRY CONVERGENCECTRL_LOOP
"""

_FATES: Final = {
    opcodes.opcode_key(name): fate
    for names, fate in (
        (_KEPT, "stays as it is"),
        (_DROPPED, "is replaced by its operand"),
        (_SELECTED_BY_LLVM, "is selected by LLVM itself, without the table"),
    )
    for name in names.split()
} | {opcodes.MACHINE: "is an instruction already"}


def builtin_fate(node: DagNode) -> str | None:
    return _FATES.get(node.opcode)


def is_assertion(node: DagNode) -> bool:
    return node.opcode in map(opcodes.opcode_key, _DROPPED.split()) and bool(node.operands)
