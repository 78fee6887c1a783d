"""How the editor names files and counts columns, and what it can show."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from td_lsp.base.spans import Location
from td_lsp.base.text import SourceText
from td_lsp.lsp import shapes
from td_lsp.lsp.closed_files import position_when_opened
from td_lsp.lsp.params import optional, required
from td_lsp.lsp.shapes import Json
from td_lsp.workspace.storage.paths import canonical


@dataclass
class Client:
    encoding: str = "utf-16"
    capabilities: Json = None
    folders: dict[str, str] = field(default_factory=dict)
    """The URI of each workspace folder, by its canonical path."""
    documents: dict[str, str] = field(default_factory=dict)
    """The same for open files."""
    versions: dict[str, int] = field(default_factory=dict)
    """That of each open file."""

    def supports(self, capability: str) -> bool:
        """Takes a dotted name, such as `textDocument.completion.completionItem.snippetSupport`."""
        return optional(self.capabilities, capability, object) not in (None, False)

    def path(self, uri: str) -> str:
        # A buffer that is no file (`untitled:`, `git:`) gets a path of its own, in a folder that does not exist.
        return canonical(_file_of(uri) or os.path.join(os.sep, "td-lsp-buffers", quote(uri, safe="")))

    def path_or_uri(self, name: str) -> str:
        return self.path(name) if name.startswith("file:") else canonical(name)

    def uri(self, path: str) -> str:
        """Spells a file as the editor does, which may be through a symbolic link."""
        if path in self.documents:
            return self.documents[path]
        for folder, uri in self.folders.items():
            if path.startswith(folder + os.sep):
                return uri.rstrip("/") + quote(os.fsencode(path[len(folder) :].replace(os.sep, "/")))
        return Path(path).as_uri()

    def offset(self, source: SourceText, position: Json) -> int:
        line, column = required(position, "line", int), required(position, "character", int)
        return source.offset(line, column, self.encoding)

    def position(self, source: SourceText, offset: int) -> shapes.Position:
        if source.path in self.documents:
            line, column = source.position(offset, self.encoding)
        else:
            line, column = position_when_opened(source, offset, self.encoding)
        return {"line": line, "character": column}

    def range(self, location: Location) -> shapes.Range:
        source = location.source
        return {"start": self.position(source, location.start), "end": self.position(source, location.end)}

    def location(self, location: Location) -> shapes.Location:
        return {"uri": self.uri(location.path), "range": self.range(location)}


def _file_of(uri: str) -> str:
    """pygls takes `localhost` for another machine, and loses the bytes of a name that are not UTF-8."""
    parts = urlsplit(uri)
    if parts.scheme != "file":
        return ""
    path = unquote(parts.path, errors="surrogateescape")
    if parts.netloc.lower() not in ("", "localhost"):
        return f"//{parts.netloc}{path}"
    return path[1:] if os.path.splitdrive(path[1:])[0] else path
