"""Drives the LALR table over the tokens of one piece, and records the steps that build its tree."""

import struct
from typing import Final

from td_lsp.base.limits import Limits
from td_lsp.base.rules.syntax import NESTED_TOO_DEEPLY
from td_lsp.base.storage import Cache
from td_lsp.releases.language import LanguageTraits
from td_lsp.syntax import lexer
from td_lsp.syntax.builder import number_width
from td_lsp.syntax.faults import ParseFailed, failure
from td_lsp.syntax.messages import unexpected_token
from td_lsp.syntax.table import NO_BUILDER, REJECT, Table, load_table

# A level of nesting takes up to this many places on the stack. That bounds chains like `else if`, which open nothing.
_STATES_PER_LEVEL: Final = 8
_DEPTH_CHANGE: Final = [
    1 if name in ("(", "[", "{", "<") else -1 if name in (")", "]", "}", ">") else 0 for name in lexer.KIND_NAMES
]


class Parser:
    def __init__(self, cache: Cache | None, limits: Limits, traits: LanguageTraits) -> None:
        self.nesting = limits.nesting
        self.traits = traits
        self.dialect = "-".join([str(limits.nesting), *sorted(traits.missing_keywords)])
        """All that a tape depends on, besides the text and the grammar."""
        self._cache = cache
        self._table: Table | None = None

    def table(self) -> Table:
        if self._table is None:
            self._table = load_table(self._cache)
        return self._table

    def tape(self, text: str, tokens: lexer.Tokens) -> bytes:
        """Returns what `builder.build` takes, or raises ParseFailed."""
        table = self.table()
        actions, symbols, lengths, builders = table.actions, table.symbols, table.lengths, table.builders
        kinds, token_starts, token_ends = tokens.kinds, tokens.starts, tokens.ends
        for word in self.traits.missing_keywords:
            if word in text:
                kinds[:] = [lexer.NAME if lexer.KIND_NAMES[kind] == word else kind for kind in kinds]
        count = len(kinds)
        highest = min(self.nesting * _STATES_PER_LEVEL, 2 * count + _STATES_PER_LEVEL)
        # The top state lives in `state`; `states[height]` is the one below it, and `starts[height]` where it starts.
        states = [0] * (highest + _STATES_PER_LEVEL)
        starts = [0] * (highest + _STATES_PER_LEVEL)
        tape: list[int] = []
        state = table.start
        height = depth = end = 0
        for index in range(count + 1):
            kind = kinds[index] if index < count else lexer.END
            action = actions[state + kind]
            while action < 0:
                rule = ~action
                length = lengths[rule]
                if length == 0:
                    height += 1
                    states[height] = state
                    starts[height] = end
                else:
                    height -= length - 1
                builder = builders[rule]
                if builder != NO_BUILDER:
                    tape.append(builder)
                    tape.append(starts[height])
                    tape.append(end)
                state = actions[states[height] + symbols[rule]]
                action = actions[state + kind]
            if action == REJECT:
                if state == table.accept and kind == lexer.END:
                    break
                raise ParseFailed(unexpected_token(table, text, tokens, index))
            start = token_starts[index]
            end = token_ends[index]
            depth += _DEPTH_CHANGE[kind]
            if depth > self.nesting or height >= highest:
                raise failure(start, end, f"Nested too deeply: the limit is {self.nesting} levels", NESTED_TOO_DEEPLY)
            height += 1
            states[height] = state
            starts[height] = start
            state = action
            if kind < lexer.END:
                tape.append(kind)
                tape.append(start)
                tape.append(end)
        return _packed(tape, text)


def _packed(tape: list[int], text: str) -> bytes:
    width = number_width(text)
    return bytes(tape) if width == 1 else struct.pack(f"<{len(tape)}{'H' if width == 2 else 'I'}", *tape)
