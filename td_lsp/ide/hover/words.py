"""Lists of names in Markdown."""

from collections.abc import Iterable

from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import markdown_code
from td_lsp.base.name_lists import few_of


def codes(names: Iterable[str], most: int = 12) -> str:
    return few_of([markdown_code(name) for name in names], most)


def labels(records: Iterable[Record], most: int = 12) -> str:
    return codes([record.label for record in records], most)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines if line)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
