"""Picks the few best of very many names."""

import re
from collections.abc import Collection, Iterator
from itertools import compress
from typing import Final

_SHORTEST_LOOSE_QUERY: Final = 2


def matching(names: Collection[str], query: str) -> Iterator[str]:
    """Yields the names that start with the query, then those that do in another case, hold it, or hold its letters.

    Within each group, shorter names come first. The loose groups cost nothing unless they are reached.
    """
    if not query:
        yield from names
        return
    literal = re.compile(re.escape(query), re.IGNORECASE)
    starting = sorted(sorted(filter(literal.match, names)), key=len)
    yield from (name for name in starting if name.startswith(query))
    yield from (name for name in starting if not name.startswith(query))
    if len(query) >= _SHORTEST_LOOSE_QUERY:
        # Each step takes all that it can, so that a long query never backtracks.
        scattered = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, query.lower())))
        loose = compress(names, map(scattered.match, map(str.lower, names)))
        others = (name for name in loose if not literal.match(name))
        yield from sorted(others, key=lambda name: (not literal.search(name), len(name)))
