"""Comments that turn rules off: `// td-lsp: ignore[code, ...]` for a statement, `ignore-file[...]` for a file."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.syntax import INVALID_SUPPRESSION
from td_lsp.base.spans import Location, span_in
from td_lsp.base.text import SourceText
from td_lsp.syntax import lexer, nodes
from td_lsp.syntax.cuts import CLOSING, OPENING
from td_lsp.syntax.outline import Outline
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.walk import path_to

_MARKER: Final = re.compile(r"td-lsp:[ \t]*ignore(?P<file>-file)?(?:[ \t]*\[(?P<codes>[^\]\r\n]*)\])?")
_CODE: Final = re.compile(r"[^,\s]+")


@dataclass(frozen=True)
class _Scope:
    start: int
    end: int
    codes: frozenset[str]


class Suppressions:
    def __init__(self) -> None:
        self._files: dict[str, _FileComments] = {}
        self._scopes: dict[str, list[_Scope]] = {}

    def update(self, outline: Outline) -> None:
        known, self._files = self._files, {}
        for path, source in outline.sources.items():
            comments = known.get(path)
            if comments is None or comments.source is not source or comments.inactive != outline.inactive.get(path):
                comments = _FileComments(source, outline)
            self._files[path] = comments
        self._scopes = {path: comments.scopes for path, comments in self._files.items() if comments.scopes}

    def problems(self) -> list[Diagnostic]:
        return [problem for comments in self._files.values() for problem in comments.problems]

    def hides(self, diagnostic: Diagnostic) -> bool:
        """A comment on the text at fault hides it, and so does one on any statement that instantiates it."""
        if not self._scopes:
            return False
        spans = [diagnostic.span, *(link.span for link in diagnostic.chain)]
        return any(self._covers(span.locate(), diagnostic.rule.code) for span in spans)

    def _covers(self, location: Location, code: str) -> bool:
        scopes = self._scopes.get(location.path, ())
        return any(scope.start <= location.start < scope.end and code in scope.codes for scope in scopes)


class _FileComments:
    def __init__(self, source: SourceText, outline: Outline) -> None:
        self.source = source
        self.inactive = outline.inactive.get(source.path)
        self.scopes: list[_Scope] = []
        self.problems: list[Diagnostic] = []
        for marker in _MARKER.finditer(source.text):
            if self._is_active_comment(marker.start(), outline):
                start, end = (0, len(source.text)) if marker["file"] else _extent(source, marker.start(), outline)
                self.scopes.append(_Scope(start, end, self._codes(marker)))

    def _is_active_comment(self, offset: int, outline: Outline) -> bool:
        if any(start <= offset < end for start, end in self.inactive or ()):
            return False
        piece = outline.piece_at(self.source.path, offset)
        place = None if piece is None else piece.relative(self.source.path, offset)
        if piece is None or place is None:
            return True
        return not any(
            token.start <= place < token.end and token.kind != "COMMENT" for token in lexer.tokenize(piece.text)
        )

    def _codes(self, marker: re.Match[str]) -> frozenset[str]:
        from td_lsp.workspace.settings.rules import RULES  # Only those who suppress rules pay for the import.

        codes = list(_CODE.finditer(self.source.text, *marker.span("codes"))) if marker["codes"] else []
        if not codes:
            self._report(marker, "Name the rules to ignore, as in `td-lsp: ignore[unused-template-argument]`")
        for code in codes:
            if code[0] not in RULES:
                guesses = get_close_matches(code[0], RULES, 1)
                self._report(
                    code, f"There is no rule '{code[0]}'" + (f"; did you mean '{guesses[0]}'?" if guesses else "")
                )
        return frozenset(code[0] for code in codes)

    def _report(self, place: re.Match[str], message: str) -> None:
        self.problems.append(Diagnostic(INVALID_SUPPRESSION, span_in(self.source, *place.span()), message))


def _extent(source: SourceText, marker: int, outline: Outline) -> tuple[int, int]:
    """Returns the range that a comment governs: its line, or the next line of code, and the statements there."""
    line = source.position(marker)[0]
    first = lexer.skip_trivia(source.text, source.line_starts()[line])
    line = source.position(first)[0]
    start, end = source.line_starts()[line], source.line_starts()[line] + len(source.line_text(line))
    pieces = outline.pieces_in(source.path)
    for index, piece in enumerate(pieces):
        place = piece.relative(source.path, max(first, piece.offset))
        if piece.offset > end:
            break
        if place is None or place == len(piece.text):
            continue
        if piece.kind == OPENING:
            return min(start, piece.offset), _block_end(pieces, index)
        statement = [node for node in path_to(piece.parse(), place) if isinstance(node, nodes.Statement)][-1]
        location = piece.locate(statement.start, statement.end)
        return min(start, location.start), max(end, location.end)
    return start, end


def _block_end(pieces: list[Piece], opening: int) -> int:
    depth = 0
    for piece in pieces[opening:]:
        depth += (piece.kind == OPENING) - (piece.kind == CLOSING)
        if depth == 0:
            return piece.offset
    return len(pieces[opening].source.text)
