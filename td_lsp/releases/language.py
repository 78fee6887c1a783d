"""How the language differs between releases."""

from dataclasses import dataclass, replace
from typing import Final


@dataclass(frozen=True)
class LanguageTraits:
    """The defaults describe the newest release."""

    missing_operators: frozenset[str] = frozenset()
    checks_shift_counts: bool = True
    con_keeps_operator_name: bool = True
    short_circuits_and_or: bool = True
    prints_dollar_in_operator_name: bool = True
    dump_needs_string: bool = True
    allows_list_as_dag_operator: bool = True


_22: Final = LanguageTraits()
_21: Final = replace(
    _22,
    missing_operators=frozenset({"getdagopname", "setdagopname"}),
    checks_shift_counts=False,
    con_keeps_operator_name=False,
)
_20: Final = replace(
    _21,
    missing_operators=_21.missing_operators | {"instances", "match"},
    short_circuits_and_or=False,
    prints_dollar_in_operator_name=False,
)
_19: Final = replace(
    _20,
    missing_operators=_20.missing_operators | {"initialized", "listflatten"},
    dump_needs_string=False,
    allows_list_as_dag_operator=False,
)

LANGUAGE: Final = {19: _19, 20: _20, 21: _21, 22: _22}
