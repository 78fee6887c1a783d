"""Suggests what a misspelt name was meant to be."""

from collections.abc import Callable
from difflib import get_close_matches
from string import ascii_letters, digits
from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Rule
from td_lsp.base.spans import Span

_LETTERS: Final = ascii_letters + digits + "_"
_LONGEST: Final = 80
_MOST_SUGGESTIONS: Final = 3


def one_slip_away(name: str, exists: Callable[[str], bool]) -> list[str]:
    """Returns the existing names that differ by case or by one slip. It stays quick among 200,000 names."""
    if len(name) > _LONGEST:
        return []
    guesses = [name.upper(), name.lower()]
    for index in range(len(name) + 1):
        head = name[:index]
        tail = name[index:]
        guesses.append(head + tail[1:])
        guesses.append(head + tail[1:2] + tail[:1] + tail[2:])
        for letter in _LETTERS:
            guesses.append(head + letter + tail)
            guesses.append(head + letter + tail[1:])
    return [guess for guess in dict.fromkeys(guesses) if guess != name and exists(guess)]


def did_you_mean(guesses: list[str]) -> tuple[str, ...]:
    """Returns a note on the first, if there is one."""
    return (f"Did you mean '{guesses[0]}'?",) if guesses else ()


def misspelt(rule: Rule, span: Span, message: str, name: str, candidates: list[str]) -> Diagnostic:
    """Returns the diagnostic, with a fix for each of the closest candidates."""
    by_case = [candidate for candidate in candidates if candidate.lower() == name.lower() and candidate != name]
    closest = by_case or get_close_matches(name[:_LONGEST], candidates, _MOST_SUGGESTIONS, 0.65)
    fixes = tuple([Fix(f"Change to {guess}", (Edit(span, guess),)) for guess in closest])
    return Diagnostic(rule, span, message, notes=did_you_mean(closest), fixes=fixes)
