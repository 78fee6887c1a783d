"""A quick look at a `.td` file: just enough to place it in the include graph, at a hundredth of a parse."""

import os
import re
from dataclasses import dataclass
from typing import Final

from td_lsp.base.text import SourceText, encode

# Each of these starts with a literal, which lets the regex engine skip through a file at memory speed.
_INCLUDE: Final = re.compile(rb'include\s*"([^"\r\n]+)"')
_DIRECTIVE: Final = re.compile(rb"#(ifdef|ifndef|else|endif|define)\b[ \t]*(\w*)")
_TARGET_PARENT: Final = re.compile(rb"Target\s*[{;]")

_TARGET_DEF: Final = re.compile(rb"\bdef\s+\w+\s*:\s*\Z")
_BEFORE_INCLUDE: Final = re.compile(rb'(?:(?:(?!//)[^"#])*[\s;{}/]|\xef\xbb\xbf|)')
_COMMENT_MARK: Final = re.compile(rb'//[^\r\n]*|"(?:[^"\\\r\n]|\\.)*"|/\*|\*/')
_LOOK_BACK: Final = 200


@dataclass(frozen=True)
class Include:
    name: str
    needs: frozenset[str]
    """The macros of the enclosing `#ifdef`s."""

    @property
    def is_target_header(self) -> bool:
        return os.path.basename(self.name) == "Target.td"


@dataclass(frozen=True)
class Skim:
    includes: tuple[Include, ...]
    macros: frozenset[str]
    defines_target: bool

    @property
    def includes_target_header(self) -> bool:
        return any(include.is_target_header for include in self.includes)


def skim(source: SourceText) -> Skim:
    data = encode(source.text)
    directives = [found for found in _DIRECTIVE.finditer(data) if not _line_before(data, found.start()).strip()]
    includes = [found for found in _INCLUDE.finditer(data) if _is_statement(data, found.start())]
    if includes and b"/*" in data[: includes[-1].start()]:
        comments = _block_comments(data, includes[-1].start())
        includes = [found for found in includes if not any(found.start() in comment for comment in comments)]
    return Skim(
        tuple(Include(os.fsdecode(found[1]), _macros_needed(directives, found.start())) for found in includes),
        frozenset(found[2].decode() for found in directives if found[1] == b"define"),
        any(_is_target_def(data, found.start()) for found in _TARGET_PARENT.finditer(data)),
    )


def _line_before(data: bytes, offset: int) -> bytes:
    return data[max(0, offset - _LOOK_BACK) : offset].rpartition(b"\n")[2].rpartition(b"\r")[2]


def _is_statement(data: bytes, offset: int) -> bool:
    """Tells an include from C++'s `#include`, and from the word in a comment or a string."""
    return _BEFORE_INCLUDE.fullmatch(_line_before(data, offset)) is not None


def _is_target_def(data: bytes, offset: int) -> bool:
    found = _TARGET_DEF.search(data, max(0, offset - _LOOK_BACK), offset)
    return found is not None and b"//" not in _line_before(data, found.start())


def _block_comments(data: bytes, end: int) -> list[range]:
    comments: list[range] = []
    openings: list[int] = []
    for mark in _COMMENT_MARK.finditer(data, 0, end):
        if mark[0] == b"/*":
            openings.append(mark.start())
        elif openings and b"*/" in mark[0]:
            comments.append(range(openings.pop(), mark.end()))
    return comments + [range(opening, end + 1) for opening in openings]


def _macros_needed(directives: list[re.Match[bytes]], offset: int) -> frozenset[str]:
    conditions: list[tuple[bytes, bool]] = []
    for directive in directives:
        if directive.start() > offset:
            break
        if directive[1] in (b"ifdef", b"ifndef"):
            conditions.append((directive[2], directive[1] == b"ifdef"))
        elif conditions and directive[1] != b"define":
            macro, wanted = conditions.pop()
            if directive[1] == b"else":
                conditions.append((macro, not wanted))
    return frozenset(macro.decode() for macro, wanted in conditions if wanted)
