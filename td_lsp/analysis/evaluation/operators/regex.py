"""POSIX extended regular expressions, matched in linear time. Python's `re` backtracks, so a file could hang it."""

from functools import lru_cache
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits, hexdigits, punctuation, whitespace
from typing import Final

from td_lsp.base.text import encode

_MOST_STATES: Final = 20_000
_MOST_STEPS: Final = 4_000_000
_MOST_REPEATS: Final = 255
_DEEPEST: Final = 100
_BYTES: Final = frozenset(range(256))
_CLASSES: Final = {
    "alnum": ascii_letters + digits,
    "alpha": ascii_letters,
    "blank": " \t",
    "cntrl": "".join([chr(code) for code in [*range(32), 127]]),
    "digit": digits,
    "graph": ascii_letters + digits + punctuation,
    "lower": ascii_lowercase,
    "print": ascii_letters + digits + punctuation + " ",
    "punct": punctuation,
    "space": whitespace,
    "upper": ascii_uppercase,
    "xdigit": hexdigits,
}


class RegexError(Exception):
    pass


class _State:
    """Consumes one of `accepts`, or, with none, passes on freely where its anchor holds."""

    def __init__(self, accepts: frozenset[int] | None, anchor: str) -> None:
        self.accepts = accepts
        self.anchor = anchor
        self.next: list[_State] = []


class _Progress:
    """All the states that a search can be in after some text. Its moves are found on demand, and kept."""

    def __init__(self, waiting: list[_State], has_matched: bool, matches_at_end: bool) -> None:
        self.waiting = waiting
        self.has_matched = has_matched
        self.matches_at_end = matches_at_end
        self.moves: dict[int, _Progress] = {}


class Regex:
    def __init__(self, pattern: str) -> None:
        automaton = _Automaton(pattern)
        self._start = automaton.start
        self._end = automaton.end
        self._known: dict[frozenset[_State], _Progress] = {}
        self._steps = 0
        self._first = self._progress([], "^")

    def _forget(self) -> None:
        """Bounds the memory, and leaves each search a budget of its own."""
        self._known = {}
        self._steps = 0
        self._first.moves = {}

    def search(self, text: str) -> bool:
        if self._steps > _MOST_STEPS // 2:
            self._forget()
        progress = self._first
        for byte in encode(text):
            if progress.has_matched:
                return True
            following = progress.moves.get(byte)
            progress = self._move(progress, byte) if following is None else following
        return progress.matches_at_end

    def _move(self, progress: _Progress, byte: int) -> _Progress:
        moved = [state for state in progress.waiting if state.accepts is not None and byte in state.accepts]
        key = frozenset(moved)
        if key not in self._known:
            self._known[key] = self._progress([after for state in moved for after in state.next], "")
        progress.moves[byte] = self._known[key]
        return self._known[key]

    def _progress(self, states: list[_State], anchors: str) -> _Progress:
        reached = self._reachable(states, anchors)
        waiting = [state for state in reached if state.accepts is not None]
        return _Progress(waiting, self._end in reached, self._end in self._reachable(states, anchors + "$"))

    def _reachable(self, states: list[_State], anchors: str) -> set[_State]:
        reached: set[_State] = set()
        pending = [self._start, *states]
        while pending:
            state = pending.pop()
            if state not in reached:
                reached.add(state)
                if state.accepts is None and state.anchor in anchors:
                    pending.extend(state.next)
        self._steps += len(reached)
        if self._steps > _MOST_STEPS:
            raise RegexError("matching it takes too many steps")
        return reached


