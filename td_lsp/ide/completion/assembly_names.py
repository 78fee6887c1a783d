"""Completes `$name` inside a string, such as an instruction's assembly or its Constraints."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.base.text import SourceText
from td_lsp.ide.completion.cursor import Cursor
from td_lsp.ide.completion.ranking import Completion, CompletionList
from td_lsp.ide.source.dag_names import mentions_in
from td_lsp.syntax.piece import Piece
from td_lsp.workspace.snapshot import Snapshot

_BEGUN: Final = re.compile(r"(?<![\\$])(\$\{?)\w*\Z", re.ASCII)
_STATEMENT_START: Final = re.compile(r"\b(?:defm?|class)\b")
_WORD: Final = re.compile(r"\w+", re.ASCII)
_LONGEST_NAME: Final = 100
_MOST_RECORDS: Final = 12


def complete_in_string(snapshot: Snapshot, source: SourceText, offset: int, cursor: Cursor) -> CompletionList | None:
    """Returns None unless such a name is begun."""
    begun = _BEGUN.search(source.text, max(0, offset - _LONGEST_NAME), offset)
    if begun is None or cursor.piece is None:
        return None
    found = CompletionList(source.text, offset, begun[0])
    names = dict(_operands(snapshot, cursor.piece, cursor.offset)) or dict.fromkeys(
        _bound_nearby(snapshot, cursor.piece, cursor.offset), ""
    )
    found.add(Completion(begun[1] + name, "dag name", detail) for name, detail in names.items())
    return found


def _operands(snapshot: Snapshot, piece: Piece, offset: int) -> Iterator[tuple[str, str]]:
    """Yields those of the instructions that the text helps to make, each with its class."""
    for record in islice(snapshot.program.records_using(piece, offset), _MOST_RECORDS):
        if snapshot.target is not None and record.derives("Instruction"):
            with suppress(Fault):
                for operand in snapshot.target.instruction(record).operands:
                    yield from (
                        (name, operand.record.label) for name in (operand.name, *(operand.aliases or ())) if name
                    )


def _bound_nearby(snapshot: Snapshot, piece: Piece, offset: int) -> list[str]:
    """While the statement does not parse, or makes no instruction, its text and that of its classes must do."""
    starts = [found.start() for found in _STATEMENT_START.finditer(piece.text)]
    start = max([each for each in starts if each < offset], default=0)
    end = min([each for each in starts if each > offset], default=len(piece.text))
    texts = [piece.text[start:end]]
    for template in filter(None, map(snapshot.program.find_class, _WORD.findall(texts[0]))):
        ancestors = filter(None, map(snapshot.program.find_class, template.lineage()))
        texts += [each.span.anchor.text for each in ancestors if isinstance(each.span.anchor, Piece)]
    return [each.text for text in texts for each in mentions_in(text, 0, len(text)) if each.is_bound]
