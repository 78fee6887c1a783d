"""A rule states value types, and each must stand for a low-level type (LLT)."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import UNKNOWN_VALUE_TYPE
from td_lsp.machine.combines.patterns import CombineRule
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_OPERAND, TYPE_WITHOUT_LLT
from td_lsp.machine.target import Target


def check_low_level_types(target: Target, rule: CombineRule, problems: Problems) -> None:
    traits = target.release.combiners
    fragments = [pattern.fragment for pattern in rule.match.listed if pattern.fragment is not None]
    for side in [rule.match, rule.apply, *[each for fragment in fragments for each in fragment.alternatives]]:
        for operand in side.all_operands():
            stated = None if operand.type is None else operand.type.value_type
            if stated is None or _has_llt(target, stated):
                continue
            is_new = side is rule.apply and operand.name in side.makers and operand.name not in rule.match.operands
            start = f"'{stated.label}' has no low-level type, as it is no one integer, float or vector"
            if traits.needs_llt_everywhere or (is_new and traits.needs_llt_for_registers):
                problems.add(INVALID_COMBINE_OPERAND, operand.span, f"{start}: llvm-tblgen crashes")
            else:
                problems.add(TYPE_WITHOUT_LLT, operand.span, f"{start}: llvm-tblgen writes an arbitrary one")


def _has_llt(target: Target, stated: Record) -> bool:
    try:
        return not stated.derives("HwModeSelect") and target.types().of(stated).has_llt
    except Fault as fault:
        if fault.diagnostic.rule is not UNKNOWN_VALUE_TYPE:
            raise
        return False
