"""`${name}` in C++ code."""

import re
from typing import Final

from td_lsp.base.spans import Span, text_of
from td_lsp.machine.combines.patterns import Name, Pattern
from td_lsp.machine.combines.problems import Problems
from td_lsp.machine.combines.rules import INVALID_COMBINE_OPERAND

_ESCAPE_OR_SUBSTITUTION: Final = re.compile(r"\\[\\$]|\$\{([^}]*)\}?")
_LONGEST_SHOWN: Final = 40


def check_substitutions(code: Pattern, known: dict[str, None], problems: Problems) -> None:
    written = text_of(code.span)
    searched = 0
    for found in _ESCAPE_OR_SUBSTITUTION.finditer(code.code):
        name = found[1]
        if name is None:
            continue
        start = written.find(found[0], searched)
        searched = max(searched, start + 1)
        if name not in known:
            first = code.span.start + start + len("${")
            span = code.span if start < 0 else Span(code.span.anchor, first, first + len(name))
            shown = name.partition("\n")[0][:_LONGEST_SHOWN]
            message = f"Attempt to expand an undeclared variable '{shown}'"
            problems.add_unknown(INVALID_COMBINE_OPERAND, Name(name, span), message, list(known))
