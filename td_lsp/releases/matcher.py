"""How the matcher differs between releases."""

from dataclasses import dataclass

from td_lsp.releases.history import before, changing, since


@dataclass(frozen=True)
class MatcherTraits:
    byte_type: str = changing("unsigned char", {22: "uint8_t"})
    """The C++ type of the table's elements."""
    has_short_forms: bool = since(18)
    """An opcode may hold a small number, a common type or a flag, and one moves to a sibling."""
    ranks_callbacks: bool = since(18)
    """Predicates and ComplexPatterns are numbered by how often they are used, not by where they first are."""
    has_types_by_mode: bool = since(23)
    """A type may be an index, which is looked up by the HwMode when the table runs."""
    has_operand_lists: bool = since(23)
    """An instruction's operands are an index into a second array, and no zero ends the table."""
    tells_results_apart: bool = since(23)
    """Checks of the types of two results of a node do not exclude each other."""
    has_undef_check: bool = since(24)
    """`undef` also matches poison, by an opcode of its own."""
    no_register: str = changing("0", {23: "MCRegister::NoRegister"})
    index_width: int = changing(6, {22: 7})
    largest_named_type: int = changing(255, {20: -1, 22: 127})
    """A value type is written by name up to this enum value, and as a variable-length number above it."""
    extends_emitted_sign: bool = changing(False, {20: True, 23: False})
    """A constant of a result is sign-extended from the width of its type."""
    twos_complement: bool = since(22)
    """Signed numbers are LEB128. Otherwise their sign is the lowest bit."""
    integer_opcodes_name_type: bool = since(22)
    """They end in `I32`, not in `32`."""
    has_string_integers: bool = before(22)
    """A register class or subregister index that is written by name has an opcode of its own."""
    largest_named_symbol: int = changing(127, {22: 63})
    """A register class or subregister index is written by name up to this enum value."""
    resultless_flag_opcodes: bool = before(22)
    """A node with no result has the same opcodes for its flags as others. Otherwise it only has one for a chain."""
    has_deactivation_symbols: bool = since(22)
    wide_coverage_index: bool = since(20)
    """A pattern's number in the coverage tables has four bytes, not two."""
    predicate_subject: str = changing("SDNode *Node", {21: "SDValue Op"})
    predicate_operands: str = changing("const SmallVectorImpl<SDValue> &Operands", {21: "ArrayRef<SDValue> Operands"})
