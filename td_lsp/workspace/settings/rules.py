"""Every rule, by the area of the manual that explains it."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Final

from td_lsp.backends.registry import BACKENDS
from td_lsp.base import rules
from td_lsp.base.diagnostics import Rule
from td_lsp.lints.registry import LINTS


def _by_area() -> dict[str, list[Rule]]:
    areas: dict[str, list[Rule]] = {}
    for module in iter_modules(rules.__path__):
        names = vars(import_module(f"{rules.__name__}.{module.name}"))
        areas[module.name] = [value for value in names.values() if isinstance(value, Rule)]
    checks_by_area = {backend.flag.lstrip("-"): list(backend.checks) for backend in BACKENDS} | {"lints": LINTS}
    for area, checks in checks_by_area.items():
        # A rule that several back ends share is explained with the first.
        known = {rule for earlier in areas.values() for rule in earlier}
        areas[area] = list(dict.fromkeys(rule for check in checks for rule in check.rules if rule not in known))
    return {area: members for area, members in areas.items() if members}


RULES_BY_AREA: Final = _by_area()
RULES: Final = {rule.code: rule for members in RULES_BY_AREA.values() for rule in members}
