"""Which checks cannot both hold. Patterns that start with such checks may change places."""

from td_lsp.isel.matcher.kinds import checks
from td_lsp.isel.matcher.steps import OpcodeCheck, Step, TypeCheck
from td_lsp.isel.matcher.table_type import TableType
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.value_types import ValueType


def is_selective(step: Step) -> bool:
    """Says whether the step excludes every unequal selective step of its kind that looks at the same node."""
    return step.kind.is_selective and not (isinstance(step, TypeCheck) and not step.is_plain)


def excludes(first: Step, second: Step) -> bool:
    """Says whether two unequal steps provably never succeed on the same node."""
    if first.child != second.child:
        return False
    if first.kind is second.kind:
        if isinstance(first, TypeCheck) and isinstance(second, TypeCheck):
            if first.kind is checks.CHECK_VALUE_TYPE or (first.is_plain and second.is_plain):
                return True
            return first.result_compared == second.result_compared and _always_differ(first.type, second.type)
        return is_selective(first)
    return _excludes_other_kind(first, second) or _excludes_other_kind(second, first)


def _excludes_other_kind(first: Step, second: Step) -> bool:
    if first.kind is checks.CHECK_ALL_ONES:
        return second.kind is checks.CHECK_ALL_ZEROS
    if isinstance(first, OpcodeCheck) and isinstance(second, TypeCheck) and second.kind is checks.CHECK_TYPE:
        if second.number >= first.node.num_results:
            return True
        known = first.node.known_type()
        if known is not None and known.name != "Other":
            return all(_differs(known, second.type.in_mode(mode)) for mode in {DEFAULT_MODE, *second.type.by_mode})
    return False


def _always_differ(first: TableType, second: TableType) -> bool:
    return all(_differs(first.in_mode(mode), second.in_mode(mode)) for mode in {*first.by_mode, *second.by_mode})


def _differs(first: ValueType | None, second: ValueType | None) -> bool:
    """Of a mode that has no type, llvm-tblgen assumes nothing."""
    return first is not None and second is not None and types_differ(first, second)


def types_differ(first: ValueType, second: ValueType) -> bool:
    return first.number != second.number and not (_may_stand_for(first, second) or _may_stand_for(second, first))


def _may_stand_for(wildcard: ValueType, other: ValueType) -> bool:
    is_any = wildcard.name == "pAny"
    if other.is_vector:
        return False
    if (is_any or wildcard.name == "iPTR") and (other.is_integer or other.name == "iPTR"):
        return True
    return (is_any or wildcard.name == "cPTR") and (other.is_capability or other.name == "cPTR")
