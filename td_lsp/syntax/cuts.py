"""Where the pieces of a text start and end, and how its blocks pair up."""

from typing import Final

STATEMENT: Final = 0
OPENING: Final = 1
CLOSING: Final = 2
INCLUDE: Final = 3


class Cuts:
    """The pieces of one text, as parallel lists. A block that is never closed gets an empty CLOSING."""

    __slots__ = ("ends", "is_regular", "kinds", "starts")

    def __init__(self, kinds: list[int], starts: list[int], ends: list[int], is_regular: bool) -> None:
        self.kinds = kinds
        self.starts = starts
        self.ends = ends
        self.is_regular = is_regular
        """Whether each cut depends only on the text near it, as it does when all braces and code blocks are closed."""

    def add(self, kind: int, start: int, end: int) -> None:
        self.kinds.append(kind)
        self.starts.append(start)
        self.ends.append(end)

    def pair_up(self) -> bool:
        depth = 0
        for kind in self.kinds:
            if kind == OPENING:
                depth += 1
            elif kind == CLOSING:
                depth -= 1
                if depth < 0:
                    return False
        return depth == 0


def paired(cuts: Cuts, text: str) -> Cuts:
    """Makes each stray `}` part of a statement, which will not parse, and closes the blocks that are still open."""
    result = Cuts([], [], [], False)
    surplus = cuts.kinds.count(CLOSING) - cuts.kinds.count(OPENING)
    depth = 0
    for kind, start, end in zip(cuts.kinds, cuts.starts, cuts.ends, strict=True):
        if kind == CLOSING and start < end and surplus > 0 and _absorb_body(result, text, start):
            surplus -= 1
        elif kind != CLOSING or depth > 0:
            depth += 1 if kind == OPENING else -1 if kind == CLOSING else 0
            result.add(kind, start, end)
        elif start < end:
            result.add(STATEMENT, start, end)
    for _ in range(depth):
        result.add(CLOSING, len(text), len(text))
    return result


def _absorb_body(cuts: Cuts, text: str, brace: int) -> bool:
    """If indented cuts lead up to this `}` from a statement that lacks its `{`, makes them all that statement."""
    column = _column(text, brace)
    head = len(cuts.kinds) - 1
    depth = 0
    while head >= 0 and _column(text, cuts.starts[head]) > column:
        depth += 1 if cuts.kinds[head] == OPENING else -1 if cuts.kinds[head] == CLOSING else 0
        head -= 1
    if not 0 <= head < len(cuts.kinds) - 1 or depth != 0 or cuts.kinds[head] != STATEMENT:
        return False
    if text.startswith("let", cuts.starts[head]):  # Its statements can stand alone.
        return False
    del cuts.kinds[head + 1 :], cuts.starts[head + 1 :], cuts.ends[head + 1 :]
    cuts.ends[head] = brace + 1
    return True


def _column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1
