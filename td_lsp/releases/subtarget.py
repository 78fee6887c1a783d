"""How features, processors and scheduling models differ between releases."""

from dataclasses import dataclass

from td_lsp.releases.history import before, changing, since


@dataclass(frozen=True)
class SubtargetTraits:
    feature_bits: int = changing(256, {18: 320, 21: 384, 24: 448})
    """MAX_SUBTARGET_FEATURES, of which one is spare."""
    rejects_repeated_features: bool = since(19)
    rejects_repeated_costs: bool = since(20)
    """A second WriteRes or ReadAdvance is an error even where nothing uses it."""
    takes_first_cost: bool = since(19)
    """Where no alias is involved, the lookup does not notice a second."""
    checks_valid_writes: bool = since(19)
    """A ReadAdvance may name only writes that are in use."""
    resolves_super_kinds: bool = before(20)
    """The Super of a resource that no write holds may be a group or a plain ProcResourceKind."""
    has_processor_aliases: bool = since(24)
