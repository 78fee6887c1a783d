"""How the target model differs between releases."""

from dataclasses import dataclass, replace
from typing import Final


@dataclass(frozen=True)
class TargetTraits:
    """The defaults describe the newest release."""

    value_types_state_numbers: bool = False
    """A value type has its enum value in `Value`. Otherwise it is numbered by its place in ValueTypes.td."""
    modes_have_features: bool = False
    rejects_repeated_modes: bool = True
    """Otherwise the first entry for a HwMode wins."""
    asserts_mode_lists: bool = True
    """Target.td itself asserts that a selection has as many values as modes."""
    has_disable_encoding: bool = False
    checks_copy_cost: bool = True
    needs_class_size: bool = True
    """A class whose first type depends on the HwMode must state its size."""
    wants_are_properties: bool = False
    """A ComplexPattern asks for its root or parent with an SDNodeProperty, not with a field."""
    sorts_intrinsics_by_prefix: bool = False
    checks_intrinsic_names: bool = True
    """Repeated names, and names that clash with a target's prefix or an overload's suffix, are errors."""
    intrinsic_results: int | None = 257
    skips_implied_indices: bool = True
    """Class inference visits larger subregister indices first, and skips those composed from them."""
    ignores_artificial_indices: bool = False
    """An index that leads only to artificial registers is no part of a larger index, and infers no class."""


_LLVM_22: Final = TargetTraits()
_LLVM_21: Final = replace(
    _LLVM_22,
    value_types_state_numbers=True,
    modes_have_features=True,
    rejects_repeated_modes=False,
    has_disable_encoding=True,
    checks_copy_cost=False,
    needs_class_size=False,
    intrinsic_results=9,
)
_LLVM_20: Final = replace(_LLVM_21, skips_implied_indices=False)
_LLVM_19: Final = replace(
    _LLVM_20,
    asserts_mode_lists=False,
    wants_are_properties=True,
    sorts_intrinsics_by_prefix=True,
    checks_intrinsic_names=False,
    intrinsic_results=None,
    ignores_artificial_indices=True,
)

TARGET: Final = {19: _LLVM_19, 20: _LLVM_20, 21: _LLVM_21, 22: _LLVM_22}
