"""Picks the few best of very many names."""

import re
from collections.abc import Collection, Iterator
from itertools import compress


def matching(names: Collection[str], query: str) -> Iterator[str]:
    """Yields the names that start with the query, then those that do in another case, hold it, or hold its letters.

    Within each group, shorter names come first. Later groups cost nothing unless they are reached.
    """
    if not query:
        yield from names
        return
    literal = re.escape(query)
    # Each step takes all that it can, so that a long query never backtracks.
    scattered = "".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query.lower())
    lowered = list(map(str.lower, names))
    loose = list(compress(names, map(re.compile(scattered).match, lowered)))
    loose.sort(key=len)
    for is_better in (re.compile(literal).match, re.compile(literal, re.I).match, re.compile(literal, re.I).search):
        yield from filter(is_better, loose)
        loose = [name for name in loose if not is_better(name)]
    yield from loose
