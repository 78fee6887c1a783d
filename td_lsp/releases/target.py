"""How the target model differs between releases."""

from dataclasses import dataclass

from td_lsp.releases.history import allowed_since, before, changing, since


@dataclass(frozen=True)
class TargetTraits:
    knows_every_backend: bool = since(17)
    """Otherwise td-lsp checks only the language and `-gen-dag-isel`."""
    reads_unused_modes: bool = before(22)
    """The conditions of a HwMode are read even if no pattern depends on it."""
    rejects_repeated_modes: bool = since(22)
    """Otherwise the first entry for a HwMode wins."""
    rejects_repeated_tuples: bool = since(19)
    most_lanes: int = changing(65, {23: 64})
    """A lane mask has 64 bits, but the test for running out was one too lenient."""
    weighs_real_registers_only: bool = allowed_since(23)
    """An artificial register need not weigh as much as the others of its class."""
    needs_register_bank: bool = since(20)
    names_sub_operands: bool = since(22)
    """`-gen-instr-info` writes a constant for each named sub-operand of each Operand."""
    highest_allocation_priority: int = changing(63, {16: 31})
    checks_copy_cost: bool = since(22)
    needs_class_size: bool = since(22)
    """A class whose first type depends on the HwMode must state its size."""
    sorts_intrinsics_by_prefix: bool = before(20)
    needs_builtin_names: bool = before(20)
    """An intrinsic that has a ClangBuiltinName or an MSBuiltinName must set it."""
    checks_intrinsic_names: bool = since(20)
    """Repeated names, and names that clash with a target's prefix or an overload's suffix, are errors."""
    checks_intrinsic_signatures: bool = since(23)
    """`llvm_vararg_ty` must be the last parameter, and each code of a signature must fit in a byte."""
    overloads_have_defaults: bool = allowed_since(24)
    """An overloaded intrinsic may give an argument a default value."""
    limits_intrinsic_types: bool = since(20)
    """The table of long signatures is indexed by 15 bits."""
    limits_intrinsic_attributes: bool = since(22)
    limits_attribute_sets: bool = changing(False, {20: True, 22: False})
    """An intrinsic's function attributes are numbered in one byte, and those of its arguments in another."""
    has_node_info: bool = since(20)
    """`-gen-sd-node-info` exists."""
    writes_unknown_types: bool = allowed_since(22)
    """Otherwise `-gen-sd-node-info` crashes on a node of its namespace with a type that LLVM lacks."""
    conventions_read_registers: bool = since(21)
    """`-gen-callingconv` builds the register bank, and so needs a target."""
    tables_read_target_for: tuple[str, ...] = changing((), {19: ("Instruction",), 20: ("Instruction", "Intrinsic")})
    """`-gen-searchable-tables` needs a target if there is a def of one of these classes."""
    tables_need_known_bits: bool = before(20)
    """Otherwise a cell of a table may hold bits that refer to an unset field, and an enum's value may be anything."""
    subclasses_are_old_tables: bool = since(21)
    """A class is a SearchableTable of its own if it has one parent, and not only if it has one ancestor."""
    intrinsic_results: int | None = changing(None, {20: 9, 22: 257})
    skips_implied_indices: bool = since(21)
    """Class inference visits larger subregister indices first, and skips those composed from them."""
    ignores_artificial_indices: bool = before(20)
    """An index that leads only to artificial registers is no part of a larger index, and infers no class."""
