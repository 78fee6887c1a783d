"""Collects the rules that the other modules of this package define."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Final

from td_lsp.base.diagnostics import Rule

_PACKAGE: Final = "td_lsp.base.rules"


def _rules_of(area: str) -> list[Rule]:
    return [value for value in vars(import_module(f"{_PACKAGE}.{area}")).values() if isinstance(value, Rule)]


def _areas() -> list[str]:
    return sorted({module.name for module in iter_modules(import_module(_PACKAGE).__path__)} - {"registry"})


RULES_BY_AREA: Final = {area: _rules_of(area) for area in _areas()}
RULES: Final = {rule.code: rule for rules in RULES_BY_AREA.values() for rule in rules}
