"""How the language differs between releases."""

from dataclasses import dataclass
from typing import Final

from td_lsp.releases.history import allowed_since, before, not_yet, since

FIRST_RELEASE_OF_OPERATOR: Final = {
    **dict.fromkeys(["div", "listremove", "logtwo"], 16),
    **dict.fromkeys(["getdagarg", "getdagname", "range", "setdagarg", "setdagname", "tolower", "toupper"], 17),
    "repr": 18,
    **dict.fromkeys(["initialized", "listflatten"], 20),
    **dict.fromkeys(["instances", "match"], 21),
    **dict.fromkeys(["getdagopname", "setdagopname"], 22),
    **dict.fromkeys(["sort", "switch"], 23),
}
"""The bang operators that some supported release lacks."""


@dataclass(frozen=True)
class LanguageTraits:
    missing_keywords: frozenset[str] = not_yet({"dump": 18, "deftype": 19})
    """These are plain names."""
    missing_operators: frozenset[str] = not_yet(FIRST_RELEASE_OF_OPERATOR)
    has_short_operator_names: bool = before(22)
    """`!getop` and `!setop` stand for `!getdagop` and `!setdagop`."""
    may_have_unknown_operators: bool = since(25)
    """Holds from the first release that td-lsp does not know."""
    has_joining_lets: bool = allowed_since(23)
    """`let append` and `let prepend`"""
    has_braced_outer_bits: bool = allowed_since(23)
    """`let b{1-0} = 0 in`"""
    has_angled_outer_bits: bool = before(23)
    """`let b<1-0> = 0 in`"""
    fields_hide_variables: bool = before(17)
    """Otherwise a field and a `defvar` of one body can't share a name."""
    looks_up_names_by_kind: bool = before(17)
    """A template argument hides a `defvar`, and both hide a `foreach` variable. Otherwise the nearest one wins."""
    allows_unused_inheritance_cycle: bool = before(21)
    """A class may inherit itself, as long as nothing inherits that class. Otherwise it crashes."""
    checks_inherited_arguments: bool = since(23)
    """Those that a multiclass gives its parent. Otherwise they are neither checked nor converted."""
    clamps_decimals: bool = before(18)
    """A decimal number that no signed int holds is the nearest one that does."""
    has_range_step: bool = allowed_since(18)
    checks_shift_counts: bool = since(22)
    con_keeps_operator_name: bool = since(22)
    foreach_keeps_operator_name: bool = since(21)
    """Otherwise a dag loses it if `!foreach` changes any part."""
    isa_sees_other_parents: bool = since(21)
    """Otherwise `!isa<B>(a)` is 0 unless B and the declared class of `a` derive one from the other."""
    short_circuits_and_or: bool = allowed_since(21)
    short_circuits_cond: bool = allowed_since(24)
    cond_default_may_vary: bool = allowed_since(21)
    """Otherwise a `!cond` counts as a parameter's default only if its values are constants, which may be `?`."""
    prints_dollar_in_operator_name: bool = since(21)
    allows_shared_ancestors: bool = allowed_since(21)
    allows_fields_without_value: bool = allowed_since(23)
    """Otherwise it crashes on a field that is set to `!getdagopname` of an unnamed operator."""
    dump_needs_string: bool = since(20)
    allows_list_as_dag_operator: bool = allowed_since(20)
