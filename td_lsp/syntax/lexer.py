"""Turns text into tokens with one regular expression."""

import re
from typing import Final

# Tokens that carry a value come first, and are numbered as the builders of their nodes are.
NAME: Final = 0
INTEGER: Final = 1
BINARY: Final = 2
STRING: Final = 3
CODE: Final = 4
VARIABLE: Final = 5
BOOLEAN: Final = 6
UNSET: Final = 7
SIMPLE_TYPE: Final = 8
OPERATOR: Final = 9
COND: Final = 10
SWITCH: Final = 11
LET_MODE: Final = 12
END: Final = 13
INVALID: Final = 14
COMMENT: Final = 15

STATEMENT_KEYWORDS: Final[tuple[str, ...]] = (
    *("assert", "class", "def", "defm", "defset", "deftype", "defvar"),
    *("dump", "foreach", "if", "let", "multiclass"),
)
KEYWORDS: Final[tuple[str, ...]] = (*STATEMENT_KEYWORDS, "bits", "else", "field", "in", "include", "list", "then")
LET_MODES: Final[tuple[str, ...]] = ("append", "prepend")
"""These are keywords only in front of the field that a `let` sets."""
OPERATOR_KINDS: Final[tuple[str, ...]] = ("OPERATOR", "COND", "SWITCH")
SIMPLE_TYPES: Final[tuple[str, ...]] = ("bit", "code", "dag", "int", "string")
_PUNCTUATION: Final = ("(", ")", "[", "]", "{", "}", "<", ">", ",", ":", ";", "=", "#", ".", "...", "-", "+")
_NAMED_KINDS: Final = (
    *("NAME", "INTEGER", "BINARY", "STRING", "CODE", "VARIABLE", "BOOLEAN", "UNSET", "SIMPLE_TYPE", "OPERATOR"),
    *("COND", "SWITCH", "LET_MODE", "$END", "INVALID", "COMMENT"),
)
KIND_NAMES: Final[tuple[str, ...]] = _NAMED_KINDS + KEYWORDS + _PUNCTUATION
"""What the grammar calls each kind of token. A keyword or a punctuation mark is called by its text."""

_KIND_OF_WORD: Final[dict[str, int]] = {
    **{word: KIND_NAMES.index(word) for word in KEYWORDS + _PUNCTUATION},
    **dict.fromkeys(SIMPLE_TYPES, SIMPLE_TYPE),
    **{"true": BOOLEAN, "false": BOOLEAN, "?": UNSET, "!cond": COND, "!switch": SWITCH},
}

SPACE_PATTERN: Final = r"[ \t\r\n]"
LINE_COMMENT_PATTERN: Final = r"//[^\r\n]*+"
STRING_PATTERN: Final = r'"(?:[^"\\\r\n]++|\\[^\r\n]?)*+"?'
"""Also matches a string that its line leaves open."""
CODE_PATTERN: Final = r"\[\{(?:[^}]++|\}[^\]])*+\}\]"
"""llvm-tblgen skips the character after a `}`, so `}}]` does not end a block."""
FLAT_COMMENT_PATTERN: Final = r"/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/"
_NUMBER_PATTERN: Final = r"0x[0-9a-fA-F]+|0b[01]+|[0-9]++(?=x[0-9a-fA-F]|b[01])"

