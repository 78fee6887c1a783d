"""Source text, fit for a label."""

from typing import Final

from td_lsp.syntax.lexer import tokenize

_LONGEST: Final = 160


def excerpt(text: str, start: int, end: int) -> str:
    """Returns a part of a text on one line, without comments."""
    written = text[start:end]
    if "//" in written or "/*" in written:
        for comment in [token for token in tokenize(written) if token.kind == "COMMENT"][::-1]:
            written = f"{written[: comment.start]} {written[comment.end :]}"
    line = " ".join(written.split())
    return line if len(line) <= _LONGEST else line[: _LONGEST - 1] + "…"
