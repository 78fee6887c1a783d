"""The pieces of one inclusion of a file, kept up to date as the file changes."""

from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.syntax import SYNTAX_ERROR
from td_lsp.base.spans import span_in
from td_lsp.base.storage import Cache
from td_lsp.base.text import SourceText
from td_lsp.syntax import splitter
from td_lsp.syntax.cuts import CLOSING, OPENING, Cuts
from td_lsp.syntax.parser import Parser
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.preprocessor import blanked
from td_lsp.syntax.stored_pieces import StoredPieces

_SMALLEST_WORTH_CACHING: Final = 2000


class Inclusion:
    def __init__(
        self,
        source: SourceText,
        hidden: list[tuple[int, int]],
        parser: Parser,
        cache: Cache | None,
        unstored: list[StoredPieces],
    ) -> None:
        """If the cache lacks the file, it joins the `unstored`."""
        self.source = source
        self.text = blanked(source.text, hidden)
        self.pieces: list[Piece] = []
        """One for each cut, top-level includes among them."""
        self.diagnostics: list[Diagnostic] = []
        self.spliced: dict[str, list[Piece]] = {}
        """The statements that have an include inside, by their whole text."""
        self._hidden = hidden
        self._parser = parser
        self.cuts = Cuts([], [], [], True)
        is_small = len(self.text) - sum(end - start for start, end in hidden) < _SMALLEST_WORTH_CACHING
        if cache is None or is_small:
            self._adopt(splitter.split(self.text))
        else:
            self._adopt_cached(cache, unstored)

    def update(self, source: SourceText, hidden: list[tuple[int, int]]) -> None:
        if source is not self.source or hidden != self._hidden:
            old_text = self.text
            self.source, self._hidden, self.text = source, hidden, blanked(source.text, hidden)
            self._adopt(splitter.split_again(self.text, old_text, self.cuts))

    def _adopt_cached(self, cache: Cache, unstored: list[StoredPieces]) -> None:
        stored = StoredPieces(cache, self._parser, self.text)
        cuts = stored.load()
        self._adopt(splitter.split(self.text) if cuts is None else cuts)
        if cuts is None:
            stored.expect(self.cuts, self.pieces)
            unstored.append(stored)
        else:
            stored.fill(self.pieces)

    def _adopt(self, cuts: Cuts) -> None:
        """Makes a piece for each cut, or moves the old one that has its text."""
        old, count = self.pieces, len(cuts.kinds)
        self.cuts = cuts
        shared = min(len(old), count)
        head = tail = 0
        while head < shared and self._fits(old[head], head):
            head += 1
        while tail < shared - head and self._fits(old[-1 - tail], count - 1 - tail):
            tail += 1
        spare: dict[str, list[Piece]] = {}
        for piece in old[head : len(old) - tail][::-1]:
            spare.setdefault(piece.text, []).append(piece)
        middle: list[Piece] = []
        for index in range(head, count - tail):
            text = self.text[cuts.starts[index] : cuts.ends[index]]
            twins = spare.get(text)
            if twins and twins[-1].kind == cuts.kinds[index]:
                middle.append(twins.pop())
            else:
                middle.append(Piece(self.source, 0, text, cuts.kinds[index], self._parser))
        self.pieces = old[:head] + middle + old[len(old) - tail :]
        for index, piece in enumerate(self.pieces):
            piece.source = self.source
            piece.offset = cuts.starts[index]
        self.diagnostics = [] if cuts.is_regular else self._unclosed_blocks()

    def _fits(self, piece: Piece, index: int) -> bool:
        start = self.cuts.starts[index]
        return (
            piece.kind == self.cuts.kinds[index]
            and len(piece.text) == self.cuts.ends[index] - start
            and self.text.startswith(piece.text, start)
        )

    def _unclosed_blocks(self) -> list[Diagnostic]:
        diagnostics: list[Diagnostic] = []
        openings: list[Piece] = []
        for piece in self.pieces:
            if piece.kind == OPENING:
                openings.append(piece)
            elif piece.kind == CLOSING:
                opening = openings.pop()
                if not piece.text:
                    diagnostics.append(self._unclosed(opening, piece))
        return diagnostics

    def _unclosed(self, opening: Piece, closing: Piece) -> Diagnostic:
        brace = opening.offset + len(opening.text) - 1
        block = "top level let command" if opening.text.startswith("let") else "defset"
        guess = Label(span_in(self.source, closing.offset, closing.offset), "the block is taken to end here")
        end_of_file = Label(span_in(self.source, len(self.text), len(self.text)), "it is still open at the end")
        labels = (end_of_file,) if closing.offset == len(self.text) else (guess, end_of_file)
        message = f"Expected '}}' at end of {block}, to match this '{{'"
        notes = ("td-lsp needs a block to close in the file where it opens.",)
        return Diagnostic(SYNTAX_ERROR, span_in(self.source, brace, brace + 1), message, labels=labels, notes=notes)
