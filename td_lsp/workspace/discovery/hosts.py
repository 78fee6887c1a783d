"""Finds the target that a new file was probably made for."""

import os
from collections.abc import Iterable
from typing import Final

from td_lsp.workspace.discovery.disk_view import DiskView

# More roots than this in one folder are tests or examples, and none of them owns the folder.
_MOST_TARGETS_IN_A_FOLDER: Final = 3


def target_beside(disk: DiskView, folders: Iterable[str]) -> str | None:
    """Returns the likeliest file that starts a target, in the first of these folders that has one."""
    for folder in folders:
        starts = [path for path in disk.td_files(folder) if disk.skim(path).includes_target_header]
        starts.sort(key=lambda path: (not is_named_as_folder(path), not disk.skim(path).defines_target, path))
        if starts:
            return starts[0] if is_named_as_folder(starts[0]) or len(starts) <= _MOST_TARGETS_IN_A_FOLDER else None
    return None


def is_named_as_folder(path: str) -> bool:
    return os.path.basename(path) == os.path.basename(os.path.dirname(path)) + ".td"
