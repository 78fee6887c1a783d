"""Asks the LALR table what may come next. It is slow and simple: only errors and unfinished text come here."""

from td_lsp.syntax import lexer
from td_lsp.syntax.builder import BUILDER_NAMES
from td_lsp.syntax.table import NO_BUILDER, REJECT, Table


class Prefix:
    """The parser's state after some tokens."""

    def __init__(self, table: Table, states: list[int] | None = None) -> None:
        self.table = table
        self.states = states or [table.start]

    def after(self, name: str) -> "Prefix | None":
        """Returns the state after one more token, named as in `lexer.KIND_NAMES`, or None if it cannot come next."""
        following = Prefix(self.table, self.states[:])
        return following if following.advance(lexer.KIND_NAMES.index(name)) else None

    def accepts(self, name: str) -> bool:
        return self.after(name) is not None

    def advance(self, kind: int) -> bool:
        """Takes a token. If it is refused, the prefix is of no more use."""
        table, states = self.table, self.states
        while (action := table.actions[states[-1] + kind]) < 0:
            del states[len(states) - table.lengths[~action] :]
            states.append(table.actions[states[-1] + table.symbols[~action]])
        if action == REJECT:
            return kind == lexer.END and states[-1] == table.accept
        states.append(action)
        return True

    def finished_builder(self) -> str:
        """Returns the name of the builder whose alternative the last token completed, if any."""
        row = self.states[-1]
        for action in self.table.actions[row : row + len(lexer.KIND_NAMES)]:
            if action < 0 and self.table.builders[~action] != NO_BUILDER:
                return BUILDER_NAMES[self.table.builders[~action]]
        return ""
