"""A root file and all that it includes, as one sequence of pieces."""

import os
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Rule
from td_lsp.base.helper import Helper
from td_lsp.base.limits import Limits
from td_lsp.base.rules.syntax import INCLUDE_CYCLE, INCLUDE_NOT_FOUND, UNREADABLE_FILE
from td_lsp.base.spans import Span, span_in
from td_lsp.base.storage import Cache, Files
from td_lsp.base.text import UTF_8, SourceText
from td_lsp.releases.profile import Release
from td_lsp.syntax import splitter
from td_lsp.syntax.cuts import INCLUDE, STATEMENT, Cuts
from td_lsp.syntax.inclusion import Inclusion
from td_lsp.syntax.parser import Parser
from td_lsp.syntax.piece import Piece, Segment
from td_lsp.syntax.preprocessor import Include, Landmarks, Preprocessor
from td_lsp.syntax.stored_pieces import StoredPieces

# Files that each include the next twice would otherwise take exponential time.
_INCLUSIONS_PER_LEVEL: Final = 10
_SMALLEST_WORTH_A_FORK: Final = 300_000


class IncludeLink:
    """An active include. Its span is that of the quoted name; its target is None if the file was not found."""

    def __init__(self, name: str, span: Span, target: str | None) -> None:
        self.name = name
        self.span = span
        self.target = target


