"""One request, as its handler sees it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from td_lsp.base.spans import Location
from td_lsp.base.text import SourceText
from td_lsp.lsp import shapes
from td_lsp.lsp.client import Client
from td_lsp.lsp.closed_files import is_column_sure
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.params import Kind, document_uri, missing, optional, required
from td_lsp.lsp.shapes import Json
from td_lsp.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Request:
    snapshot: Snapshot
    client: Client
    params: Json
    progress: Callable[[str, float | None], None]
    """Reports the current stage and, if known, the fraction of the whole that is done."""
    is_language_checked: bool = False
    """Whether these very sources are known to pass the checks that read every field."""

    def required(self, name: str, kind: type[Kind]) -> Kind:
        return required(self.params, name, kind)

    def optional(self, name: str, kind: type[Kind]) -> Kind | None:
        return optional(self.params, name, kind)

    @cached_property
    def path(self) -> str:
        uri = document_uri(self.params)
        if uri is None:
            raise missing("uri")
        return self.client.path(uri)

    @cached_property
    def source(self) -> SourceText:
        source = self.snapshot.files.read(self.path)
        if source is None:
            raise RequestError(f"Cannot read {self.path}")
        return source

    @property
    def offset(self) -> int:
        return self.offset_of(self.required("position", dict))

    @property
    def optional_offset(self) -> int | None:
        return None if self.optional("position", dict) is None else self.offset

    @property
    def offsets(self) -> tuple[int, int]:
        """The start and the end of the `range` parameter."""
        return self.offset_of(self.required("range.start", dict)), self.offset_of(self.required("range.end", dict))

    def offset_of(self, position: Json) -> int:
        return self.client.offset(self.source, position)

    def range(self, location: Location) -> shapes.Range:
        return self.client.range(location)

    def location(self, location: Location) -> shapes.Location:
        return self.client.location(location)

    def workspace_edit(self, edits: Iterable[tuple[Location, str]]) -> shapes.WorkspaceEdit:
        """It names the version of each open file, so that the editor can refuse it once that has changed."""
        client = self.client
        by_path: dict[str, list[shapes.TextEdit]] = {}
        for location, text in edits:
            if location.path not in client.documents and not is_column_sure(location.source, location.end):
                raise RequestError(
                    f"{location.short_name()} is not UTF-8, so its columns depend on the editor: open the file first"
                )
            by_path.setdefault(location.path, []).append({"range": self.range(location), "newText": text})
        if not client.supports("workspace.workspaceEdit.documentChanges"):
            return {"changes": {client.uri(path): changes for path, changes in by_path.items()}}
        return {
            "documentChanges": [
                {"textDocument": {"uri": client.uri(path), "version": client.versions.get(path)}, "edits": changes}
                for path, changes in by_path.items()
            ]
        }
