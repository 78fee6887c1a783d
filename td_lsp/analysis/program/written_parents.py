"""Guesses the parents in a statement from its text, for one that has not run or cannot."""

import re
from typing import Final

from td_lsp.analysis.program.unit import Unit

_PARENT: Final = re.compile(r"(?::|,(?=\s*+\w++\s*+[<,;{]))\s*+(\w++)")
_COMMENT: Final = re.compile(r"//.*")


def without_comments(unit: Unit) -> str:
    text = unit.piece.text
    return _COMMENT.sub("", text) if "//" in text else text


def words_like_parents(text: str) -> list[str]:
    """Only those that name a class or a multiclass mean anything."""
    words: list[str] = _PARENT.findall(text)
    return words
