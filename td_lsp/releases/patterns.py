"""How pattern checking differs between releases."""

from dataclasses import dataclass, replace
from typing import Final


@dataclass(frozen=True)
class PatternTraits:
    """The defaults describe the newest release."""

    has_implicit: bool = False
    """Whether an instruction's pattern may list `(implicit REGISTER)`."""
    has_list_casts: bool = True
    """Whether `([i32, i1] node)` casts several results."""
    has_pointer_classes: bool = False
    """Whether a `PointerLikeRegClass` is an operand of type iPTR."""
    has_atomic_extensions: bool = True
    """Whether `IsSignExtLoad` and its like generate code for atomic loads."""
    predicate_node: str = "Op.getNode()"
    """How the C++ of a predicate reaches its node."""
    predicate_integer: str = "Op->getAsAPIntVal()"
    no_use_test: str = "N->hasAnyUseOfValue(0)"
    one_use_test: str = "!N->hasNUsesOfValue(1, 0)"


_22: Final = PatternTraits()
_21: Final = replace(_22, has_pointer_classes=True)
_20: Final = replace(
    _21,
    has_atomic_extensions=False,
    predicate_node="Node",
    predicate_integer="Node->getAsAPIntVal()",
    no_use_test="!SDValue(N, 0).use_empty()",
    one_use_test="!SDValue(N, 0).hasOneUse()",
)
_19: Final = replace(_20, has_implicit=True, has_list_casts=False)

PATTERNS: Final = {19: _19, 20: _20, 21: _21, 22: _22}
