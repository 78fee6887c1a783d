"""How pattern checking differs between releases."""

from dataclasses import dataclass
from typing import Final

from td_lsp.releases.history import allowed_since, before, changing, since

_HUGE: Final = 1 << 32


@dataclass(frozen=True)
class PatternTraits:
    has_implicit: bool = before(20)
    """Whether an instruction's pattern may list `(implicit REGISTER)`."""
    has_list_casts: bool = allowed_since(20)
    """Whether `([i32, i1] node)` casts several results."""
    matcher_keeps_modes: bool = since(23)
    """The matcher takes a pattern whose types depend on the HwMode whole, not as one copy for each mode."""
    refuses_contradictions: bool = since(17)
    """Otherwise only a build with assertions does, and any other drops the pattern."""
    widest_checked_type: int = changing(31, {20: 63})
    """A constant must fit its type if that has at most so many bits."""
    refuses_tested_casts: bool = since(19)
    """A bitconvert from a type to itself may have no predicate. Otherwise the predicate is dropped with it."""
    has_pointer_classes: bool = before(22)
    """Whether a `PointerLikeRegClass` is an operand of type iPTR."""
    pointer_size: int = changing(0, {18: _HUGE, 20: 0, 21: _HUGE, 22: 0})
    """The bits that iPTR has under a constraint on sizes. It has none, so this is what each release happens to read."""
    emits_pointer_constants: bool = changing(True, {21: False, 22: True})
    """Otherwise a constant of type iPTR in a result crashes llvm-tblgen."""
    has_atomic_extensions: bool = allowed_since(21)
    """Whether `IsSignExtLoad` and its like generate code for atomic loads."""
    has_atomic_truncations: bool = allowed_since(24)
    """Whether `IsTruncStore` goes with `IsAtomic`."""
    predicate_node: str = changing("Node", {21: "Op.getNode()"})
    """How the C++ of a predicate reaches its node."""
    predicate_integer: str = changing(
        "cast<ConstantSDNode>(Node)->getAPIntValue()", {18: "Node->getAsAPIntVal()", 21: "Op->getAsAPIntVal()"}
    )
    no_use_test: str = changing("!SDValue(N, 0).use_empty()", {21: "N->hasAnyUseOfValue(0)"})
    one_use_test: str = changing("!SDValue(N, 0).hasOneUse()", {21: "!N->hasNUsesOfValue(1, 0)"})
    made_up_types_are_any: bool = changing(False, {22: True, 24: False})
    """A type that LLVM lacks stands for any legal type. Otherwise it fits only itself."""
