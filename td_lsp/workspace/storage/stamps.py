"""Tells whether a file or folder may have changed, without reading it."""

import os
import time
from typing import Final

# File systems keep coarse times, so a second write soon after the first can leave the same stamp.
_UNSETTLED_NANOSECONDS: Final = 2_000_000_000


class Stamp:
    """The state of a path. Take it before reading, so that a write during the read counts as a change."""

    __slots__ = ("_path", "_settled", "_state")

    def __init__(self, path: str) -> None:
        self._path = path
        self._state = _state_of(path)
        self._settled = self._state is None or abs(time.time_ns() - self._state[0]) > _UNSETTLED_NANOSECONDS

    def is_stale(self) -> bool:
        return not self._settled or _state_of(self._path) != self._state


def _state_of(path: str) -> tuple[int, int, int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
