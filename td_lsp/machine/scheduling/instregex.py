"""What an `instregex` matches. Matches go by name, so they outlast every edit that adds or removes no name."""

import re
from bisect import bisect_left
from typing import Final

from td_lsp.analysis.evaluation.operators.regex import Regex, RegexError
from td_lsp.analysis.program.memos import Once
from td_lsp.analysis.records.record import Record
from td_lsp.machine.instructions.instruction import OVERRIDE
from td_lsp.machine.target import Target

_SPECIAL: Final = "()^$|*+?.[]\\{}"
_SIMPLE_ATOM: Final = re.compile(
    r"(?:(?P<letter>\w)|\[(?P<letters>\w+)\]|\((?P<words>[\w|]+)\))(?P<count>[?*+{]?)", re.ASCII
)
_OPTIONAL_LETTER: Final = re.compile(r"^\((\w\?)\)(?![?*+{])", re.ASCII)
_PLAIN_PARENTHESIS: Final = re.compile(r"\\[()]|\[[^]]*[()]")
_PLAIN_TOKEN: Final = re.compile(r"\[\^?[\w-]+\]|\{[\d,]*\}|[\w.^$|()?*+]", re.ASCII)
_MOST_STARTS: Final = 64
_FEW_CANDIDATES: Final = 64
_SCANS_UNTIL_INDEXING: Final = 8
_TRIGRAM: Final = 3
_AFTER_ALL: Final = "\U0010ffff"
_MOST_REMEMBERED: Final = 100_000


