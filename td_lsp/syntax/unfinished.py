"""Makes a statement that is still being typed parse, so that completion can ask what fits at the cursor."""

from typing import Final

from td_lsp.syntax import lexer, nodes
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.prediction import Prefix

HOLE: Final = "__cursor__"
"""The name that stands where one is missing."""

# Tried in this order, each of these brings any statement nearer to its end.
_ENDINGS: Final = (")", "]", ">", ";", "}", "in", "then", "NAME", "=", "VARIABLE", "INTEGER", "(", ":", ",", "{", "<")
_NAME_KINDS: Final = ("NAME", "VARIABLE", *lexer.OPERATOR_KINDS)
_WORD_KINDS: Final = (*_NAME_KINDS, "SIMPLE_TYPE", "BOOLEAN", "LET_MODE", *lexer.KEYWORDS)
_SPELLING: Final = {"NAME": HOLE, "VARIABLE": f"${HOLE}", "INTEGER": "1"}
_MOST_TOKENS_PER_LEVEL: Final = 8


def parse_unfinished(piece: Piece, offset: int) -> nodes.Statement:
    return finished(piece, offset).parse()


def finished(piece: Piece, offset: int) -> Piece:
    """Returns a stand-in for the piece, with a name at `offset` of its text if one can stand there.

    Places up to `offset` are those of the piece. What follows is kept if it then parses, and otherwise replaced by the
    shortest ending. The offset may lie past the end of the piece, in the white space after it.
    """
    text = piece.text.ljust(offset)
    words = [
        token for token in lexer.tokenize(text) if token.start <= offset <= token.end and token.kind in _WORD_KINDS
    ]
    cut = words[0].end if words else offset
    head, rest = text[:cut], text[cut:]
    # The start of a name may happen to be a keyword.
    filled = head + (HOLE if not words else "" if words[0].kind in _NAME_KINDS else "_")
    for candidate in (filled + rest, head + rest):
        whole = _stand_in(piece, candidate)
        if not isinstance(whole.parse(), (nodes.Broken, nodes.BrokenOpening)):
            return whole
    return _stand_in(piece, _ended(Prefix(piece.parser.table()), filled, piece.parser.nesting))


def _stand_in(piece: Piece, text: str) -> Piece:
    twin = Piece(piece.source, piece.offset, text, piece.kind, piece.parser)
    twin.segments = piece.segments
    return twin


def _ended(prefix: Prefix, text: str, nesting: int) -> str:
    """Blanks the tokens that the grammar refuses, and appends what it still needs."""
    parts: list[str] = []
    copied = 0
    for token in lexer.tokenize(text):
        following = prefix if token.kind == "COMMENT" else prefix.after(token.kind)
        if following is None:
            parts += (text[copied : token.start], " " * len(token.text))
            copied = token.end
        elif len(following.states) <= nesting * _MOST_TOKENS_PER_LEVEL:
            prefix = following
        else:
            return text
    parts.append(text[copied:])
    while not prefix.accepts("$END"):
        name, prefix = _next_ending(prefix)
        parts.append("\n" + _SPELLING.get(name, name))
    return "".join(parts)


def _next_ending(prefix: Prefix) -> tuple[str, Prefix]:
    for name in _ENDINGS:
        following = prefix.after(name)
        if following is not None:
            if following.finished_builder() == "bodiless_multiclass":
                return "{", prefix.after("{") or following
            return name, following
    return "def", prefix.after("def") or prefix
