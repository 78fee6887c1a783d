"""Tells a file that its target does not include yet from one that is full of errors."""

import os
import re
from collections.abc import Iterable
from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label
from td_lsp.base.rules.language import UNDEFINED_NAME
from td_lsp.base.rules.workspace import NOT_INCLUDED
from td_lsp.base.spans import Span, span_in
from td_lsp.base.storage import Cache, Files
from td_lsp.base.text import SourceText
from td_lsp.syntax.cuts import CLOSING, OPENING
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.project import Project

_DECLARATION: Final = re.compile(r"(?:class|def[a-z]*)\s+(\w+)")
_WORD: Final = re.compile(r"\w+")
_REST_OF_LINE: Final = re.compile(r"[ \t]*(?://[^\r\n]*)?(?=[\r\n]|\Z)")
_LINE_END: Final = re.compile(r"\r\n?|\n")
_CONDITION: Final = re.compile(r"(?<![^\r\n])[ \t]*#(ifdef|ifndef|endif)\b")


class Host:
    """The target beside a root. It is read only once that root misses a name, and then only skimmed for names."""

    def __init__(self, project: Project, files: Files, cache: Cache | None) -> None:
        self._reader = project.outline_reader(files, cache)
        self._declared: dict[SourceText, frozenset[str]] = {}

    def not_included(self, outline: Outline, diagnostics: Iterable[Diagnostic]) -> Diagnostic | None:
        """Returns the one diagnostic that stands for all the errors of a root that uses the target's names."""
        missed = [each.span for each in diagnostics if each.rule is UNDEFINED_NAME]
        if not missed:
            return None
        host = self._reader.read()
        self._declared = {
            source: self._declared.get(source) or frozenset(_DECLARATION.findall(source.text))
            for source in host.sources.values()
        }
        supplied = [span for span in missed if any(_text_of(span) in names for names in self._declared.values())]
        if not supplied:
            return None
        first = min(supplied, key=lambda span: (span.locate().path != outline.root, span.locate().start))
        return _diagnostic(first, outline, host)


def _diagnostic(span: Span, outline: Outline, host: Outline) -> Diagnostic:
    name = os.path.relpath(outline.root, os.path.dirname(host.root)).replace(os.sep, "/")
    target = os.path.basename(host.root)
    message = f"{target} does not include {name}, so '{_text_of(span)}' is unknown here and only the syntax is checked"
    if skipped := _skipped_include(host, name):
        label = Label(skipped, "this include is skipped")
        note = "To check the file, name the macro that it needs in defines of td-lsp.toml, or with -D"
        return Diagnostic(NOT_INCLUDED, span, message, labels=(label,), notes=(note,))
    fix = Fix(f"Include {name} in {target}", (_insertion(name, outline, host),))
    return Diagnostic(NOT_INCLUDED, span, message, fixes=() if re.search(r'["\\\r\n]', name) else (fix,))


def _skipped_include(host: Outline, name: str) -> Span | None:
    for path, ranges in host.inactive.items():
        source = host.sources[path]
        for start, end in ranges:
            if (found := source.text.find(f'"{name}"', start, end)) >= 0:
                return span_in(source, found, found + len(name) + 2)
    return None


def _insertion(name: str, outline: Outline, host: Outline) -> Edit:
    """Adds the include after the root's last one, or at its end if the file uses what the root declares below that."""
    source = host.sources[host.root]
    text = source.text
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    line = f'include "{name}"'
    used = {word for each in outline.sources.values() for word in _WORD.findall(each.text)}
    offset = _after_last_include(host)
    if offset is not None and used.isdisjoint(_DECLARATION.findall(text, offset)):
        return Edit(span_in(source, offset, offset), line_end + line)
    ends_in_a_line = not text.endswith(("\r", "\n"))
    return Edit(span_in(source, len(text), len(text)), line_end * ends_in_a_line + line + line_end)


def _after_last_include(host: Outline) -> int | None:
    """Returns the end of its line, unless a block, a statement or a condition would take in what is added there."""
    includes = [link.span.locate() for link in host.includes]
    offset = max((place.end for place in includes if place.path == host.root), default=0)
    text = host.sources[host.root].text
    before = [piece for piece in host.pieces_in(host.root) if piece.offset < offset]
    blocks = sum((piece.kind == OPENING) - (piece.kind == CLOSING) for piece in before)
    conditions = sum(-1 if word == "endif" else 1 for word in _CONDITION.findall(text, 0, offset))
    is_in_statement = any(piece.segments for piece in before[-1:])
    rest = _REST_OF_LINE.match(text, offset)
    return rest.end() if offset and rest and not (blocks or conditions or is_in_statement) else None


def _text_of(span: Span) -> str:
    place = span.locate()
    return place.source.text[place.start : place.end]