class _Automaton:
    def __init__(self, pattern: str) -> None:
        self._text = encode(pattern).decode("latin-1")
        self._at = 0
        self._count = 0
        self.start = self._state()
        self.end = self._alternatives(self.start, 0)
        if self._at < len(self._text):
            raise RegexError("parentheses not balanced")

    def _state(self, after: _State | None = None, accepts: frozenset[int] | None = None, anchor: str = "") -> _State:
        self._count += 1
        if self._count > _MOST_STATES:
            raise RegexError("it is too large")
        state = _State(accepts, anchor)
        if after is not None:
            after.next.append(state)
        return state

    def _peek(self) -> str:
        return self._text[self._at : self._at + 1]

    def _take(self) -> str:
        character = self._peek()
        if not character:
            raise RegexError("it ends too early")
        self._at += 1
        return character

    # Each of these adds its states after `last`, and returns the new last state.

    def _alternatives(self, last: _State, depth: int) -> _State:
        if depth > _DEEPEST:
            raise RegexError("it is nested too deeply")
        end = self._state()
        while True:
            start = branch = self._state(last)
            while self._peek() not in ("", "|", ")"):
                branch = self._repetition(branch, depth)
            if branch is start:
                raise RegexError("empty (sub)expression")
            branch.next.append(end)
            if self._peek() != "|":
                return end
            self._at += 1

    def _repetition(self, last: _State, depth: int) -> _State:
        begin = self._at
        before = last
        entry = self._state(last)
        last = self._atom(entry, depth)
        least, most = self._bounds()
        if (least, most) == (1, 1):
            return last
        resume = self._at
        if most == 0:
            before.next.remove(entry)
            return before
        end = self._state(entry if least == 0 else None)
        for count in range(2, max(least, most) + 1):
            self._at = begin
            entry = self._state(last)
            last = self._atom(entry, depth)
            if count > least:
                entry.next.append(end)
        last.next.extend([end, entry] if most < 0 else [end])
        self._at = resume
        return end

    def _has_quantifier(self) -> bool:
        mark = self._peek()
        return mark in ("*", "+", "?") or (mark == "{" and self._text[self._at + 1 : self._at + 2].isdecimal())

    def _bounds(self) -> tuple[int, int]:
        """Reads a quantifier. A `most` of -1 is no bound."""
        if not self._has_quantifier():
            return 1, 1
        mark = self._peek()
        if mark != "{":
            self._at += 1
            return 1 if mark == "+" else 0, 1 if mark == "?" else -1
        inside, closed, _ = self._text[self._at + 1 :].partition("}")
        low, comma, high = inside.partition(",")
        if not closed or len(inside) > 9 or not (low + high).isdecimal():
            raise RegexError("invalid repetition count")
        self._at += len(inside) + 2
        least = int(low)
        most = int(high) if high else -1 if comma else least
        if max(least, most) > _MOST_REPEATS or 0 <= most < least:
            raise RegexError("invalid repetition count")
        return least, most

    def _atom(self, last: _State, depth: int) -> _State:
        if self._has_quantifier():
            raise RegexError("a repetition has nothing to repeat")
        character = self._take()
        if character == "(":
            last = self._state(last) if self._peek() == ")" else self._alternatives(last, depth + 1)
            self._take()
            return last
        if character == "^" and self._has_quantifier():
            raise RegexError("'^' can't be repeated")
        if character in "^$":
            return self._state(self._state(last, None, character))
        if character == "\\":
            character = self._take()
            if character in "123456789":
                raise RegexError("td-lsp does not support back-references")
            accepts = frozenset([ord(character)])
        else:
            accepts = (
                _BYTES if character == "." else self._bracket() if character == "[" else frozenset([ord(character)])
            )
        return self._state(self._state(last, accepts))

    def _bracket(self) -> frozenset[int]:
        is_negated = self._peek() == "^"
        self._at += is_negated
        members: set[int] = set()
        while not members or self._peek() != "]":
            if self._text.startswith("[:", self._at):
                name = self._text[self._at + 2 :].partition(":]")[0]
                if name not in _CLASSES:
                    raise RegexError("invalid character class")
                members.update(_CLASSES[name].encode())
                self._at += len(name) + 4
                continue
            low = high = self._take()
            if self._peek() == "-" and not self._text.startswith("-]", self._at):
                self._at += 1
                high = self._take()
                if high < low:
                    raise RegexError("invalid character range")
            members.update(range(ord(low), ord(high) + 1))
        self._at += 1
        return _BYTES - members if is_negated else frozenset(members)


@lru_cache(maxsize=64)
def compiled(pattern: str) -> Regex:
    return Regex(pattern)
