"""Reads `tablegen_compile_commands.yml`, where CMake lists each root with its include folders."""

import os
import re
from dataclasses import dataclass, field
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import INVALID_SETTINGS
from td_lsp.base.spans import span_in
from td_lsp.base.text import SourceText
from td_lsp.workspace.settings.setup_text import encoding_problems, meaningful_text
from td_lsp.workspace.storage.paths import ancestors, canonical, is_within

DATABASE_NAME: Final = "tablegen_compile_commands.yml"

# CMake appends these lines without escaping anything, so `C:\llvm` is no valid YAML string. A YAML library would
# also need seconds for the thousands of entries of a build with MLIR.
_LINE: Final = re.compile(r"\S[^\r\n]*")
_ENTRY: Final = re.compile(r"""(\w+)\s*:\s*(?:"([^"]*)"|'([^']*)'|([^\s"'\[{|>].*?)|)\s*(?:\s#.*)?""")
_IGNORED_LINE_STARTS: Final = ("---", "...", "%")


@dataclass
class CompileDatabase:
    folder: str
    includes: dict[str, list[str]] = field(default_factory=dict)
    """The `includes` texts of each root, which is listed once for every file that is generated from it."""
    problems: list[Diagnostic] = field(default_factory=list)

    def include_dirs(self, root: str) -> list[str]:
        folders = dict.fromkeys(folder for text in self.includes.get(root, ()) for folder in text.split(";") if folder)
        return [self.resolve(folder) for folder in folders]

    def nearest_root(self, path: str) -> str | None:
        """Returns the listed root that shares the most folders with a file."""
        return next((root for folder in ancestors(path) for root in self.includes if is_within(root, folder)), None)

    def resolve(self, path: str) -> str:
        return canonical(os.path.join(self.folder, path.replace("\\", "/")))


def read_compile_database(source: SourceText) -> CompileDatabase:
    """Keeps every entry that can be read, and reports the first line that can't."""
    database = CompileDatabase(os.path.dirname(source.path), problems=encoding_problems(source))
    entries: list[dict[str, str]] = [{}]
    for line in _LINE.finditer(meaningful_text(source)):
        if line[0].startswith(_IGNORED_LINE_STARTS):
            if line[0].startswith("---"):
                entries.append({})
        elif entry := _ENTRY.fullmatch(line[0]):
            if entry[1] in entries[-1]:
                entries.append({})
            entries[-1][entry[1]] = entry[2] or entry[3] or entry[4] or ""
        elif not database.problems:
            message = 'Expected filepath: "FILE" or includes: "DIR;DIR" on this line of the compile database'
            database.problems.append(Diagnostic(INVALID_SETTINGS, span_in(source, *line.span()), message))
    spelled: dict[str, list[str]] = {}
    for fields in entries:
        if fields.get("filepath"):
            spelled.setdefault(fields["filepath"], []).append(fields.get("includes", ""))
    for root, includes in spelled.items():
        database.includes.setdefault(database.resolve(root), []).extend(dict.fromkeys(includes))
    return database
