"""How the matcher differs between releases."""

from dataclasses import dataclass, replace
from typing import Final


@dataclass(frozen=True)
class MatcherTraits:
    """The defaults describe the newest release."""

    byte_type: str = "uint8_t"
    """The C++ type of the table's elements."""
    index_width: int = 7
    largest_named_type: int = 127
    """A value type is written by name up to this enum value, and as a variable-length number above it."""
    extends_emitted_sign: bool = True
    """A constant of a result is sign-extended from the width of its type."""
    twos_complement: bool = True
    """Signed numbers are LEB128. Otherwise their sign is the lowest bit."""
    integer_opcode: str = "OPC_EmitIntegerI"
    """What the forms for one width start with."""
    symbol_opcode: str = ""
    """The opcode for a register class or subregister index that is written by name, if it has one of its own."""
    largest_named_symbol: int = 63
    """A register class or subregister index is written by name up to this enum value."""
    resultless_flag_opcodes: bool = False
    """A node with no result has the same opcodes for its flags as others. Otherwise it only has one for a chain."""
    wide_coverage_index: bool = True
    """A pattern's number in the coverage tables has four bytes, not two."""
    predicate_subject: str = "SDValue Op"
    predicate_operands: str = "ArrayRef<SDValue> Operands"


_22: Final = MatcherTraits()
_21: Final = replace(
    _22,
    byte_type="unsigned char",
    index_width=6,
    largest_named_type=-1,
    twos_complement=False,
    integer_opcode="OPC_EmitInteger",
    symbol_opcode="OPC_EmitStringInteger32",
    largest_named_symbol=127,
    resultless_flag_opcodes=True,
)
_20: Final = replace(
    _21, predicate_subject="SDNode *Node", predicate_operands="const SmallVectorImpl<SDValue> &Operands"
)
_19: Final = replace(_20, largest_named_type=255, wide_coverage_index=False, extends_emitted_sign=False)

MATCHER: Final = {19: _19, 20: _20, 21: _21, 22: _22}
