"""One spelling for each path, so that paths can be compared as strings."""

import os
from collections.abc import Iterator


def canonical(path: str) -> str:
    """Returns the absolute path with links resolved, and on Windows with the drive in upper case."""
    try:
        resolved = os.path.realpath(path)
    except (OSError, ValueError):
        resolved = os.path.abspath(path.replace("\0", "\ufffd"))
    drive, rest = os.path.splitdrive(resolved)
    return drive.upper() + rest if drive.endswith(":") else resolved


def ancestors(path: str) -> Iterator[str]:
    """Yields the folders above a path, nearest first."""
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))
