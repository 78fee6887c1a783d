"""Follows includes down from a root, and up from an included file."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from td_lsp.workspace.discovery.disk_view import DiskView, list_folder

_MOST_FOLDERS_WALKED: Final = 5_000
_FOLDERS_WITHOUT_ROOTS: Final = frozenset({"CMakeFiles", "__pycache__", "docs", "node_modules", "test", "unittests"})


@dataclass(frozen=True)
class Reach:
    """What a root takes in."""

    files: frozenset[str]
    missing: tuple[str, ...]
    is_target: bool


def follow_includes(disk: DiskView, root: str, include_dirs: Sequence[str], defines: Iterable[str]) -> Reach:
    files, macros = {root}, set(defines)
    missing: list[str] = []
    has_target_def = has_target_header = False
    pending = [root]
    while pending:
        found = disk.skim(pending.pop())
        macros |= found.macros
        has_target_def |= found.defines_target
        for include in found.includes:
            if not include.needs <= macros:
                continue
            has_target_header |= include.is_target_header
            path = next(filter(None, (disk.find(folder, include.name) for folder in include_dirs)), None)
            if path is None:
                missing.append(include.name)
            elif path not in files:
                files.add(path)
                pending.append(path)
    return Reach(frozenset(files), tuple(missing), has_target_def and has_target_header)


def find_includers(disk: DiskView, path: str, suspects: Callable[[str], Iterable[str]]) -> list[str]:
    """Returns a file and those that seem to lead to it, nearest first. `suspects` says where to look for each."""
    found = [path]
    for included in found:
        name = os.path.basename(included)
        for suspect in suspects(included):
            includes = disk.skim(suspect).includes
            if any(each.name.endswith(name) and _may_name(each.name, included) for each in includes):
                found += [suspect] if suspect not in found else []
    return found


def _may_name(include: str, path: str) -> bool:
    parts = [part for part in include.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    return os.path.isabs(include) or path.split(os.sep)[-len(parts) :] == parts


def walk_td_files(disk: DiskView, top: str) -> Iterator[str]:
    """Yields the `.td` files under a folder, shallowest first, and gives up in a huge tree."""
    pending = deque([top])
    for _ in range(_MOST_FOLDERS_WALKED):
        if not pending:
            return
        folder = pending.popleft()
        listing = list_folder(folder)
        if listing.td_files:  # Only these folders are watched for changes, since there are few of them.
            yield from disk.td_files(folder)
        pending += (
            subfolder
            for subfolder in listing.subfolders
            if os.path.basename(subfolder) not in _FOLDERS_WITHOUT_ROOTS and not os.path.islink(subfolder)
        )
