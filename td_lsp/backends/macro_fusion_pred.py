"""`-gen-macro-fusion-pred`: the C++ that tells whether two instructions fuse."""

from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.machine import TargetCheck
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Backend, Check
from td_lsp.machine.fields import blamed_on, read_fields
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.mc_predicates import check_predicate
from td_lsp.machine.scheduling.rules import INVALID_MC_PREDICATE

_FUSED: Final = (
    KITE + 'def FuseUpper : Fusion<"fuse-lui", "FusesUpper", "Fuse LUI with what follows",\n'
    "  [FusionPredicateWithMCInstPredicate<"
)
INVALID_FUSION: Final = Rule(
    "invalid-fusion",
    Severity.ERROR,
    "A Fusion has a predicate that llvm-tblgen can't apply to that instruction.",
    "It knows only the FusionPredicates of LLVM's headers, each for the first instruction, the second or both.",
    faulty=_FUSED + "both_fusion_target, CheckOpcode<[LUI]>>]>;",
    fixed=_FUSED + "first_fusion_target, CheckOpcode<[LUI]>>]>;",
)
_TEST: Final = "FusionPredicateWithMCInstPredicate"
_KNOWN: Final = {
    "first": ("WildcardPred", "OneUsePred", "FirstInstHasSameReg", _TEST),
    "second": (_TEST, "SecondInstHasSameReg", "SameReg"),
    "both": ("FusionPredicateWithCode", "BothFusionPredicateWithMCInstPredicate", "TieReg"),
}


class FusionsCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Fusion",)
    rules: ClassVar[tuple[Rule, ...]] = (INVALID_FUSION, INVALID_MC_PREDICATE)

    def check_record(self, record: Record) -> list[Diagnostic]:
        read_fields(record, "IsCommutable RunPreRA RunPostRA")
        found: list[Diagnostic] = []
        if record.has("RunPreRA") and record.get("RunPreRA") is False and record.get("RunPostRA") is False:
            message = f"Fusion '{record.label}' must run in at least one of the pre-RA and post-RA scheduling stages"
            found.append(Diagnostic(INVALID_FUSION, record.span, message))
        for predicate in read_records(record, "Predicates"):
            try:
                _check_predicate(record, predicate)
            except Fault as fault:
                if fault.reported:
                    raise
                found.append(blamed_on(record, predicate, fault).diagnostic)
        return found


def _check_predicate(fusion: Record, predicate: Record) -> None:
    owner = predicate if predicate.instance is None else fusion
    target = read_record(predicate, "Target")
    which = target.name.removesuffix("_fusion_target")
    if which not in _KNOWN or which == target.name:
        message = f"Unsupported 'FusionTarget': {target.label} is not first_, second_ or both_fusion_target"
        raise rejection(INVALID_FUSION, owner, owner.span, message)
    if not any(predicate.derives(kind) for kind in _KNOWN[which]):
        kinds = [kind for kind in _KNOWN[which] if kind != "SameReg"]
        message = f"Unsupported predicate for {which} instruction: '{predicate.label}' is none of {', '.join(kinds)}"
        raise rejection(INVALID_FUSION, owner, owner.span, message)
    read_fields(predicate, "ReturnValue FirstOpIdx SecondOpIdx Predicate")
    if predicate.derives(_TEST):
        check_predicate(owner, read_record(predicate, "Predicate"))


MACRO_FUSION_PRED: Final = Backend("-gen-macro-fusion-pred", (TargetCheck, FusionsCheck))
