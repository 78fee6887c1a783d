"""What happens to a value as it becomes a field's."""

from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.shapes import Field
from td_lsp.analysis.values.conversion import converted
from td_lsp.analysis.values.printing import brief
from td_lsp.analysis.values.value import Bits, Unresolved, Value, Void, is_concrete, parts_of
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.language import TYPE_MISMATCH, UNRESOLVED_VALUE


def stored(field: Field, value: Value) -> Value:
    result = converted(value, field.type)
    if result is not None and is_concrete(result):
        return result
    require_no_error(value)
    if result is None:
        if is_concrete(value):
            message = f"Invalid value {brief(value)} found when setting field '{field.name}' of type '{field.type}'"
            raise fault(TYPE_MISMATCH, field.span, message)
        return value
    return result


def is_acceptable(field: Field, value: Value) -> bool:
    """Whether a def may keep this value, which is not concrete."""
    if isinstance(value, Void):
        return value.may_stay
    if field.is_open:
        return True
    if not isinstance(value, Bits):
        return False
    return all(not isinstance(bit, Unresolved) or bit.is_reference for bit in parts_of(value))


def require_no_error(value: Value) -> None:
    """A value may stay unresolved, but not for a `!cast` that failed."""
    cause = cause_of(value)
    if cause is not None and cause.rule is not UNRESOLVED_VALUE and not isinstance(value, Void):
        raise Fault(cause)


def cause_of(value: Value) -> Diagnostic | None:
    """Returns why a value did not fold, if an operation is to blame."""
    if is_concrete(value):
        return None
    if isinstance(value, Unresolved) and (value.cause is not None or value.is_reference):
        return value.cause
    for part in parts_of(value):
        cause = cause_of(part)
        if cause is not None:
            return cause
    return None
