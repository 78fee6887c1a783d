"""Reads source files from disk, or from the editor's unsaved text where there is some."""

import os
from typing import Final

from td_lsp.base.limits import Limits
from td_lsp.base.text import SourceText, decode
from td_lsp.workspace.storage.paths import canonical
from td_lsp.workspace.storage.stamps import Stamp

_DEFAULT_LIMITS: Final = Limits()


def read_bytes(path: str, most: int = _DEFAULT_LIMITS.file_size) -> bytes | None:
    """Returns the start of a regular file, or None. Opening a pipe or a device could block for ever."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as stream:
            return stream.read(min(most, os.fstat(stream.fileno()).st_size))
    except OSError:
        return None


class DiskFiles:
    """Keeps what it has read until `refresh` finds it changed, so that one analysis sees one state of the disk."""

    def __init__(self, limits: Limits = _DEFAULT_LIMITS) -> None:
        self._limits = limits
        self._canonical: dict[str, str] = {}
        self._saved: dict[str, tuple[Stamp, SourceText | None]] = {}
        self._overlays: dict[str, SourceText] = {}

    def read(self, path: str) -> SourceText | None:
        real = self._resolve(path)
        return self._overlays.get(real) or self._read_saved(real)

    def overlay(self, path: str) -> SourceText | None:
        return self._overlays.get(self._resolve(path)) if self._overlays else None

    def overlay_paths(self) -> list[str]:
        return list(self._overlays)

    def set_overlay(self, path: str, text: str) -> None:
        real = self._resolve(path)
        known = self._overlays.get(real) or (self._saved[real][1] if real in self._saved else None)
        self._overlays[real] = known if known is not None and known.text == text else SourceText(real, text)

    def drop_overlay(self, path: str) -> None:
        real = self._resolve(path)
        self._overlays.pop(real, None)
        self._reload(real)

    def refresh(self) -> list[str]:
        """Looks at the disk again, and returns the paths whose text changed, appeared or vanished."""
        changed = [path for path in list(self._saved) if self._reload(path) and path not in self._overlays]
        for spelling, real in list(self._canonical.items()):
            if spelling != real and canonical(spelling) != real:
                del self._canonical[spelling]
                changed.append(real)
        return changed

    def _resolve(self, path: str) -> str:
        if path not in self._canonical:
            self._canonical[path] = canonical(path)
        return self._canonical[path]

    def _read_saved(self, path: str) -> SourceText | None:
        if path not in self._saved:
            stamp = Stamp(path)
            # One byte past the limit lets the reader see, and report, that the file is too large.
            data = read_bytes(path, self._limits.file_size + 1)
            self._saved[path] = stamp, None if data is None else decode(path, data)
        return self._saved[path][1]

    def _reload(self, path: str) -> bool:
        if path not in self._saved or not self._saved[path][0].is_stale():
            return False
        _, before = self._saved.pop(path)
        after = self._read_saved(path)
        if before is None or after is None:
            return before is not after
        if before.text != after.text:
            return True
        self._saved[path] = self._saved[path][0], before
        return False
