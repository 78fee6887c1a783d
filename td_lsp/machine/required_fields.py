"""Fields that llvm-tblgen insists on reading, although selection makes no use of them."""

from typing import Final

from td_lsp.analysis.program.memos import ByShape
from td_lsp.analysis.records.reading import read_bit
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.machine.fields import read_fields
from td_lsp.machine.target import Target

_INSTRUCTION_BITS: Final = """
    FastISelShouldIgnore canFoldAsLoad hasCtrlDep hasDelaySlot hasExtraDefRegAllocReq hasExtraSrcRegAllocReq
    hasNoSchedulingInfo hasPostISelHook isAdd isAsCheapAsAMove isAuthenticated isBarrier isBitcast isBranch isCall
    isCodeGenOnly isCommutable isCompare isConvergent isConvertibleToThreeAddress isEHScopeReturn isExtractSubreg
    isIndirectBranch isInsertSubreg isMeta isMoveImm isMoveReg isNotDuplicable isPreISelOpcode isPredicable isPseudo
    isReMaterializable isRegSequence isReturn isSelect isTerminator isTrap isUnpredicable mayRaiseFPException
    usesCustomInserter variadicOpsAreDefs
"""
_REQUIRED: Final = {
    "Instruction": f"{_INSTRUCTION_BITS} Namespace AsmString ComplexDeprecationPredicate",
    "Operand": "PrintMethod EncoderMethod OperandType OperandNamespace",
    "RegisterOperand": "PrintMethod EncoderMethod OperandType OperandNamespace",
    "Register": "AsmName Aliases CostPerUse CoveredBySubRegs isArtificial isConstant PositionOrder",
    "RegisterClass": "Namespace isAllocatable AltOrderSelect GeneratePressureSet GlobalPriority",
    "SubRegIndex": "Namespace",
    "SDNode": "IsStrictFP",
}
# Pasting these together takes longer than all the rest, so only a plain `?` is looked for.
_COSTLY: Final = ("AsmString",)


class RequiredFields:
    """Records of one shape share their constant fields, so those are looked at once."""

    def __init__(self, target: Target) -> None:
        self._target = target
        builtins = {"Intrinsic": "ClangBuiltinName MSBuiltinName"} if target.release.target.needs_builtin_names else {}
        required = {base: names.split() for base, names in {**_REQUIRED, **builtins}.items()}
        self._doubtful: ByShape[list[str]] = ByShape(target.program, lambda record: _doubtful_fields(record, required))

    def check(self, record: Record) -> None:
        for name in self._doubtful.get(record):
            if record.get(name) is UNSET and (name != "isPredicable" or self._asks_if_predicable(record)):
                read_fields(record, name)

    def _asks_if_predicable(self, record: Record) -> bool:
        """Either of two other things settles it first."""
        operands = [operand.record for operand in self._target.instruction(record).operands]
        has_predicate = any(each.derives("PredicateOp") and each.derives("Operand") for each in operands)
        return not has_predicate and not read_bit(record, "isUnpredicable")


def _doubtful_fields(record: Record, required: dict[str, list[str]]) -> list[str]:
    doubtful: list[str] = []
    for base, names in required.items():
        if record.derives(base):
            for name in names:
                field = record.shape.field(name)
                if field is not None and (record.raw(field) is UNSET if field.is_constant else name not in _COSTLY):
                    doubtful.append(name)
    return doubtful
