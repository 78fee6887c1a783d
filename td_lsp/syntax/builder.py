"""Makes a syntax tree from a tape: the parser's steps in postfix order, each a builder's number and a range."""

from sys import intern
from typing import Final

from td_lsp.syntax import lexer, nodes
from td_lsp.syntax.building import Building
from td_lsp.syntax.statement_builders import STATEMENT_BUILDERS
from td_lsp.syntax.value_builders import VALUE_BUILDERS

BUILDER_NAMES: Final[list[str]] = list(VALUE_BUILDERS) + list(STATEMENT_BUILDERS)
_BUILDERS: Final = list(VALUE_BUILDERS.values()) + list(STATEMENT_BUILDERS.values())


def build(building: Building, tape: list[int]) -> nodes.Statement:
    """Raises ParseFailed for the errors that the grammar leaves to the builders."""
    stack = building.stack
    text = building.text
    for index in range(0, len(tape), 3):
        step = tape[index]
        start = tape[index + 1]
        end = tape[index + 2]
        if step == lexer.NAME:  # The commonest token, so it is spared the call.
            stack.append(nodes.Name(start, end, intern(text[start:end])))
        else:
            stack.append(_BUILDERS[step](building, start, end))
    statement: nodes.Statement = stack.pop()
    return statement