class Outline:
    """Pieces move when the reader reads again, so only the newest outline can be asked about places."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.pieces: list[Piece] = []
        self.diagnostics: list[Diagnostic] = []
        """The faults that belong to no piece."""
        self.sources: dict[str, SourceText] = {}
        self.includes: list[IncludeLink] = []
        self.inactive: dict[str, list[tuple[int, int]]] = {}
        """For each file, the ranges that its first inclusion skips."""
        self._by_path: dict[str, list[Piece]] = {}

    def pieces_in(self, path: str) -> list[Piece]:
        """Returns the pieces that start in a file, by offset. Those of a file that is included twice come twice."""
        if path not in self._by_path:
            source = self.sources.get(path)
            own = [piece for piece in self.pieces if piece.source is source]
            self._by_path[path] = sorted(own, key=lambda piece: piece.offset)
        return self._by_path[path]

    def piece_at(self, path: str, offset: int) -> Piece | None:
        """Returns the piece that holds a place, or ends at it."""
        own = self.pieces_in(path)
        index = bisect_right(own, offset, key=lambda piece: piece.offset) - 1
        while index > 0 and (not own[index].text or own[index - 1].offset == own[index].offset):
            index -= 1
        # Before a file's own first piece, its text may end a statement of the file that includes it.
        is_own = bool(own) and own[0].offset <= offset
        candidates = own[index : index + 1] if is_own else [piece for piece in self.pieces if piece.segments]
        return next((piece for piece in candidates if piece.relative(path, offset) is not None), None)


class _Visit:
    """An inclusion, with what each of its includes brought in."""

    def __init__(self, inclusion: Inclusion, children: list[tuple[Include, "_Visit | None"]]) -> None:
        self.inclusion = inclusion
        self.children = children


class OutlineReader:
    """Reads a root again and again, redoing only the files that changed."""

    def __init__(
        self,
        root: str,
        include_dirs: Sequence[str],
        defines: Sequence[str],
        files: Files,
        cache: Cache | None,
        limits: Limits,
        release: Release,
    ) -> None:
        self._root = root
        self._include_dirs = include_dirs
        self._defines = defines
        self._files = files
        self._cache = cache
        self._limits = limits
        self._parser = Parser(cache, limits, release.language)
        self._landmarks: dict[str, Landmarks] = {}
        self._inclusions: dict[str, list[Inclusion]] = {}
        self._candidates: dict[str, list[str]] = {}
        # The state of the current reading.
        self._outline = Outline(root)
        self._macros: set[str] = set()
        self._times_included: dict[str, int] = {}
        self._open_files: list[tuple[str, int]] = []
        self._unstored: list[StoredPieces] = []

    def read(self) -> Outline:
        outline = self._outline = Outline(self._root)
        self._macros = set(self._defines)
        self._times_included = {}
        self._open_files = []
        source = self._files.read(self._root)
        if source is None:
            source = outline.sources[self._root] = SourceText(self._root, "")
            self._report(UNREADABLE_FILE, span_in(source, 0, 0), f"Could not open input file '{self._root}'")
        elif (visit := self._visit(source)) is not None:
            self._collect(visit)
        for path in self._inclusions.keys() - self._times_included.keys():
            del self._inclusions[path], self._landmarks[path]
        self._store_pieces()
        return outline

    def _store_pieces(self) -> None:
        unstored, self._unstored = self._unstored, []
        steps: list[Callable[[], None]] = [each.store for each in unstored]
        if sum([each.size for each in unstored]) >= _SMALLEST_WORTH_A_FORK:
            self._parser.table()
            if Helper().start(steps):
                return
        for step in steps:
            step()

    def _visit(self, source: SourceText) -> _Visit | None:
        path, outline = source.path, self._outline
        outline.sources[path] = source
        if source.size > self._limits.file_size:
            message = f"This file is too large: the limit is {self._limits.file_size:,} bytes"
            self._report(UNREADABLE_FILE, span_in(source, 0, 0), message)
            return None
        if source.encoding != UTF_8:
            message = (
                f"This file is saved as {source.encoding.upper()}, which llvm-tblgen cannot read: save it as UTF-8"
            )
            self._report(UNREADABLE_FILE, span_in(source, 0, min(1, len(source.text))), message)
        if path not in self._landmarks or self._landmarks[path].source is not source:
            self._landmarks[path] = Landmarks(source)
        preprocessor = Preprocessor(self._landmarks[path], self._macros, outline.diagnostics)
        outline.inactive.setdefault(path, preprocessor.inactive)
        self._open_files.append((path, len(self._macros)))
        children: list[tuple[Include, _Visit | None]] = []
        while (include := preprocessor.next_include()) is not None:
            children.append((include, self._follow(source, include)))
        self._open_files.pop()
        return _Visit(self._inclusion(source, preprocessor.hidden), children)

    def _inclusion(self, source: SourceText, hidden: list[tuple[int, int]]) -> Inclusion:
        known = self._inclusions.setdefault(source.path, [])
        index = self._times_included.get(source.path, 0)
        self._times_included[source.path] = index + 1
        if index == len(known):
            known.append(Inclusion(source, hidden, self._parser, self._cache, self._unstored))
        known[index].update(source, hidden)
        return known[index]

    def _follow(self, includer: SourceText, include: Include) -> _Visit | None:
        span = span_in(includer, include.name_start, include.end)
        source = self._find(include.name)
        self._outline.includes.append(IncludeLink(include.name, span, None if source is None else source.path))
        if source is None:
            searched = (
                f"Searched in: {', '.join(self._include_dirs)}" if self._include_dirs else "No include folder is set"
            )
            message = f"Could not find include file '{include.name}'"
            self._outline.diagnostics.append(Diagnostic(INCLUDE_NOT_FOUND, span, message, notes=(searched,)))
            return None
        refusal = self._refusal(source.path)
        if refusal:
            self._report(INCLUDE_CYCLE, span, refusal)
            return None
        return self._visit(source)

    def _find(self, name: str) -> SourceText | None:
        if name not in self._candidates:
            folders = [""] if os.path.isabs(name) else self._include_dirs
            self._candidates[name] = [] if "\0" in name else [os.path.join(folder, name) for folder in folders]
        for path in self._candidates[name]:
            source = self._files.read(path)
            if source is not None:
                return source
        return None

    def _refusal(self, path: str) -> str:
        # Macros are only ever added, so with as many as last time the file would do just the same again.
        entry = (path, len(self._macros))
        if entry in self._open_files:
            cycle = [*self._open_files[self._open_files.index(entry) :], entry]
            return f"Include cycle: {' -> '.join([os.path.basename(member) for member, _ in cycle])}"
        depth = self._limits.include_depth
        if len(self._open_files) > depth:
            return f"Includes are nested too deeply: the limit is {depth} levels"
        if self._times_included.get(path, 0) >= depth * _INCLUSIONS_PER_LEVEL:
            return f"This file is included too many times: the limit is {depth * _INCLUSIONS_PER_LEVEL:,}"
        return ""

    def _collect(self, visit: _Visit) -> None:
        inclusion, pieces = visit.inclusion, self._outline.pieces
        self._outline.diagnostics.extend(inclusion.diagnostics)
        children = visit.children[::-1]
        old_spliced, inclusion.spliced = inclusion.spliced, {}
        for piece in inclusion.pieces:
            inside: list[tuple[Include, _Visit | None]] = []
            while children and children[-1][0].start < piece.offset + len(piece.text):
                inside.append(children.pop())
            if piece.kind == INCLUDE:
                for _, child in inside:
                    if child is not None:
                        self._collect(child)
            elif inside:
                pieces.extend(_spliced(piece, _Visit(inclusion, inside), old_spliced))
            else:
                pieces.append(piece)

    def _report(self, rule: Rule, span: Span, message: str) -> None:
        self._outline.diagnostics.append(Diagnostic(rule, span, message))


def _spliced(piece: Piece, visit: _Visit, old: dict[str, list[Piece]]) -> list[Piece]:
    """Returns the piece with the included text in place of each include, and any further statements of that text."""
    segments: list[Segment] = []
    text = _splice(visit, piece.offset, piece.offset + len(piece.text), segments, 0)
    cuts = splitter.split(text)
    if piece.kind != STATEMENT or not cuts.is_regular or len(cuts.kinds) < 2:
        cuts = Cuts([piece.kind], [0], [len(text)], True)
    pieces = old.pop(text, None) or [
        Piece(piece.source, 0, text[start:end], kind, piece.parser)
        for kind, start, end in zip(cuts.kinds, cuts.starts, cuts.ends, strict=True)
    ]
    for part, start in zip(pieces, cuts.starts, strict=True):
        first = bisect_right(segments, start, key=lambda segment: segment.start) - 1
        part.source, part.offset = segments[first].source, segments[first].offset + start - segments[first].start
        later = [each for each in segments[first + 1 :] if each.start <= start + len(part.text)]
        shifted = [Segment(each.start - start, each.source, each.offset) for each in later]
        part.segments = [Segment(0, part.source, part.offset), *shifted] if later else None
    visit.inclusion.spliced[text] = pieces
    return pieces


def _splice(visit: _Visit, start: int, end: int, segments: list[Segment], position: int) -> str:
    inclusion = visit.inclusion
    text = ""
    for include, child in visit.children:
        segments.append(Segment(position + len(text), inclusion.source, start))
        text += inclusion.text[start : include.start] + " "
        if child is not None:
            text += _splice(child, 0, len(child.inclusion.text), segments, position + len(text)) + "\n"
        start = include.end
    segments.append(Segment(position + len(text), inclusion.source, start))
    return text + inclusion.text[start:end]
