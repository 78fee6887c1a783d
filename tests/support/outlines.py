"""Reads outlines of files that exist only in memory."""

import os

from td_lsp.base.limits import Limits
from td_lsp.base.text import SourceText, decode
from td_lsp.releases.profile import DEFAULT
from td_lsp.syntax import nodes
from td_lsp.syntax.outline import OutlineReader

FOLDER = os.path.abspath("/project")
ROOT = os.path.join(FOLDER, "root.td")


class MemoryFiles:
    def __init__(self, contents):
        self._sources = {}
        for name, content in contents.items():
            self.write(name, content)

    def write(self, name, content):
        path = os.path.normpath(os.path.join(FOLDER, name))
        self._sources[path] = decode(path, content) if isinstance(content, bytes) else SourceText(path, content)

    def read(self, path):
        return self._sources.get(os.path.normpath(path))


class MemoryCache(dict):
    def load(self, key):
        return self.get(key)

    def store(self, key, data):
        self[key] = data


def reader_of(files, defines=(), cache=None, include_dirs=(FOLDER,), release=DEFAULT, **limits):
    return OutlineReader(ROOT, include_dirs, defines, files, cache, Limits(**limits), release)


def outline_of(text, others=None, **options):
    return reader_of(MemoryFiles({"root.td": text, **(others or {})}), **options).read()


def problems_of(outline):
    return outline.diagnostics + [problem for piece in outline.pieces for problem in piece.problems()]


def text_at(place):
    location = place.locate() if hasattr(place, "locate") else place
    return location.source.text[location.start : location.end]


def sketch(value):
    """Writes a tree without its offsets: `Def(A, [Parent(B, [])], [])`."""
    if isinstance(value, nodes.Name):
        return value.text
    if isinstance(value, nodes.Integer):
        return str(value.value)
    if isinstance(value, nodes.DagItem):
        return f"DagItem({sketch(value.value)}, {sketch(value.name)})"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(sketch, value))}]"
    if isinstance(value, nodes.SyntaxNode):
        return f"{type(value).__name__}({', '.join(sketch(part) for part in parts_of(value))})"
    return repr(value)


# Compiled classes cannot be asked for their constructor's parameters, so all of them are listed, in one order.
_PART_NAMES = """condition base left right operator variable type name field first last value text width items
    operands arguments element parameters parents bindings ranges default message then otherwise body declared
    braced trailing_comma has_field_keyword""".split()  # noqa: SIM905


def parts_of(node):
    return [getattr(node, name) for name in _PART_NAMES if hasattr(node, name)]


def summary(outline):
    """Returns all that an outline says, as plain data."""

    def place(span):
        location = span.locate()
        return location.path, location.start, location.end

    pieces = [(piece.source.path, piece.offset, piece.text, sketch(piece.parse())) for piece in outline.pieces]
    return pieces, [(place(problem.span), problem.message) for problem in problems_of(outline)], outline.inactive
