"""Where things lie in an LLVM checkout and in a build folder."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Final

from td_lsp.workspace.discovery.compile_database import DATABASE_NAME
from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.storage.paths import ancestors

_SUBPROJECTS: Final = ("llvm", "mlir", "clang")
_CHECKOUT_NAMES: Final = ("llvm-project", "llvm")
_VENDOR_FOLDERS: Final = ("", "third_party", "third-party", "external", "externals", "extern", "deps", "vendor")
_BUILD_FOLDER: Final = re.compile(r"build|^out$|^obj|^debug$|^release$", re.IGNORECASE)


def checkout_of(disk: DiskView, path: str) -> str | None:
    """Returns the top of the `llvm-project` that holds a path."""
    return next((folder for folder in ancestors(path) if _is_checkout(disk, folder)), None)


def _is_checkout(disk: DiskView, folder: str) -> bool:
    return any(disk.find(folder, name, "include", name) for name in _SUBPROJECTS)


def own_include_dirs(disk: DiskView, root: str, folders_above: Iterable[str]) -> list[str]:
    """Returns the folders that a build of this root would search: its own, its project's, and LLVM's."""
    found: list[str | None] = [os.path.dirname(root)]
    found += (disk.find(folder, "include") for folder in folders_above)
    if checkout := checkout_of(disk, root):
        found += _checkout_include_dirs(disk, checkout)
    return [folder for folder in found if folder]


def _checkout_include_dirs(disk: DiskView, checkout: str) -> list[str]:
    found = [disk.find(checkout, name, "include") for name in _SUBPROJECTS]
    return list(filter(None, [*found, disk.find(checkout, "llvm", "lib", "Target")]))


def build_folders(disk: DiskView, folder: str) -> Iterator[str]:
    """Yields what may be build folders in a folder: `build`, `cmake-build-debug`, `build/Release` and the like."""
    for subfolder in disk.listing(folder).subfolders:
        if _BUILD_FOLDER.search(os.path.basename(subfolder)):
            yield subfolder
            if not disk.find(subfolder, "CMakeCache.txt"):
                yield from disk.listing(subfolder).subfolders


def find_compile_database(disk: DiskView, folders: Iterable[str]) -> str | None:
    for folder in folders:
        for place in (folder, *build_folders(disk, folder)):
            if found := disk.find(place, DATABASE_NAME):
                return found
    return None


def generated_include_dirs(disk: DiskView, folder: str) -> Iterator[str]:
    """Yields the folders where a build in this folder puts the `.td` files that it generates."""
    for build in build_folders(disk, folder):
        yield os.path.join(build, "include")
        yield from (os.path.join(build, "tools", name, "include") for name in _SUBPROJECTS[1:])


def nearby_include_dirs(disk: DiskView, folder: str) -> Iterator[str]:
    """Yields the headers of a checkout that is this folder, or is kept inside it as out-of-tree projects do."""
    places = (os.path.join(folder, vendor, name) for vendor in _VENDOR_FOLDERS for name in _CHECKOUT_NAMES)
    for place in (folder, *places):
        if disk.find(place) and _is_checkout(disk, place):
            yield from _checkout_include_dirs(disk, place)
    yield os.path.join(folder, "include")
