"""Names a few of many, in a sentence."""

from collections.abc import Iterable


def few_of(names: Iterable[str], most: int = 3) -> str:
    """Returns `a, b, c and 4 more`, without repeats."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) > most + 1:
        return f"{', '.join(distinct[:most])} and {len(distinct) - most:,} more"
    return " and ".join([", ".join(distinct[:-1]), distinct[-1]]) if len(distinct) > 1 else "".join(distinct)
