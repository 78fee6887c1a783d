"""Other versions of a root's files. Each file keeps today's path, and an equal one is today's very object."""

import os
from collections.abc import Callable, Mapping

from td_lsp.base.limits import Limits
from td_lsp.base.storage import Files
from td_lsp.base.text import SourceText
from td_lsp.workspace.storage.files import DiskFiles
from td_lsp.workspace.storage.paths import ancestors, canonical, is_within


class NoSuchVersion(Exception):
    """Its message tells the user why."""


class SwitchedFiles:
    def __init__(self, own: Files) -> None:
        self._own = own
        self.other: Files | None = None
        """While it is set, it is read instead."""

    def read(self, path: str) -> SourceText | None:
        return (self.other or self._own).read(path)


class OtherVersion:
    """`fetch` is asked once for each file, by its canonical path."""

    def __init__(self, own: Files, fetch: Callable[[str], SourceText | None]) -> None:
        self._own = own
        self._fetch = fetch
        self._by_spelling: dict[str, SourceText | None] = {}
        self._by_path: dict[str, SourceText | None] = {}

    def read(self, path: str) -> SourceText | None:
        if path not in self._by_spelling:
            real = canonical(path)
            if real not in self._by_path:
                self._by_path[real] = self._read(real)
            self._by_spelling[path] = self._by_path[real]
        return self._by_spelling[path]

    def _read(self, path: str) -> SourceText | None:
        own, other = self._own.read(path), self._fetch(path)
        if other is None:
            return None
        text = other.text
        if own is not None and "\r" not in text and own.text.count("\r\n") == own.text.count("\n"):
            text = text.replace("\n", "\r\n")  # Git may convert line ends on checkout.
        return own if own is not None and own.text == text else SourceText(path, text, other.encoding, other.size)


def saved_version(own: Files, limits: Limits) -> Files:
    return OtherVersion(own, DiskFiles(limits).read)


def edited_version(own: Files, texts: Mapping[str, str]) -> Files:
    return OtherVersion(own, lambda path: SourceText(path, texts[path]) if path in texts else own.read(path))


def folder_version(folder: str, root: str, own: Files, limits: Limits) -> Files | None:
    """The folder stands for the highest one above the root under which the root has the same path, if there is any."""
    tops = [top for top in ancestors(root) if os.path.isfile(os.path.join(folder, os.path.relpath(root, top)))]
    if not tops:
        return None
    top, disk = tops[-1], DiskFiles(limits)

    def fetch(path: str) -> SourceText | None:
        return disk.read(os.path.join(folder, os.path.relpath(path, top))) if is_within(path, top) else own.read(path)

    return OtherVersion(own, fetch)
