"""Opcodes have one name in C++ (`ISD::ATOMIC_FENCE`) and another in dumps (`AtomicFence`). Both reduce to a key."""

import math
import re
from functools import lru_cache
from typing import Final

from td_lsp.isel.debugger.cxx.integers import sign_extend
from td_lsp.isel.debugger.cxx.numbers import ApFloat, ApInt
from td_lsp.isel.debugger.dag import DagNode, Value, leaf

MACHINE: Final = "<machine>"
CONSTANT: Final = "constant"
TARGET_CONSTANT: Final = "targetconstant"
CONSTANTS: Final = (CONSTANT, TARGET_CONSTANT)
REAL_CONSTANTS: Final = ("constantfp", "targetconstantfp")
CONDITION_CODE: Final = "condcode"
VALUE_TYPE: Final = "valuetype"
TOKEN_FACTOR: Final = "tokenfactor"
UNDEFINED: Final = ("undef", "poison")

# Most printed names differ from their opcodes only in case and punctuation. These are the others.
_RENAMED: Final = {
    "opaqueconstant": CONSTANT,
    "opaquetargetconstant": TARGET_CONSTANT,
    "maskedload": "mload",
    "maskedstore": "mstore",
    "maskedgather": "mgather",
    "maskedscatter": "mscatter",
    "mdnode": "mdnodesdnode",
    "callsetup": "preallocatedsetup",
    "callalloc": "preallocatedarg",
    "histogram": "experimentalvectorhistogram",
    "findlastactive": "vectorfindlastactive",
    "loopdepwar": "loopdependencewarmask",
    "loopdepraw": "loopdependencerawmask",
}
# LLVM prints its other generic nodes in lower or mixed case.
_GENERIC_IN_CAPITALS: Final = re.compile(
    r"BUILD_VECTOR|(?:FRAME|RETURN|ADDROFRETURN)ADDR|SPONENTRY|STACKADDRESS|LOCAL_RECOVER|(?:READ|WRITE)_REGISTER"
    r"|GLOBAL_OFFSET_TABLE|FRAME_TO_ARGS_OFFSET|JUMP_TABLE_DEBUG_INFO|EH_\w+"
)
_CONDITION_CODE: Final = re.compile(r"set(?:[ou]?(?:eq|ne|[gl][te])|o|uo|(?:true|false)2?)")
_NUMBER: Final = re.compile(r"<(-?)(0x[0-9a-fA-F]{1,256}|\d{1,310})>")
_REAL: Final = re.compile(r"<(?:(-?\d{1,30}(?:\.\d*)?(?:e[-+]?\d{1,3})?)|APFloat\(0\))>")
_INTEGER_TYPE: Final = re.compile(r"i([1-9]\d{0,3})")


@lru_cache(maxsize=8192)
def opcode_key(name: str) -> str:
    """A target's own opcode is its own key."""
    generic = name.removeprefix("llvm::").removeprefix("ISD::")
    if "::" in generic:
        return generic
    key = generic.lower().replace("_", "").replace(".", "")
    return _RENAMED.get(key, key)


def may_be_generic(name: str) -> bool:
    """Whether LLVM could print a node that all targets share under this name."""
    return not name.isupper() or bool(_GENERIC_IN_CAPITALS.fullmatch(name))


def is_condition_code(name: str) -> bool:
    return bool(_CONDITION_CODE.fullmatch(name))


def constant_of(node: DagNode) -> ApInt | None:
    number = _NUMBER.fullmatch(node.details) if node.opcode in CONSTANTS else None
    width = _INTEGER_TYPE.fullmatch(Value(node).type)
    if not number or not width:
        return None
    magnitude = int(number[2], 16 if "x" in number[2] else 10)
    return ApInt((-magnitude if number[1] else magnitude) % (1 << int(width[1])), int(width[1]))


def real_of(node: DagNode) -> ApFloat | None:
    printed = _REAL.fullmatch(node.details) if node.opcode in REAL_CONSTANTS else None
    value = float(printed[1] or 0) if printed else math.nan
    return ApFloat(value) if math.isfinite(value) else None


def target_constant(number: int, value_type: str) -> Value:
    width = _INTEGER_TYPE.fullmatch(value_type)
    shown = sign_extend(number, int(width[1])) if width else number
    return leaf("TargetConstant", value_type, f"<{shown}>", TARGET_CONSTANT)
