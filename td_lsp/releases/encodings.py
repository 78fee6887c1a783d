"""How `-gen-emitter` and `-gen-disassembler` differ between releases."""

from dataclasses import dataclass

from td_lsp.releases.history import before, changing, since


@dataclass(frozen=True)
class EncodingTraits:
    emitter_needs_instruction: bool = since(22)
    """It crashes on a target that has only pseudos."""
    emitter_refuses_bits_among_dags: bool = before(24)
    """Otherwise it writes no bits for them."""
    encodes_default_mode: bool = since(19)
    """Otherwise both back ends crash on `EncodingInfos` that list DefaultMode."""
    needs_inst_for_other_modes: bool = before(19)
    """The emitter reads an instruction's own `Inst` for each mode that only other instructions list."""
    rejects_conflicts: bool = since(21)
    """Otherwise a decoding conflict is printed, and the run succeeds."""
    checks_sizes: bool = since(22)
    """`Inst` must fit `Size`, and `SoftFail` must fit `Inst`. Otherwise `Inst` is cut or padded."""
    needs_operand_fields: bool = since(22)
    """Each operand must be found in the encoding, unless the instruction has a DecoderMethod."""
    decodes_lone_sub_operand: bool = before(22)
    """An operand with one sub-operand needs no DecoderMethod."""
    decodes_pointer_classes: bool = before(22)
    decodes_classes_by_mode: bool = since(22)
    skips_missing_encodings: bool = since(22)
    """Otherwise the decoder crashes on an instruction that has a size but no `Inst`."""
    decodes_aliases_of_pseudos: bool = since(22)
    """A pseudo's AdditionalEncoding is decoded."""
    compares_all_lengths: bool = since(22)
    """Variable-length encodings compete whatever their `Size`, on the bits that the shortest of them has."""
    folds_long_fields: bool = before(22)
    """A field of over 64 bits is compared by the OR of its words. Otherwise only its lowest word counts."""
    reads_every_condition: bool = before(22)
    """The decoder reads each AssemblerCondDag that is set, whatever AssemblerMatcherPredicate says."""
    dags_need_each_mode: bool = before(18)
    """A variable-length instruction with `EncodingInfos` must list each mode that another does."""
    overruns_length_table: bool = before(22)
    """The table of lengths has an entry for each instruction, but is filled in for each encoding."""
    survives_lengths_by_mode: bool = since(20)
    """Where modes alone overrun that table, the run passes, with wrong lengths."""
    counts_unused_modes: bool = since(19)
    """A mode gets tables even if only a selection that no instruction uses names it."""
    limits_decoder_jumps: bool = changing(False, {21: True, 22: False})
    """A jump within a table has 16 bits, unless the run has `-large-decoder-table`."""
