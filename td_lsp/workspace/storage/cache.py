"""The disk cache: one checksummed file an entry, shared by any number of processes without locks."""

import contextlib
import hashlib
import os
import sys
import zlib
from typing import Final

_DEFAULT_CAPACITY: Final = 512_000_000
_ENTRY_SUFFIX: Final = ".td-cache"
_CHECKSUM_SIZE: Final = 4


def default_folder() -> str:
    if folder := os.environ.get("TD_LSP_CACHE_DIR"):
        return folder
    import platformdirs  # Slow to import, and often not needed.

    return platformdirs.user_cache_dir("td-lsp", appauthor=False)


class DiskCache:
    """A damaged entry is a miss, and a folder that can't be written only costs speed."""

    def __init__(self, folder: str | None = None, capacity: int = _DEFAULT_CAPACITY) -> None:
        self._folder = folder or default_folder()
        self._capacity = capacity
        self._build = _fingerprint_of_build()
        self._bytes_until_trim = 0

    def load(self, key: str) -> bytes | None:
        path = self._path_of(key)
        try:
            with open(path, "rb") as stream:
                checksum, data = stream.read(_CHECKSUM_SIZE), stream.read()
        except OSError:
            return None
        if checksum != _checksum(path, data):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)  # Marks the entry as recently used.
        return data

    def store(self, key: str, data: bytes) -> None:
        path = self._path_of(key)
        partial = f"{path}.{os.urandom(8).hex()}{_ENTRY_SUFFIX}"
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            with open(partial, "xb") as stream:
                stream.write(_checksum(path, data))
                stream.write(data)
            os.replace(partial, path)
        except OSError:
            with contextlib.suppress(OSError):
                os.remove(partial)
        self._bytes_until_trim -= len(data)
        if self._bytes_until_trim <= 0:
            self._trim()

    def _path_of(self, key: str) -> str:
        digest = hashlib.sha256(self._build + key.encode("utf-8", "surrogatepass")).hexdigest()
        return os.path.join(self._folder, digest[:40] + _ENTRY_SUFFIX)

    def _trim(self) -> None:
        """Removes the least recently used entries, leaving room for what is stored before the next trim."""
        self._bytes_until_trim = self._capacity // 8
        entries: list[tuple[int, int, str]] = []
        with contextlib.suppress(OSError), os.scandir(self._folder) as listing:
            for entry in listing:
                if entry.name.endswith(_ENTRY_SUFFIX):
                    with contextlib.suppress(OSError):  # Another process may be trimming too.
                        status = entry.stat()
                        entries.append((status.st_mtime_ns, status.st_size, entry.path))
        room = self._capacity - self._bytes_until_trim
        for _, size, path in sorted(entries, reverse=True):
            room -= size
            if room < 0:
                with contextlib.suppress(OSError):
                    os.remove(path)


def _checksum(path: str, data: bytes) -> bytes:
    """Covers the entry's name too, so that one entry's content under another's name is a miss."""
    return zlib.crc32(data, zlib.crc32(os.path.basename(path).encode())).to_bytes(_CHECKSUM_SIZE)


def _fingerprint_of_build() -> bytes:
    """Identifies this Python and this copy of td-lsp. A version number would miss edits to a checkout."""
    digest = hashlib.sha256(sys.version.encode())
    package = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(names):
            with contextlib.suppress(OSError):
                status = os.stat(os.path.join(folder, name))
                digest.update(f"{name!a} {status.st_size} {status.st_mtime_ns}\n".encode())
    return digest.digest()
