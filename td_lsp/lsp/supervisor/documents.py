"""The text of open files. pygls's own sync also splits lines at form feeds, which corrupts later edits."""

from dataclasses import dataclass

from td_lsp.base.text import SourceText
from td_lsp.lsp.client import Client
from td_lsp.lsp.messages import Sync
from td_lsp.lsp.params import optional, required
from td_lsp.lsp.shapes import Json


@dataclass(frozen=True)
class Document:
    uri: str
    version: int
    source: SourceText
    serial: int
    """That of the sync that carried this text."""


class Documents:
    """Each change returns the message that tells workers of it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._serial = 0
        self._by_uri: dict[str, Document] = {}
        self.by_path: dict[str, Document] = {}
        """Where links let one file be open under several URIs, the one last touched."""

    def open(self, uri: str, version: int, text: str) -> Sync:
        path = self._by_uri.pop(uri).source.path if uri in self._by_uri else self._client.path(uri)
        self._client.documents[path], self._client.versions[path] = uri, version
        self._serial += 1
        self.by_path.pop(path, None)  # Keeps the file last touched at the end.
        self.by_path[path] = self._by_uri[uri] = Document(uri, version, SourceText(path, text), self._serial)
        return Sync(self._serial, self._client, {path: text})

    def change(self, uri: str, version: int, changes: list[Json]) -> Sync | None:
        """Applies all of the changes, or none if one is malformed. Returns None for a file that is not open."""
        if uri not in self._by_uri:
            return None
        source = self._by_uri[uri].source
        for change in changes:
            source = SourceText(source.path, self._changed_text(source, change))
        return self.open(uri, version, source.text)

    def close(self, uri: str) -> Sync | None:
        if uri not in self._by_uri:
            return None
        path = self._by_uri.pop(uri).source.path
        for other in reversed(self._by_uri.values()):
            if other.source.path == path:
                return self.open(other.uri, other.version, other.source.text)
        del self.by_path[path], self._client.documents[path], self._client.versions[path]
        self._serial += 1
        return Sync(self._serial, self._client, {path: None})

    def disk_changed(self) -> Sync:
        self._serial += 1
        return Sync(self._serial, self._client, {}, look_at_disk=True)

    def everything(self) -> Sync:
        """For a new worker."""
        return Sync(self._serial, self._client, {path: each.source.text for path, each in self.by_path.items()})

    def _changed_text(self, source: SourceText, change: Json) -> str:
        text = required(change, "text", str)
        if optional(change, "range", dict) is None:
            return text
        ends = [self._client.offset(source, required(change, f"range.{end}", dict)) for end in ("start", "end")]
        return source.text[: min(ends)] + text + source.text[max(ends) :]
