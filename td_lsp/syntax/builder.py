"""Makes a syntax tree from a tape: the parser's steps in postfix order, each a builder's number and a range."""

from sys import intern
from typing import Final

from td_lsp.syntax import lexer, nodes
from td_lsp.syntax.building import Building
from td_lsp.syntax.statement_builders import STATEMENT_BUILDERS
from td_lsp.syntax.value_builders import VALUE_BUILDERS

BUILDER_NAMES: Final[list[str]] = list(VALUE_BUILDERS) + list(STATEMENT_BUILDERS)
_BUILDERS: Final = list(VALUE_BUILDERS.values()) + list(STATEMENT_BUILDERS.values())


def build(building: Building, tape: bytes) -> nodes.Statement:
    """Raises ParseFailed for the errors that the grammar leaves to the builders."""
    stack = building.stack
    text = building.text
    width = number_width(text)
    index = 0
    while index < len(tape):
        step = tape[index]
        start = _number(tape, index + width, width)
        end = _number(tape, index + 2 * width, width)
        index += 3 * width
        if step == lexer.NAME:  # The commonest token, so it is spared the call.
            stack.append(nodes.Name(start, end, intern(text[start:end])))
        else:
            stack.append(_BUILDERS[step](building, start, end))
    statement: nodes.Statement = stack.pop()
    return statement


def number_width(text: str) -> int:
    """Returns the bytes that each number of a tape takes, the lowest first."""
    return 1 if len(text) < 1 << 8 else 2 if len(text) < 1 << 16 else 4


def _number(tape: bytes, index: int, width: int) -> int:
    if width == 1:
        return tape[index]
    low = tape[index] | tape[index + 1] << 8
    return low if width == 2 else low | tape[index + 2] << 16 | tape[index + 3] << 24
