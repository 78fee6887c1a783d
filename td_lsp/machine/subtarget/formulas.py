"""Conditions on features, each as a list of the cases in which it holds."""

import re
from collections.abc import Callable
from typing import Final

from td_lsp.analysis.records.record import Record

Atom = Record | str
"""A feature, or C++ that we know nothing of."""
_MOST_CASES: Final = 256
_DEEPEST: Final = 30
_MARK: Final = re.compile(r"[()]|&&|\|\|")


class TooComplex(Exception):
    """It has more cases than are worth trying."""


class Case:
    """All of `on` hold, and none of `off`."""

    __slots__ = ("off", "on")

    def __init__(self, on: frozenset[Atom], off: frozenset[Atom]) -> None:
        self.on = on
        self.off = off


Formula = list[Case]
ALWAYS: Final[Formula] = [Case(frozenset(), frozenset())]


def literal(atom: Atom, implied: frozenset[Atom], holds: bool) -> Formula:
    """`implied` is all that the atom turns on, itself included."""
    return [Case(implied, frozenset()) if holds else Case(frozenset(), frozenset([atom]))]


def all_of(formulas: list[Formula]) -> Formula:
    cases = ALWAYS
    for formula in sorted(formulas, key=len):
        joined = [Case(first.on | second.on, first.off | second.off) for first in cases for second in formula]
        cases = [case for case in joined if case.on.isdisjoint(case.off)]
        if len(cases) > _MOST_CASES:
            raise TooComplex
    return cases


def combined(formulas: list[Formula], needs_all: bool) -> Formula:
    return all_of(formulas) if needs_all else [case for formula in formulas for case in formula]


def holds_with(formula: Formula, features: set[Record]) -> bool:
    """Unknown C++ may go either way."""
    possible = [case for case in formula if case.off.isdisjoint(features)]
    return any(all(isinstance(atom, str) or atom in features for atom in case.on) for case in possible)


def of_code(code: str, holds: bool, leaf: Callable[[str, bool], Formula], depth: int = 0) -> Formula:
    """Reads the `&&`, `||` and `!` of a C++ test, and returns the cases in which it `holds`, or else does not."""
    if depth > _DEEPEST:
        raise TooComplex
    code = code.strip()
    for operator in ("||", "&&"):
        parts = _split(code, operator)
        if len(parts) > 1:
            return combined([of_code(part, holds, leaf, depth + 1) for part in parts], (operator == "&&") == holds)
    if code.startswith("!"):
        return of_code(code[1:], not holds, leaf, depth + 1)
    if code.startswith("(") and _split(code, ")")[0] == code[:-1]:
        return of_code(code[1:-1], holds, leaf, depth + 1)
    return leaf(code, holds)


def _split(code: str, separator: str) -> list[str]:
    """Splits outside all parentheses."""
    parts: list[str] = []
    depth = start = 0
    for mark in _MARK.finditer(code):
        depth += 1 if mark[0] == "(" else -1 if mark[0] == ")" else 0
        if mark[0] == separator and not depth:
            parts.append(code[start : mark.start()])
            start = mark.end()
    return [*parts, code[start:]]
