"""A short, ranked list of completions."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Final

from td_lsp.ide.source.name_search import matching

MOST_ITEMS: Final = 100
_WORD: Final = re.compile(r"\w+", re.ASCII)
_NEARBY: Final = 6_000


@dataclass(frozen=True)
class Completion:
    label: str
    kind: str
    """A symbol's kind, or `keyword`, `operator`, `dag name`, `file` or `folder`."""
    detail: str = ""
    text: str | None = None
    """What is inserted, if not the label."""
    snippet: str | None = None


class CompletionList:
    """What is added first ranks first."""

    def __init__(self, text: str, offset: int, typed: str) -> None:
        self.start = offset - len(typed)
        self.typed = typed
        self.items: dict[str, Completion] = {}
        before, after = text[max(0, offset - _NEARBY) : self.start], text[offset : offset + _NEARBY]
        self._nearby = dict.fromkeys(_WORD.findall(before)[::-1] + _WORD.findall(after))

    def add(self, items: Iterable[Completion]) -> None:
        """Adds those of a few items that match what is typed."""
        by_label = {item.label: item for item in items}
        self._take(matching(by_label, self.typed), by_label.get)

    def add_names(self, names: Collection[str], convert: Callable[[str], Completion | None]) -> None:
        """Adds the best of many names. Those that start as typed and are used near the cursor come first."""
        nearby = (name for name in self._nearby if name.startswith(self.typed))
        self._take(chain([self.typed], nearby, matching(names, self.typed)), convert)

    def ranked(self) -> list[Completion]:
        """Whatever starts as typed comes before any looser match."""
        typed = self.typed.lower()
        return sorted(self.items.values(), key=lambda item: not item.label.lower().startswith(typed))

    def _take(self, names: Iterable[str], convert: Callable[[str], Completion | None]) -> None:
        items = filter(None, (convert(name) for name in names if name not in self.items))
        for item in islice(items, MOST_ITEMS - len(self.items)):
            self.items[item.label] = item
