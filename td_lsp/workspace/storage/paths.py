"""One spelling for each path, so that paths can be compared as strings."""

import os
from collections.abc import Iterator


def canonical(path: str) -> str:
    """Returns the absolute path with links resolved, in the case that the disk has, and a drive in upper case."""
    try:
        resolved = _as_stored(os.path.realpath(path))
    except (OSError, ValueError):
        resolved = os.path.abspath(path.replace("\0", "\ufffd"))
    drive, rest = os.path.splitdrive(resolved)
    return drive.upper() + rest if drive.endswith(":") else resolved


def _as_stored(path: str) -> str:
    """Only on Windows does `realpath` mend the case, though macOS and mounted disks ignore it too."""
    folder, name = os.path.split(path)
    try:
        if not name or not os.path.samefile(path, os.path.join(folder, name.swapcase())):
            return path
        names = os.listdir(folder)
    except OSError:
        return path
    stored = name if name in names else next((each for each in names if each.lower() == name.lower()), name)
    return os.path.join(_as_stored(folder), stored)


def ancestors(path: str) -> Iterator[str]:
    """Yields the folders above a path, nearest first."""
    while (parent := os.path.dirname(path)) != path:
        yield parent
        path = parent


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))
