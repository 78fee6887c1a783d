"""Predicates on instructions, which llvm-tblgen turns into C++. It reads only those that some run reaches."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.machine.fields import blamed_on, read_fields
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.rules import INVALID_MC_PREDICATE

_COMPARISON: Final = "OpIndex ImmVal FunctionMapper"
_PREDICATES: Final = {
    "MCTrue": "",
    "MCFalse": "",
    "CheckNot": "Pred",
    "CheckIsRegOperand": "OpIndex",
    "CheckIsVRegOperand": "OpIndex",
    "CheckIsImmOperand": "OpIndex",
    "CheckInvalidRegOperand": "OpIndex",
    "CheckRegOperand": "OpIndex Reg FunctionMapper",
    "CheckRegOperandSimple": "OpIndex FunctionMapper",
    "CheckImmOperandSimple": "OpIndex FunctionMapper",
    "CheckImmOperand": _COMPARISON,
    "CheckImmOperand_s": _COMPARISON,
    "CheckImmOperandLT": _COMPARISON,
    "CheckImmOperandGT": _COMPARISON,
    "CheckImmOperandLE": _COMPARISON,
    "CheckImmOperandGE": _COMPARISON,
    "CheckSameRegOperand": "FirstIndex SecondIndex",
    "CheckNumOperands": "NumOps",
    "CheckOpcode": "ValidOpcodes",
    "CheckAll": "Predicates",
    "CheckAny": "Predicates",
    "CheckImmOperandRange": "OpIndex StartVal EndVal FunctionMapper",
    "CheckFunctionPredicate": "MCInstFnName MachineInstrFnName",
    "CheckFunctionPredicateWithTII": "MCInstFnName MachineInstrFnName TIIPtrName",
    "CheckNonPortable": "CodeBlock",
    "TIIPredicate": "FunctionName",
}
_KNOWN: Final = {
    "MCInstPredicate": _PREDICATES,
    "MCStatement": {"MCOpcodeSwitchStatement": "Cases DefaultCase", "MCReturnStatement": "Pred"},
    "MCOpcodeSwitchCase": {"MCOpcodeSwitchCase": "Opcodes CaseStmt"},
    "SchedPredicateBase": {
        "MCSchedPredicate": "Pred",
        "FeatureSchedPredicate": "Feature",
        "AllOfSchedPreds": "Predicates",
        "AnyOfSchedPreds": "Predicates",
        "NotSchedPred": "Predicates",
        "SchedPredicate": "Predicate",
    },
}
"""For each family, the classes that llvm-tblgen knows and the fields that it reads. The first that fits counts."""


def check_predicate(owner: Record, part: Record) -> None:
    """Raises the first fault in a predicate or statement. One that is written in place is blamed on its user."""
    pending = [(owner, part)]
    seen: set[Record] = set()
    while pending:
        owner, part = pending.pop()
        if part not in seen:
            seen.add(part)
            owner = part if part.instance is None else owner
            try:
                pending += [(owner, inner) for inner in _inner_parts(owner, part)]
            except Fault as fault:
                raise blamed_on(owner, part, fault) from None


def _inner_parts(owner: Record, part: Record) -> list[Record]:
    for family, classes in _KNOWN.items():
        if not part.derives(family):
            continue
        kinds = [kind for kind in classes if part.derives(kind)]
        if not kinds:
            raise _invalid(owner, f"No known rules to expand this {family}: '{part.label}' is of no class that has one")
        inner = read_fields(part, classes[kinds[0]])
        if part.derives("SchedPredicateCombiner") and not inner:
            raise _invalid(owner, "Empty SchedPredicateCombiner is not allowed")
        if kinds[0] == "NotSchedPred" and len(inner) > 1:
            raise _invalid(owner, "NotSchedPred can only have a single sub-predicate")
        return inner
    return []


def _invalid(owner: Record, message: str) -> Fault:
    return rejection(INVALID_MC_PREDICATE, owner, owner.span, message)