# A regex cannot count, so a nested comment takes the rest of the text, and `scan` starts again after its real end.
_TOKEN: Final = re.compile(
    rf"""({SPACE_PATTERN}*+)(
        [A-Za-z_]\w*+ | [(),<>:;={{}}\]\#?] | {STRING_PATTERN} | \$[A-Za-z_]\w*+ | ![A-Za-z]++
        | {_NUMBER_PATTERN} | [0-9]\w*+ | [-+][0-9]++ | {CODE_PATTERN} | \[\{{.* | \.\.\.
        | {LINE_COMMENT_PATTERN} | {FLAT_COMMENT_PATTERN} | /\*.* | . | \Z
    )""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_NUMBER: Final = re.compile(_NUMBER_PATTERN)
_CLOSED_STRING: Final = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_CODE: Final = re.compile(CODE_PATTERN)
_COMMENT_BRACKET: Final = re.compile(r"/\*|\*/")
_PLAIN_TRIVIA: Final = re.compile(rf"(?:{SPACE_PATTERN}++|{LINE_COMMENT_PATTERN})*+")


class Tokens:
    """The tokens of a text, as parallel lists."""

    __slots__ = ("ends", "kinds", "starts")

    def __init__(self) -> None:
        self.kinds: list[int] = []
        self.starts: list[int] = []
        self.ends: list[int] = []

    def add(self, kind: int, start: int, end: int) -> None:
        self.kinds.append(kind)
        self.starts.append(start)
        self.ends.append(end)

    def text_at(self, index: int, text: str) -> str:
        return text[self.starts[index] : self.ends[index]]


class Token:
    """`kind` is one of `KIND_NAMES`."""

    __slots__ = ("end", "kind", "start", "text")

    def __init__(self, kind: str, start: int, end: int, text: str) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text


def tokenize(text: str) -> list[Token]:
    """Returns every token of any text, comments included."""
    tokens = scan(text, with_comments=True)
    return [
        Token(KIND_NAMES[kind], start, end, text[start:end])
        for kind, start, end in zip(tokens.kinds, tokens.starts, tokens.ends, strict=True)
    ]


def scan(text: str, with_comments: bool = False) -> Tokens:
    tokens = Tokens()
    end = 0
    while end < len(text):
        matches: list[tuple[str, str]] = _TOKEN.findall(text, end)
        for space, word in matches:
            start = end + len(space)
            end = start + len(word)
            if not word:
                break
            known = _KIND_OF_WORD.get(word)
            kind = _classify(word) if known is None else known
            if kind != COMMENT:
                tokens.add(kind, start, end)
                continue
            real_end = end if word.startswith("//") else comment_end(text, start)
            if real_end < 0:
                tokens.add(INVALID, start, end)
            elif with_comments:
                tokens.add(COMMENT, start, real_end)
            if 0 <= real_end < end:
                end = real_end
                break
    if "pend" in text:
        _mark_let_modes(text, tokens)
    return tokens


def _mark_let_modes(text: str, tokens: Tokens) -> None:
    kinds = tokens.kinds
    is_in_bindings = False
    for index in range(len(kinds) - 2):
        word = KIND_NAMES[kinds[index]]
        if word in ("let", "in", ";"):
            is_in_bindings = word == "let"
        is_at_binding = is_in_bindings and word in ("let", ",")
        if is_at_binding and kinds[index + 2] == NAME and tokens.text_at(index + 1, text) in LET_MODES:
            kinds[index + 1] = LET_MODE


def _classify(word: str) -> int:
    first = ord(word[0])
    if ord("A") <= first <= ord("Z") or ord("a") <= first <= ord("z") or first == ord("_"):
        return NAME
    if ord("0") <= first <= ord("9"):
        if word.isdigit():
            return INTEGER
        if _NUMBER.fullmatch(word) is None:
            return NAME
        return BINARY if word.startswith("0b") else INTEGER
    if len(word) == 1:
        return INVALID
    if first == ord("$"):
        return VARIABLE
    if first == ord('"'):
        is_closed = _CLOSED_STRING.fullmatch(word) is not None if "\\" in word else word.endswith('"')
        return STRING if is_closed else INVALID
    if first == ord("!"):
        return OPERATOR
    if first == ord("/"):
        return COMMENT
    if first == ord("["):
        return INVALID if _CODE.fullmatch(word) is None else CODE
    return INTEGER


def comment_end(text: str, start: int) -> int:
    """Returns the end of the block comment at `start`, or -1 if it has none. Comments nest."""
    depth = 0
    for bracket in _COMMENT_BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "/*" else -1
        if depth == 0:
            return bracket.end()
    return -1


def skip_trivia(text: str, offset: int) -> int:
    """Returns the first place from `offset` on that is neither white space nor in a closed comment."""
    while True:
        offset = match_end(_PLAIN_TRIVIA, text, offset)
        end = comment_end(text, offset) if text.startswith("/*", offset) else -1
        if end < 0:
            return offset
        offset = end


def match_end(pattern: re.Pattern[str], text: str, offset: int) -> int:
    """Returns where a pattern that starts at `offset` ends, or `offset` if it does not match there."""
    match = pattern.match(text, offset)
    return offset if match is None else match.end()