class NameIndex:
    """Finds the names that contain a text. Its table is made once searching without it has cost as much."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        """Sorted."""
        self._by_trigram: dict[str, list[str]] = {}
        self._scanned = 0

    def is_worth_asking(self, candidates: int) -> bool:
        """Notes that a search would otherwise try that many names."""
        if candidates <= _FEW_CANDIDATES:
            return False
        self._scanned += candidates
        return self._scanned > _SCANS_UNTIL_INDEXING * len(self.names)

    def holders(self, text: str) -> list[str]:
        """Returns every name that contains it, and perhaps others."""
        if len(text) < _TRIGRAM:
            return self.names
        if not self._by_trigram:
            for name in self.names:
                for trigram in _trigrams(name):
                    self._by_trigram.setdefault(trigram, []).append(name)
        return min([self._by_trigram.get(trigram, []) for trigram in _trigrams(text)], key=len)


class InstRegex:
    """A literal start, which sorted names turn into a range, and an expression for what follows it.

    Where the literal ends can change the meaning, as in `AB{2}` or `^A|B`, so it ends where llvm-tblgen's does.
    """

    def __init__(self, pattern: str) -> None:
        text = pattern.removeprefix("^")
        length = _literal_length(text)
        self._literal = text[:length]
        self._text = rest = text[length:]
        self._starts = [self._literal + start for start in _possible_starts(rest)]
        self._rest = "" if not rest else f"^{rest}" if pattern.startswith("^") else f"^({rest})"

    def flaw(self) -> str:
        """Returns why it is no regular expression, or else the empty string."""
        try:
            Regex(self._rest or ".")
        except RegexError as error:
            return str(error)
        return ""

    def select(self, names: list[str]) -> list[str]:
        """Returns the matches among sorted names. A flawed expression has none."""
        return self.select_in(NameIndex(names))

    def select_in(self, index: NameIndex) -> list[str]:
        candidates = self.candidates(index)
        if not self._rest or not candidates:
            return candidates
        offset = len(self._literal)
        try:
            regex = Regex(self._rest)
            return [name for name in candidates if regex.search(name[offset:])]
        except RegexError:
            return []

    def candidates(self, index: NameIndex) -> list[str]:
        """Returns the names that may match, in order: those with its start, or else those with a rarer inner part."""
        names = index.names
        ranges = [(bisect_left(names, start), bisect_left(names, start + _AFTER_ALL)) for start in self._starts]
        fewest = sum([end - first for first, end in ranges])
        rarest: list[str] = []
        for choices in _inner_choices(self._text) if index.is_worth_asking(fewest) else []:
            count = sum([len(index.holders(choice)) for choice in choices])
            if count < fewest:
                fewest, rarest = count, choices
        if not rarest:
            return [name for first, end in ranges for name in names[first:end]]
        holders = {name for choice in rarest for name in index.holders(choice) if choice in name}
        return sorted([name for name in holders if name.startswith(self._literal)])


def _trigrams(text: str) -> set[str]:
    return {text[start : start + _TRIGRAM] for start in range(len(text) - _TRIGRAM + 1)}


def _inner_choices(text: str) -> list[list[str]]:
    """Every match contains one text of each list. For `.*(ADD|SUB)rr`, one list is `ADDrr` and `SUBrr`."""
    tokens: list[str] = _PLAIN_TOKEN.findall(text)
    if "".join(tokens) != text or _may_have_outer_choice(text):
        return []
    found: list[list[str]] = []
    depth = position = 0
    for token in tokens:
        position += len(token)
        depth += 1 if token == "(" else -1 if token == ")" else 0
        if depth == 0 and not token.isalnum() and token != "_":
            found.append(_possible_starts(text[position:]))
    return found


def _possible_starts(text: str) -> list[str]:
    """Spells out the choices that an expression begins with, such as `(S|U)?ADD[LW]`. None starts with another."""
    text = _OPTIONAL_LETTER.sub(r"\1", text)
    starts = [""]
    position = len(text) if _may_have_outer_choice(text) else 0
    while (atom := _SIMPLE_ATOM.match(text, position)) is not None and atom["count"] not in ("*", "{"):
        choices = atom["words"].split("|") if atom["words"] else list(atom["letters"] or atom["letter"])
        choices += [""] if atom["count"] == "?" else []
        if len(starts) * len(choices) > _MOST_STARTS:
            break
        starts = [start + choice for start in starts for choice in choices]
        position = len(text) if atom["count"] == "+" else atom.end()
    shortest: list[str] = []
    for start in sorted(starts):
        if not shortest or not start.startswith(shortest[-1]):
            shortest.append(start)
    return shortest


def _may_have_outer_choice(text: str) -> bool:
    depth = 0
    for character in text:
        depth += 1 if character == "(" else -1 if character == ")" else 0
        if character == "|" and depth <= 0:
            return True
    return "|" in text and _PLAIN_PARENTHESIS.search(text) is not None


def _literal_length(text: str) -> int:
    length = len(text)
    depth = 0
    for index, character in enumerate(text):
        if character not in _SPECIAL:
            continue
        if character in "|?" and depth == 0:
            return 0
        depth += 1 if character == "(" else -1 if character == ")" else 0
        if index < length:
            length = index - 1 if character in "+*?" and index > 0 else index
    return length


class _Matches:
    def __init__(self, pattern: str, index: NameIndex, generation: int, seen: int) -> None:
        self.regex = InstRegex(pattern)
        self.names = self.regex.select_in(index)
        self.generation = generation
        self.seen = seen
        """How many of the added names it takes into account."""


class InstructionNames:
    def __init__(self, target: Target) -> None:
        self._program = target.program
        self._current: Once[dict[str, Record]] = Once(target.program, self._refresh)
        self._names: set[str] = set()
        self._index = NameIndex([])
        self._added: list[str] = []
        self._generation = 0
        self._matches: dict[str, _Matches] = {}

    def by_name(self) -> dict[str, Record]:
        """Returns the instructions that have an opcode."""
        return self._current.get()

    def generation(self) -> int:
        """Changes whenever a name comes or goes."""
        self._current.get()
        return self._generation

    def matching(self, pattern: str) -> list[str]:
        """Returns the names in order. The list is shared, and stays the same object until the matches change."""
        generation = self.generation()
        known = self._matches.get(pattern)
        if known is None:
            known = self._matches[pattern] = _Matches(pattern, self._index, generation, len(self._added))
        elif known.generation != generation:
            gained = known.regex.select(sorted(self._added[known.seen :]))
            if gained or not self._names.issuperset(known.names):
                known.names = sorted(self._names.intersection(known.names + gained))
            known.generation, known.seen = generation, len(self._added)
        return known.names

    def _refresh(self) -> dict[str, Record]:
        by_name = {record.name: record for record in self._program.derived("Instruction")}
        for override in self._program.derived(OVERRIDE):
            by_name.pop(override.name, None)
        names = set(by_name)
        if names != self._names:
            self._added += names - self._names
            self._names, self._index = names, NameIndex(sorted(by_name))
            self._generation += 1
        if len(self._added) > len(names) * 2 or len(self._matches) > _MOST_REMEMBERED:
            self._added, self._matches = [], {}
        return by_name
