"""How the assembly printer and matcher, pseudo lowering and compression differ between releases."""

from dataclasses import dataclass

from td_lsp.releases.history import before, since


@dataclass(frozen=True)
class AssemblyTraits:
    nests_alias_sub_operands: bool = since(22)
    """The result of an InstAlias has a dag for the sub-operands of an operand. Otherwise they follow one another."""
    checks_expanded_sub_operands: bool = since(21)
    """A dag in a pseudo's expansion is held against the sub-operands that it fills."""
    compresses_sub_operands: bool = since(21)
    """A CompressPat has an argument for each sub-operand. Otherwise it has one for each operand."""
    compresses_tied_inputs: bool = since(21)
    """The long instruction of a CompressPat may have a tied operand, which the dag leaves out."""
    narrows_compressed_operands: bool = since(21)
    """The output of a CompressPat may state another type than its operand's, as the input always could."""
    compresses_by_stated_types: bool = since(22)
    """The generated code tests the types that a CompressPat's dags state, not only those of the operands."""
    may_list_tied_operands: bool = before(22)
    """A CompressPat's dag may have an argument for every operand. Those left over at the end fill none."""
    compresses_by_register_name: bool = before(22)
    """A CompressPat's register is looked up by its def's name in lower case, among the assembly names."""
    compresses_registers_by_mode: bool = since(23)
    """A CompressPat may put a fixed register in an operand whose class depends on the HwMode."""
    has_none_of: bool = since(24)
    """An AssemblerCondDag may be a `none_of`."""
    merges_only_choices: bool = since(24)
    """The printer flattens `(any_of A, (any_of B, C))`. Earlier it takes any inner operator for `any_of`."""
