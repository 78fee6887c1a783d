"""Reads `tablegen_compile_commands.yml`, where CMake lists each root with its include folders."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import INVALID_SETTINGS
from td_lsp.base.spans import Span, span_in
from td_lsp.base.text import SourceText
from td_lsp.workspace.settings.setup_text import encoding_problems, meaningful_text
from td_lsp.workspace.storage.paths import ancestors, canonical, is_within

DATABASE_NAME: Final = "tablegen_compile_commands.yml"

# CMake appends these lines without escaping anything, so `C:\llvm` is no valid YAML string. A YAML library would
# also need seconds for the thousands of entries of a build with MLIR.
_LINE: Final = re.compile(r"\S[^\r\n]*")
_FIELD: Final = re.compile(r"""(\w+)\s*:\s*(?:"([^"]*)"|'([^']*)'|([^\s"'\[{|>#].*?)|)\s*(?:\s#.*)?""")
_IGNORED_LINE_STARTS: Final = ("---", "...", "%")
_UNREADABLE_LINE: Final = 'Expected filepath: "FILE" or includes: "DIR;DIR" on this line of the compile database'
_MOST_PROBLEMS: Final = 20


@dataclass
class _Entry:
    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, tuple[int, int]] = field(default_factory=dict)
    unreadable_line: tuple[int, int] | None = None

    def fault(self) -> tuple[tuple[int, int], str] | None:
        if self.unreadable_line:
            return self.unreadable_line, _UNREADABLE_LINE
        key = next((key for key in ("filepath", "includes") if not self.values.get(key, "").strip("; ")), None)
        if key is None or not self.lines:
            return None
        name = self.values.get("filepath", "").strip()
        entry = f"The compile database's entry for {name}" if name else "This entry of the compile database"
        line = self.lines.get(key) or min(self.lines.values())
        return line, f"{entry} has {'an empty' if key in self.values else 'no'} '{key}'"


@dataclass
class CompileDatabase:
    folder: str
    includes: dict[str, dict[str, Span]] = field(default_factory=dict)
    """The `includes` texts of each root, which is listed once for every file that is generated from it."""
    problems: list[Diagnostic] = field(default_factory=list)

    def include_dirs(self, root: str) -> dict[str, Span]:
        """Returns a root's folders in order, each with a line that names it."""
        texts = self.includes.get(root, {})
        named = {folder.strip(): line for text, line in texts.items() for folder in text.split(";")}
        return {self.resolve(folder): line for folder, line in named.items() if folder}

    def nearest_root(self, path: str) -> str | None:
        """Returns the root with include folders that shares the most of its own path with a file."""
        roots = [root for root, texts in self.includes.items() if texts]
        return next((root for folder in ancestors(path) for root in roots if is_within(root, folder)), None)

    def resolve(self, path: str) -> str:
        return canonical(os.path.join(self.folder, path.replace("\\", "/")))


def read_compile_database(source: SourceText) -> CompileDatabase:
    """Keeps all that can be read, and reports each entry that has a fault."""
    database = CompileDatabase(os.path.dirname(source.path), problems=encoding_problems(source))
    spelled: dict[str, dict[str, Span]] = {}
    for entry in _entries(meaningful_text(source)):
        if (fault := entry.fault()) and len(database.problems) < _MOST_PROBLEMS:
            database.problems.append(Diagnostic(INVALID_SETTINGS, span_in(source, *fault[0]), fault[1]))
        if root := entry.values.get("filepath", "").strip():
            texts = spelled.setdefault(root, {})
            if includes := entry.values.get("includes", "").strip("; "):
                texts.setdefault(includes, span_in(source, *entry.lines["includes"]))
    for root, texts in spelled.items():
        database.includes.setdefault(database.resolve(root), {}).update(texts)
    return database


def _entries(text: str) -> Iterator[_Entry]:
    entry = _Entry()
    for line in _LINE.finditer(text):
        found = _FIELD.fullmatch(line[0])
        if line[0].startswith("---") or (found and found[1] in entry.values):
            yield entry
            entry = _Entry()
        if found:
            entry.values[found[1]] = found[2] or found[3] or found[4] or ""
            entry.lines[found[1]] = line.span()
        elif not line[0].startswith(_IGNORED_LINE_STARTS):
            entry.unreadable_line = entry.unreadable_line or line.span()
    yield entry
