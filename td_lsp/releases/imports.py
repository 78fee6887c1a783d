"""How GlobalISel's import of patterns differs between releases."""

from dataclasses import dataclass

from td_lsp.releases.history import before, since


@dataclass(frozen=True)
class ImportTraits:
    ignores_bfloat: bool = since(20)
    """Whether a pattern with bf16 in its source is passed over, unless the run asks for extended types."""
    has_type_operands: bool = since(20)
    """Whether a type without a name, as in `(sext_inreg $x, i8)`, can be matched."""
    has_metadata_operands: bool = since(23)
    knows_blocks_by_class: bool = before(20)
    """Whether any node of the class BasicBlockSDNode is a block, and not just `bb`."""
    names_frame_indexes: bool = before(20)
    """Whether a result can copy a `frameindex` that is the root of the source."""
    tests_stored_type_at_root: bool = since(21)
    """Whether a store's predicate that only sets MemoryVT can stand on the root."""
    tests_atomic_extension: bool = since(21)
    """Whether IsNonExtLoad and IsAnyExtLoad count for an atomic load."""
    renders_by_name: bool = since(20)
    """Whether a result's operand is told by its name first. Otherwise it is told by its kind, and needs a type."""
    renders_frame_indexes: bool = since(19)
    counts_implicit_defs: bool = since(20)
    """Whether an instruction's `Defs` can stand for results of the source."""
    has_optional_defs: bool = since(20)
    """Whether a result that nothing uses may take its default register."""
    nests_several_results: bool = since(19)
    """Whether an instruction with several results can be the operand of another."""
    extracts_blindly: bool = since(19)
    """Whether EXTRACT_SUBREG takes any node for an instruction, and crashes on others."""
    confuses_nested_results: bool = before(20)
    """Whether such an instruction is taken to give the results of the source too."""
    reads_any_def_as_index: bool = before(21)
    """Whether a def in the place of a subregister index is an error. Otherwise its pattern is skipped."""
    follows_subregisters: bool = since(20)
    """Whether the class of a nested EXTRACT_SUBREG or SUBREG_TO_REG is worked out from its operands."""
    checks_sequence_indices: bool = since(23)
    """Whether a REG_SEQUENCE whose class lacks an index is skipped. Otherwise only a first one matters: it crashes."""
    prefers_allocatable_superclass: bool = since(21)
    """Whether an inferred register class takes its types from the nearest superclass that is allocatable."""
