"""Which checks cannot both hold. Patterns that start with such checks may change places."""

from td_lsp.isel.matcher.kinds import checks
from td_lsp.isel.matcher.steps import OpcodeCheck, Step, TypeCheck
from td_lsp.machine.value_types import ValueType


def is_selective(step: Step) -> bool:
    """Says whether the step excludes every unequal selective step of its kind that looks at the same node."""
    return step.kind.is_selective and not (isinstance(step, TypeCheck) and step.is_wildcard)


def excludes(first: Step, second: Step) -> bool:
    """Says whether two unequal steps provably never succeed on the same node."""
    if first.child != second.child:
        return False
    if first.kind is second.kind:
        if isinstance(first, TypeCheck) and isinstance(second, TypeCheck):
            return not (first.is_wildcard or second.is_wildcard) or types_differ(first.type, second.type)
        return is_selective(first)
    return _excludes_other_kind(first, second) or _excludes_other_kind(second, first)


def _excludes_other_kind(first: Step, second: Step) -> bool:
    if first.kind is checks.CHECK_ALL_ONES:
        return second.kind is checks.CHECK_ALL_ZEROS
    if isinstance(first, OpcodeCheck) and isinstance(second, TypeCheck) and second.kind is checks.CHECK_TYPE:
        if second.number >= first.node.num_results:
            return True
        known = first.node.known_type(second.number)
        return known is not None and known.name != "Other" and types_differ(known, second.type)
    return False


def types_differ(first: ValueType, second: ValueType) -> bool:
    return first.number != second.number and not (_may_stand_for(first, second) or _may_stand_for(second, first))


def _may_stand_for(wildcard: ValueType, other: ValueType) -> bool:
    is_any = wildcard.name == "pAny"
    if other.is_vector:
        return False
    if (is_any or wildcard.name == "iPTR") and (other.is_integer or other.name == "iPTR"):
        return True
    return (is_any or wildcard.name == "cPTR") and (other.is_capability or other.name == "cPTR")
