"""A short, ranked list of completions."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Final, TypeVar

from td_lsp.ide.name_search import matching

MOST_ITEMS: Final = 100
_WORD: Final = re.compile(r"\w+", re.ASCII)
_NEARBY: Final = 6_000

Named = TypeVar("Named")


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

    @property
    def is_full(self) -> bool:
        return len(self.items) >= MOST_ITEMS

    def add(self, items: Iterable[Completion]) -> None:
        by_label = {item.label: item for item in items}
        self.add_from(by_label, lambda item: item, nearby_first=False)

    def add_from(
        self, table: Mapping[str, Named], convert: Callable[[Named], Completion | None], nearby_first: bool = True
    ) -> None:
        """Adds the best of a large table. Names that start as typed and are used near the cursor come first."""
        if self.is_full:
            return
        nearby = (name for name in self._nearby if name in table and name.startswith(self.typed))
        exact = [self.typed] if self.typed in table else []
        for name in chain(exact, nearby if nearby_first else (), matching(table, self.typed)):
            if name not in self.items and (item := convert(table[name])) is not None:
                self.items[name] = item
                if self.is_full:
                    return
