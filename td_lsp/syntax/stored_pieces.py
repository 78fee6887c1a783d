"""A file's pieces and their tapes in the disk cache, which is also how a second process hands them over."""

import marshal
from hashlib import sha256
from typing import Final

from td_lsp.base.storage import Cache
from td_lsp.base.text import encode
from td_lsp.syntax.cuts import INCLUDE, Cuts
from td_lsp.syntax.parser import Parser
from td_lsp.syntax.piece import Piece
from td_lsp.syntax.table import grammar_fingerprint

_PIECES_BETWEEN_LOOKS: Final = 50


class StoredPieces:
    def __init__(self, cache: Cache, parser: Parser, text: str) -> None:
        self.size = len(text)
        self._cache = cache
        self._key = f"pieces-{grammar_fingerprint()}-{parser.dialect}-{sha256(encode(text)).hexdigest()}"
        self._cuts = Cuts([], [], [], True)
        self._pieces: list[Piece] = []
        self._tapes: list[bytes | None] = []
        self._looks = 0

    def load(self) -> Cuts | None:
        data = self._cache.load(self._key)
        if data is None:
            return None
        kinds, starts, ends, is_regular, self._tapes = marshal.loads(data)
        return Cuts(kinds, starts, ends, is_regular)

    def fill(self, pieces: list[Piece]) -> None:
        """Gives them the tapes that were loaded."""
        for piece, tape in zip(pieces, self._tapes, strict=True):
            piece.tape, piece.look_for_tape = tape, None

    def expect(self, cuts: Cuts, pieces: list[Piece]) -> None:
        """Until some process calls `store`, each piece is parsed when it is needed."""
        self._cuts, self._pieces = cuts, pieces
        look = self._look
        for piece in pieces:
            piece.look_for_tape = look

    def store(self) -> None:
        cuts = self._cuts
        for piece in self._pieces:
            piece.look_for_tape = None
        tapes = [None if piece.kind == INCLUDE else piece.record_tape() for piece in self._pieces]
        self._cache.store(self._key, marshal.dumps((cuts.kinds, cuts.starts, cuts.ends, cuts.is_regular, tapes)))

    def _look(self) -> None:
        self._looks += 1
        if self._looks % _PIECES_BETWEEN_LOOKS == 1 and self.load() is not None:
            self.fill(self._pieces)
