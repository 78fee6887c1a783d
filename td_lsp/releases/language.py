"""How the language differs between releases."""

from dataclasses import dataclass
from typing import Final

from td_lsp.releases.history import not_yet, since

FIRST_RELEASE_OF_OPERATOR: Final = {
    "initialized": 20,
    "listflatten": 20,
    "instances": 21,
    "match": 21,
    "getdagopname": 22,
    "setdagopname": 22,
}
"""The bang operators that some supported release lacks."""


@dataclass(frozen=True)
class LanguageTraits:
    missing_operators: frozenset[str] = not_yet(FIRST_RELEASE_OF_OPERATOR)
    checks_shift_counts: bool = since(22)
    con_keeps_operator_name: bool = since(22)
    short_circuits_and_or: bool = since(21)
    prints_dollar_in_operator_name: bool = since(21)
    allows_shared_ancestors: bool = since(21)
    dump_needs_string: bool = since(20)
    allows_list_as_dag_operator: bool = since(20)
