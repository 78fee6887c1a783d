"""The target's AsmWriters, AsmParsers and AsmParserVariants, and how a variant splits text into tokens."""

import re
from typing import Final

from td_lsp.analysis.records.reading import read_int, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.target import INVALID_TARGET
from td_lsp.machine.rejection import rejection

# The groups of a variant's regex.
_SEPARATORS: Final = 1
_SINGLE: Final = 2
_WORD: Final = 5


def writer_of(target: Record, number: str = "0") -> Record:
    """Takes the value of `-asmwriternum`."""
    return _chosen(target, "AssemblyWriters", "AsmWriter", number)


def parser_of(target: Record, number: str = "0") -> Record:
    """Takes the value of `-asmparsernum`."""
    return _chosen(target, "AssemblyParsers", "AsmParser", number)


def _chosen(target: Record, field: str, kind: str, number: str) -> Record:
    listed = read_records(target, field)
    for index, record in enumerate(listed):
        if number and number.lstrip("0") == str(index).lstrip("0"):
            return record
    message = f"Target does not have an {kind} #{number}: {field} lists {len(listed)}, and they count from 0"
    raise rejection(INVALID_TARGET, target, target.span_of(field), message)


class Token:
    """One that `is_isolated` has no other text right beside it, and so may be a register's name."""

    __slots__ = ("end", "is_isolated", "start", "text")

    def __init__(self, text: str, start: int, end: int, is_isolated: bool) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.is_isolated = is_isolated


class ParserVariant:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.number = read_int(record, "Variant")
        self.name = read_string(record, "Name")
        self.comment_delimiter = read_string(record, "CommentDelimiter")
        self.register_prefix = read_string(record, "RegisterPrefix")
        breaks = set(read_string(record, "BreakCharacters"))
        singles = set(read_string(record, "TokenizingCharacters")) - breaks
        separators = set(read_string(record, "SeparatorCharacters")) - breaks - singles
        taken = breaks | singles | separators
        escape, dollar = _one_of({"\\"} - taken), _one_of({"$"} - taken)
        plain = f"[^{re.escape(''.join(sorted(taken)))}\\\\$]"
        self._joiners = frozenset(breaks | ({"\\"} - taken))
        self._token = re.compile(
            rf"({_one_of(separators)}+)|({_one_of(singles)})|{escape}(.?)|({dollar}\{{[^}}]*\}}?)"
            rf"|({dollar}?(?:{_one_of(breaks)}|{plain}){plain}*)",
            re.DOTALL,
        )

    def tokens(self, text: str) -> list[Token]:
        """A `$` that starts no word is dropped. A backslash at the very end makes an empty token."""
        tokens: list[Token] = []
        follows_gap = True
        for found in self._token.finditer(text):
            kind = found.lastindex or 0
            if kind != _SEPARATORS:
                end = found.end()
                is_joined = kind == _WORD and text[end : end + 1] in self._joiners
                tokens.append(Token(found[kind], found.start(), end, follows_gap and not is_joined))
            follows_gap = kind <= _SINGLE
        return tokens


def variants_of(target: Record) -> list[ParserVariant]:
    return [ParserVariant(record) for record in read_records(target, "AssemblyParserVariants")]


def _one_of(characters: set[str]) -> str:
    return f"[{re.escape(''.join(sorted(characters)))}]" if characters else r"[^\s\S]"
