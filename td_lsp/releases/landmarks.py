"""Tells a release by its headers, for a copy of them that states none, or one that it has not reached yet."""

import re
from typing import Final

LANDMARK_HEADER: Final = "llvm/Target/GenericOpcodes.td"

# Generic opcodes that each release added and that every later one still has.
_LANDMARKS: Final = {
    15: ("G_IS_FPCLASS", "G_ATOMICRMW_FMAX"),
    16: ("G_INVOKE_REGION_START", "G_ATOMICRMW_UINC_WRAP"),
    17: ("G_FLDEXP", "G_CONSTANT_FOLD_BARRIER"),
    18: ("G_FEXP10", "G_PREFETCH"),
    19: ("G_TRAP", "G_SCMP"),
    20: ("G_FPTOSI_SAT", "G_ABDS"),
    21: ("G_ATOMICRMW_FMAXIMUM", "G_FMINIMUMNUM"),
    22: ("G_SET_ROUNDING", "G_FMODF"),
    23: ("G_CTLS", "G_CLMUL"),
    24: ("G_CLMULH", "G_VECREDUCE_FMINIMUMNUM"),
}
_OPCODES_OF_THE_NEWEST: Final = 283
_OPCODE: Final = re.compile(r"\bdef\s+(G_\w+)")


def release_by_landmarks(header: str) -> int | None:
    """Returns None for a header that fits no release exactly, such as one with opcodes ported back to it.

    One that has more opcodes than the newest release is taken for the next.
    """
    defined = set(_OPCODE.findall(header))
    found = [name for names in _LANDMARKS.values() for name in names if name in defined]
    expected: list[str] = []
    for version, names in _LANDMARKS.items():
        expected += names
        if found == expected:
            return version + 1 if is_past_the_newest(header, version) else version
    return None


def is_past_the_newest(header: str, version: int) -> bool:
    """LLVM's main branch keeps its number for months, but gains opcodes."""
    return version == max(_LANDMARKS) and len(set(_OPCODE.findall(header))) > _OPCODES_OF_THE_NEWEST


def is_on_the_way(header: str, version: int) -> bool:
    """Whether the header has the landmarks of the release before, but not yet all of this one's."""
    defined = set(_OPCODE.findall(header))
    if version not in _LANDMARKS or version - 1 not in _LANDMARKS:
        return False
    return defined.issuperset(_LANDMARKS[version - 1]) and not defined.issuperset(_LANDMARKS[version])
