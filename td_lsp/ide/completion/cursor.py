"""Where the cursor stands, as the tokens before it tell. Text that is being typed rarely parses."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final

from td_lsp.base.text import SourceText
from td_lsp.syntax.lexer import OPERATOR_KINDS, STATEMENT_KEYWORDS, Token, tokenize
from td_lsp.syntax.outline import Outline
from td_lsp.syntax.piece import Piece

_WORD_BEFORE: Final = re.compile(r"(?<![\w!$])[!$]?\w*\Z", re.ASCII)
_DIRECTIVE_LINE: Final = re.compile(r"#(?:ifdef|ifndef|else|endif|define)\b[^\r\n]*[\r\n]")
_LONGEST_WORD: Final = 300
_CLOSERS: Final = {"{": "}", "[": "]", "(": ")", "<": ">"}
_BEFORE_STATEMENT: Final = ("in", "then", "else")


class Role(Enum):
    STATEMENTS = auto()
    BODY = auto()
    PARAMETERS = auto()
    ARGUMENTS = auto()
    TYPE = auto()
    OPERANDS = auto()
    DAG = auto()
    LIST = auto()
    BITS = auto()


@dataclass
class Level:
    """The inside of a bracket that is still open, or the top of the file."""

    role: Role
    closer: str = ""
    head: str = ""
    """The class or bang operator in front of the bracket."""
    items: list[list[Token]] = field(default_factory=lambda: [[]])
    """Its own tokens between commas; of statements, just those of the current one. Inner brackets are left empty."""

    @property
    def holds_statements(self) -> bool:
        return self.role in (Role.STATEMENTS, Role.BODY)

    @property
    def current(self) -> list[Token]:
        return self.items[-1]

    @property
    def kinds(self) -> list[str]:
        return [token.kind for token in self.current]


@dataclass(frozen=True)
class Cursor:
    piece: Piece | None
    """The statement that it is in, or continues."""
    offset: int
    """In that piece."""
    word: str
    """What is typed of the name under it, with any `!` or `$`."""
    levels: list[Level]
    """Outermost first."""
    is_in_text: bool
    """In a comment, a string or a code block."""
    is_in_string: bool

    @property
    def level(self) -> Level:
        return self.levels[-1]


def cursor_at(outline: Outline, source: SourceText, offset: int) -> Cursor:
    piece, text = _text_before(outline, source, offset)
    word = _WORD_BEFORE.search(text, max(0, len(text) - _LONGEST_WORD))
    typed = word[0] if word else ""
    tokens = tokenize(text[: len(text) - len(typed)])
    levels = [Level(Role.STATEMENTS)]
    for token in tokens:
        if token.kind != "COMMENT":
            _advance(levels, token)
    is_in_text = bool(tokens) and _is_open_text(tokens[-1], text)
    return Cursor(piece, len(text), typed, levels, is_in_text, is_in_text and tokens[-1].text.startswith('"'))


def _text_before(outline: Outline, source: SourceText, offset: int) -> tuple[Piece | None, str]:
    piece = outline.piece_at(source.path, offset)
    inside = piece.relative(source.path, offset) if piece else None
    if piece is not None and inside is not None:
        return piece, piece.text[:inside]
    pieces = outline.pieces_in(source.path)
    index = bisect_right(pieces, offset, key=lambda each: each.offset)
    before = next((each for each in reversed(pieces[:index]) if each.text), None)
    if before is None:
        return None, _DIRECTIVE_LINE.sub("", source.text[:offset])
    gap = source.text[before.locate(len(before.text), len(before.text)).end : offset]
    if before.problems() and not before.text.endswith((";", "}")):
        return before, before.text + gap
    return None, _DIRECTIVE_LINE.sub("", gap)


def _is_open_text(last: Token, text: str) -> bool:
    if last.kind == "COMMENT":
        return last.text.startswith("//") and not any(end in text[last.end :] for end in "\r\n")
    is_cut_off = last.kind == "INVALID" and last.text.startswith(('"', "/*", "[{"))
    return is_cut_off and not any(end in text[last.end :] for end in "\r\n")


def _advance(levels: list[Level], token: Token) -> None:
    level = levels[-1]
    if token.kind in STATEMENT_KEYWORDS or token.kind == ";":
        while not levels[-1].holds_statements:
            levels.pop()
        levels[-1].items = [[] if token.kind == ";" else [token]]
    elif token.kind in _CLOSERS:
        levels.append(_opened(level, token.kind))
        level.current.append(token)
    elif token.kind in _CLOSERS.values():
        _close(levels, token)
    elif (level.holds_statements and token.kind in _BEFORE_STATEMENT) or (
        level.holds_statements and level.kinds == ["include"]
    ):
        level.items = [[]]
    elif token.kind == "," and not level.holds_statements:
        level.items.append([])
    else:
        level.current.append(token)


def _opened(outer: Level, bracket: str) -> Level:
    kinds, closer = outer.kinds, _CLOSERS[bracket]
    previous = outer.current[-1].text if kinds else ""
    if bracket == "[":
        return Level(Role.LIST, closer)
    if bracket == "(":
        before = outer.current[:-2] if kinds[-2:] == ["<", ">"] else outer.current
        if before and before[-1].kind in OPERATOR_KINDS:
            return Level(Role.OPERANDS, closer, before[-1].text)
        return Level(Role.DAG, closer)
    if bracket == "<":
        if kinds in (["class", "NAME"], ["multiclass", "NAME"]):
            return Level(Role.PARAMETERS, closer)
        return Level(Role.ARGUMENTS if kinds[-1:] == ["NAME"] else Role.TYPE, closer, previous)
    if outer.role is Role.STATEMENTS and kinds[:1] in (["class"], ["def"]):
        return Level(Role.BODY, closer)
    if outer.role is Role.STATEMENTS and kinds[:1] in ([], ["multiclass"], ["defset"]):
        return Level(Role.STATEMENTS, closer)
    return Level(Role.BITS, closer)


def _close(levels: list[Level], token: Token) -> None:
    """Closes the nearest bracket of this kind with all inside it, but never leaves a statement for a stray one."""
    for depth in range(len(levels) - 1, 0, -1):
        level = levels[depth]
        if level.closer == token.kind:
            del levels[depth:]
            if level.holds_statements:
                levels[-1].items = [[]]
            else:
                levels[-1].current.append(token)
            return
        if level.holds_statements:
            return


def argument_name(argument: list[Token]) -> str | None:
    """Returns the name of an argument that is written `name = value`."""
    return argument[0].text if len(argument) > 1 and argument[1].kind == "=" else None
