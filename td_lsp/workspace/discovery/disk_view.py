"""What discovery has seen of the disk, remembered until it changes."""

import os
from dataclasses import dataclass

from td_lsp.base.text import SourceText, decode, encode
from td_lsp.workspace.discovery.skim import Skim, skim
from td_lsp.workspace.storage.files import DiskFiles, read_bytes
from td_lsp.workspace.storage.paths import canonical
from td_lsp.workspace.storage.stamps import Stamp


@dataclass(frozen=True)
class Listing:
    td_files: tuple[str, ...]
    subfolders: tuple[str, ...]


def list_folder(folder: str) -> Listing:
    td_files: list[str] = []
    subfolders: list[str] = []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.endswith(".td"):
                    td_files.append(canonical(entry.path) if entry.is_symlink() else entry.path)
                elif not entry.name.startswith(".") and _is_folder(entry):
                    subfolders.append(entry.path)
    except (OSError, ValueError):
        pass
    return Listing(tuple(sorted(td_files)), tuple(sorted(subfolders)))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()


class DiskView:
    def __init__(self, files: DiskFiles) -> None:
        self._files = files
        self._found: dict[str, str | None] = {}
        self._listings: dict[str, tuple[Stamp, Listing]] = {}
        self._skims: dict[str, tuple[Stamp, Skim]] = {}
        self._unsaved_skims: dict[str, tuple[SourceText, Skim]] = {}
        self._texts: dict[str, tuple[Stamp, SourceText | None]] = {}

    def find(self, *parts: str) -> str | None:
        """Returns the canonical path of a file or folder, if there is one."""
        path = os.path.join(*parts)
        if path not in self._found:
            self._found[path] = canonical(path) if self._exists(path) else None
        return self._found[path]

    def is_folder(self, path: str) -> bool:
        return self.find(path, "") is not None  # Only a folder exists with a separator after its name.

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = Stamp(folder), list_folder(folder)
        return self._listings[folder][1]

    def td_files(self, folder: str) -> list[str]:
        unsaved = [path for path in self._files.overlay_paths() if os.path.dirname(path) == folder]
        return list(dict.fromkeys([*self.listing(folder).td_files, *unsaved]))

    def skim(self, path: str) -> Skim:
        if unsaved := self._files.overlay(path):
            if path not in self._unsaved_skims or self._unsaved_skims[path][0] is not unsaved:
                self._unsaved_skims[path] = unsaved, skim(unsaved)
            return self._unsaved_skims[path][1]
        if path not in self._skims:
            self._skims[path] = Stamp(path), skim(decode(path, read_bytes(path) or b""))
        return self._skims[path][1]

    def text(self, path: str) -> SourceText | None:
        """Returns a file as it is saved."""
        if path not in self._texts:
            stamp, data = Stamp(path), read_bytes(path)
            self._texts[path] = stamp, None if data is None else decode(path, data)
        return self._texts[path][1]

    def content(self, path: str) -> bytes:
        """Returns a file with its unsaved edits, and does not remember it."""
        unsaved = self._files.overlay(path)
        return encode(unsaved.text) if unsaved else read_bytes(path) or b""

    def refresh(self) -> bool:
        """Forgets whatever may have changed, and tells whether there was any."""
        changed = self._refresh_unsaved()
        for path, real in list(self._found.items()):
            if self._exists(path) != (real is not None) or (real not in (None, path) and canonical(path) != real):
                del self._found[path]
                changed = True
        for remembered in (self._listings, self._skims, self._texts):
            for path in [path for path, (stamp, _) in remembered.items() if stamp.is_stale()]:
                del remembered[path]
                changed = True
        return changed

    def _exists(self, path: str) -> bool:
        return os.path.exists(path) or (path.endswith(".td") and os.path.normpath(path) in self._files.overlay_paths())

    def _refresh_unsaved(self) -> bool:
        before = {path: found for path, (_, found) in self._unsaved_skims.items()}
        after = {path: self.skim(path) for path in self._files.overlay_paths()}
        self._unsaved_skims = {path: self._unsaved_skims[path] for path in after}
        return before != after
