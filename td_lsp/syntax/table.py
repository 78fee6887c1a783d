"""The LALR table that lark makes from grammar.lark, as flat lists that the disk cache can hold."""

import marshal
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any, Final

from td_lsp.base.storage import Cache
from td_lsp.syntax.builder import BUILDER_NAMES
from td_lsp.syntax.lexer import KIND_NAMES

NO_BUILDER: Final = -1
REJECT: Final = 0


class Table:
    """A state is the index of its row in `actions`, which has a column for each kind of token and each rule's name.

    A positive action is the next state, and a negative one is the complement of the rule to reduce.
    """

    __slots__ = ("accept", "actions", "builders", "lengths", "start", "symbols")

    def __init__(
        self, start: int, accept: int, actions: list[int], symbols: list[int], lengths: list[int], builders: list[int]
    ) -> None:
        self.start = start
        self.accept = accept
        self.actions = actions
        self.symbols = symbols
        self.lengths = lengths
        self.builders = builders


def _beside_grammar(name: str) -> Path:
    return Path(str(import_module("td_lsp.syntax").__file__)).with_name(name)


@cache
def grammar_text() -> str:
    return _beside_grammar("grammar.lark").read_text("utf-8")


@cache
def grammar_fingerprint() -> str:
    """Changes whenever a stored table or tape would mean something else."""
    return sha256(repr((grammar_text(), KIND_NAMES, BUILDER_NAMES)).encode()).hexdigest()[:16]


def packaged_name() -> str:
    """That of the table which comes with a compiled engine."""
    return f"{grammar_fingerprint()}.table"


def load_table(storage: Cache | None) -> Table:
    packaged = _beside_grammar(packaged_name())
    if packaged.exists():
        return Table(*marshal.loads(packaged.read_bytes()))
    key = f"grammar-{grammar_fingerprint()}"
    data = None if storage is None else storage.load(key)
    if data is None:
        data = compiled_grammar()
        if storage is not None:
            storage.store(key, data)
    return Table(*marshal.loads(data))


@cache
def compiled_grammar() -> bytes:
    from lark import Lark  # A warm start needs no lark, which is slow to import.
    from lark.parsers.lalr_analysis import Shift

    grammar = Lark(grammar_text(), parser="lalr", lexer="basic")
    configuration: Any = grammar.parse_interactive("").parser_state.parse_conf
    columns = {name: column for column, name in enumerate(KIND_NAMES)}
    columns = {**columns, **{terminal.name: columns[terminal.pattern.value] for terminal in grammar.terminals}}
    rule_names = sorted({str(rule.origin.name) for rule in grammar.rules})
    columns.update({name: len(KIND_NAMES) + index for index, name in enumerate(rule_names)})
    width = len(KIND_NAMES) + len(rule_names)
    rule_numbers = {rule: number for number, rule in enumerate(grammar.rules)}

    def row(state: int) -> int:
        return (state + 1) * width

    actions = [REJECT] * row(len(configuration.states))
    for state, moves in configuration.states.items():
        for symbol, (action, target) in moves.items():
            actions[row(state) + columns[symbol]] = row(target) if action is Shift else ~rule_numbers[target]
    symbols = [columns[rule.origin.name] for rule in grammar.rules]
    lengths = [len(rule.expansion) for rule in grammar.rules]
    builders = [BUILDER_NAMES.index(rule.alias) if rule.alias else NO_BUILDER for rule in grammar.rules]
    start, accept = row(configuration.start_state), row(configuration.end_state)
    return marshal.dumps((start, accept, actions, symbols, lengths, builders))
