"""How the engine reads files and remembers results. The workspace layer implements both."""

from typing import Protocol

from td_lsp.base.text import SourceText


class Files(Protocol):
    def read(self, path: str) -> SourceText | None:
        """Returns the file at an absolute path, as the same object until it changes, or None if there is none."""


class Cache(Protocol):
    """Keeps bytes between runs. It may forget anything, and never fails."""

    def load(self, key: str) -> bytes | None: ...

    def store(self, key: str, data: bytes) -> None: ...
