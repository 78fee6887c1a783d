"""Lets the readers of set-up files take them as people save them."""

import re
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import INVALID_SETTINGS
from td_lsp.base.spans import span_in
from td_lsp.base.text import BYTE_ORDER_MARK, UTF_8, SourceText

# Comments may hold what TOML and YAML forbid, such as control characters.
_COMMENT_LINE: Final = re.compile(r"(?<![^\r\n])[ \t]*#[^\r\n]*")


def meaningful_text(source: SourceText) -> str:
    """Returns the text with comment lines and invisible characters blanked, which keeps every offset."""
    visible = source.text.replace(BYTE_ORDER_MARK, " ").replace("\f", " ")
    return _COMMENT_LINE.sub(lambda found: " " * len(found[0]), visible)


def encoding_problems(source: SourceText) -> list[Diagnostic]:
    if source.encoding == UTF_8:
        return []
    message = f"This file is saved as {source.encoding.upper()}, which other tools may not read: save it as UTF-8"
    return [Diagnostic(INVALID_SETTINGS, span_in(source, 0, min(1, len(source.text))), message)]
