"""Chooses where to type in a target, from its text alone, so that any target of any release can be measured."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import StepFailed
from td_lsp.syntax.cuts import CLOSING, OPENING
from td_lsp.syntax.piece import Piece

_CANDIDATES = 5
# It has a named operand in its source, and an instruction as its result.
_PATTERN = re.compile(r"def : \w*Pat\s*<\s*\([^;\"]*?\w:\$(?P<name>\w+)[^;\"]*?\),\s*\((?P<result>[A-Z]\w+) [^;]*;")
_DEF = re.compile(r"def\s+(\w+)")
_ENCODED = re.compile(r"def\s+(?P<name>\w+)\s*:\s*\w+\s*<[^;(]*\b0[bx]")
_CLASS = re.compile(r"(?:let\b[^;]*?\bin\s+)?(?P<multi>multi)?class\s+(?P<name>\w+)")
_BODY = re.compile(r"\{ *\n")
_MENTION = re.compile(r"[:,]\s*(\w+)\s*<")
# The first operand of a pattern's source, or a source that is passed in whole.
_OPERAND = re.compile(
    r"(?:Pat\s*<\s*\(|\[\(set [\w.]+:\$\w+,\s*\()[^;$]*?([\w.]+:\$\w+)|\[\(set [\w.]+:\$\w+,\s*(\w+)\)"
)
_COMMENT = re.compile(r"//.*")


@dataclass(frozen=True)
class Place:
    path: Path
    file_text: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.file_text[self.start : self.end]

    def part(self, start: int, end: int) -> "Place":
        return Place(self.path, self.file_text, self.start + start, self.start + end)

    def with_text(self, text: str) -> str:
        """Returns the whole file, with that text in this place."""
        return self.file_text[: self.start] + text + self.file_text[self.end :]

    def before(self) -> "Place":
        return self.part(0, 0)

    def __str__(self) -> str:
        line = self.file_text.count("\n", 0, self.start) + 1
        return f"{self.path.name}:{line}"


@dataclass(frozen=True)
class Named:
    name: Place
    place: Place


@dataclass(frozen=True)
class Places:
    """Text can mislead, so each list has several candidates, the best first."""

    pattern: Place
    """The middle one of those outside any block, in the file that has the most."""
    operand: Place
    instruction: Place
    encoded: list[Named]
    """Whole defs that look like instructions with an encoding."""
    instantiated: list[Named]
    """An operand in each of the classes with a pattern that are instantiated most often, through others too."""
    mentioned: list[Place]
    """The names of the classes with a pattern that are written most often."""


def choose_places(pieces: list[Piece], folder: Path) -> Places:
    statements: list[Place] = []
    outermost: list[Place] = []
    depth = 0
    for piece in pieces:
        depth += (piece.kind == OPENING) - (piece.kind == CLOSING)
        if not _is_header(piece, folder) and piece.segments is None:
            source = piece.source
            statements.append(Place(Path(source.path), source.text, piece.offset, piece.offset + len(piece.text)))
            outermost += statements[-1:] if depth == 0 else []
    # All targets mention such an instruction as COPY, so its references would be sought in every one.
    shared = {found[1] for piece in pieces if _is_header(piece, folder) and (found := _DEF.match(piece.text))}
    patterns = [each for each in _middles_first(outermost, _PATTERN) if each[1]["result"] not in shared]
    if not patterns:
        raise StepFailed("it has no pattern that stands alone")
    pattern, found = patterns[0]
    encoded = [Named(place.part(*name.span("name")), place) for place, name in _middles_first(statements, _ENCODED)]
    classes = _classes_with_patterns(statements)
    mentions, instantiations = _count_uses(statements)
    return Places(
        pattern,
        pattern.part(*found.span("name")),
        pattern.part(*found.span("result")),
        encoded[:_CANDIDATES],
        sorted(classes, key=lambda each: -instantiations[each.name.text])[:_CANDIDATES],
        sorted((each.name for each in classes), key=lambda name: -mentions[name.text])[:_CANDIDATES],
    )


def _is_header(piece: Piece, folder: Path) -> bool:
    return not piece.source.path.startswith(f"{folder}/")


def _middles_first(statements: list[Place], shape: re.Pattern[str]) -> list[tuple[Place, re.Match[str]]]:
    """Returns the matches of the file with the most, from its middle on, and then those of the next file."""
    by_file: dict[Path, list[tuple[Place, re.Match[str]]]] = defaultdict(list)
    for statement in statements:
        if found := shape.match(statement.text):
            by_file[statement.path].append((statement, found))
    files = sorted(by_file.values(), key=len, reverse=True)
    return [each for matches in files for each in matches[len(matches) // 2 :] + matches[: len(matches) // 2]]


def _code_of(statement: Place) -> str:
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), statement.text)


def _classes_with_patterns(statements: list[Place]) -> list[Named]:
    classes = []
    for statement in statements:
        code = _code_of(statement)
        header, operand = _CLASS.match(code), _OPERAND.search(code)
        # A dag in a class's body is mostly the result of a function, and no pattern yet.
        if header and operand and (header["multi"] or not _BODY.search(code, 0, operand.start())):
            span = operand.span(1 if operand[1] else 2)
            classes.append(Named(statement.part(*header.span("name")), statement.part(*span)))
    return classes


def _count_uses(statements: list[Place]) -> tuple[Counter[str], Counter[str]]:
    """Returns each class's mentions and instantiations. A loop's body counts once."""
    mentions: Counter[str] = Counter()
    instantiations: Counter[str] = Counter()
    for statement in reversed(statements):  # A class's users come after it.
        code = _code_of(statement)
        header = _CLASS.match(code)
        times = instantiations[header["name"]] if header else 1
        for name in _MENTION.findall(code):
            mentions[name] += 1
            instantiations[name] += times
    return mentions, instantiations
