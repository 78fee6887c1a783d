"""The questions that `td-lsp find` and the editors ask."""

from dataclasses import dataclass
from typing import Final

from td_lsp.base.storage import Cache
from td_lsp.ide.search.mnemonics import find_mnemonic
from td_lsp.ide.search.patterns import Progress, find_dag, find_unselected
from td_lsp.ide.search.results import BadQuery, Hit, Skipped
from td_lsp.ide.search.words import WordIndex, parse_words
from td_lsp.machine.target import Target
from td_lsp.syntax.parser import Parser

KINDS: Final = ("encoding", "mnemonic", "dag", "unselected")


@dataclass(frozen=True)
class Answer:
    hits: list[Hit]
    warning: str | None
    """Says what could not be searched."""


def find(target: Target, kind: str, text: str, cache: Cache | None, progress: Progress) -> Answer:
    """Raises `BadQuery`."""
    skipped = Skipped()
    if kind == "encoding":
        words = parse_words(text)
        index = WordIndex(target, skipped)
        hits = [hit for word in words for hit in index.find(word)]
    elif kind == "mnemonic":
        hits = find_mnemonic(target, text, skipped)
    elif kind == "dag":
        hits = find_dag(target, text, Parser(cache, target.program.limits, target.release.language), skipped, progress)
    elif kind == "unselected":
        hits = find_unselected(target, skipped, progress)
    else:
        raise BadQuery(f"can't find by '{kind}': choose {', '.join(KINDS[:-1])} or {KINDS[-1]}")
    return Answer(hits, skipped.warning())
