"""Tells a release by its headers, for a copy of them that states none."""

import re
from typing import Final

LANDMARK_HEADER: Final = "llvm/Target/GenericOpcodes.td"

# Generic opcodes that each release added and that every later one still has.
_LANDMARKS: Final = {
    17: ("G_FLDEXP", "G_CONSTANT_FOLD_BARRIER"),
    18: ("G_FEXP10", "G_PREFETCH"),
    19: ("G_TRAP", "G_SCMP"),
    20: ("G_FPTOSI_SAT", "G_ABDS"),
    21: ("G_ATOMICRMW_FMAXIMUM", "G_FMINIMUMNUM"),
    22: ("G_SET_ROUNDING", "G_FMODF"),
    23: ("G_CTLS", "G_CLMUL"),
    24: ("G_CLMULH", "G_VECREDUCE_FMINIMUMNUM"),
}
_OPCODE: Final = re.compile(r"\bdef\s+(G_\w+)")


def release_by_landmarks(header: str) -> int | None:
    """Returns None for a header that fits no release exactly, such as one with opcodes ported back to it."""
    defined = set(_OPCODE.findall(header))
    found = [name for names in _LANDMARKS.values() for name in names if name in defined]
    expected: list[str] = []
    for version, names in _LANDMARKS.items():
        expected += names
        if found == expected:
            return version
    return None
