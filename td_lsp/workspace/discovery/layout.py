"""Where things lie in an LLVM checkout, a build folder and an installed LLVM."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from typing import Final

from td_lsp.workspace.discovery.compile_database import DATABASE_NAME
from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.storage.paths import ancestors, canonical

TARGET_HEADER: Final = os.path.join("llvm", "Target", "Target.td")

_SUBPROJECTS: Final = ("llvm", "mlir", "clang")
_CHECKOUT_NAMES: Final = ("llvm-project", "llvm")
_VENDOR_FOLDERS: Final = ("", "third_party", "third-party", "external", "externals", "extern", "deps", "vendor")
_BUILD_FOLDER: Final = re.compile(r"build|^out$|^obj|^debug$|^release$", re.IGNORECASE)
_INSTALL_VARIABLES: Final = ("LLVM_DIR", "MLIR_DIR", "LLVM_ROOT", "LLVM_HOME")
_INSTALL_TOOLS: Final = ("llvm-tblgen", "llvm-config", "mlir-tblgen")
_INSTALL_PATTERNS: Final = (
    "/usr/lib/llvm-*",
    "/usr/lib64/llvm*",
    "/usr/lib/llvm/*",
    "/usr/local/llvm*",
    "/opt/homebrew/opt/llvm*",
    "/usr/local/opt/llvm*",
    "/usr/local",
    "/usr",
    "C:/Program Files/LLVM",
)
_VERSION_FILES: Final = (
    os.path.join("llvm", "Config", "llvm-config.h"),
    os.path.join("..", "..", "cmake", "Modules", "LLVMVersion.cmake"),
    os.path.join("..", "CMakeLists.txt"),  # Before release 19.
)
_VERSION: Final = re.compile(r"(?:set\s*\(|#\s*define)\s*LLVM_VERSION_MAJOR\s+(\d{1,4})\b")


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


def installed_include_dirs() -> Iterator[str]:
    """Yields where an installed LLVM may keep its headers, the user's choice first. No tool is run."""
    for variable in _INSTALL_VARIABLES:
        if value := os.environ.get(variable):
            yield os.path.join(value, "include")
            yield os.path.join(value, "..", "..", "..", "include")  # From PREFIX/lib/cmake/llvm.
    for folder in os.get_exec_path():
        for tool in _INSTALL_TOOLS:
            program = os.path.join(folder, tool + (".exe" if os.name == "nt" else ""))
            if os.path.isfile(program):
                yield os.path.join(os.path.dirname(os.path.dirname(canonical(program))), "include")
    for pattern in _INSTALL_PATTERNS:
        for prefix in sorted(glob.glob(pattern), key=lambda name: (len(name), name), reverse=True):
            yield os.path.join(prefix, "include")


def llvm_version_of(disk: DiskView, include_dirs: Iterable[str]) -> int | None:
    """Reads the release of the tree that holds `Target.td` or, where there is none, of any tree in use."""
    folders = list(include_dirs)
    with_target = [folder for folder in folders if disk.find(folder, TARGET_HEADER)]
    for folder in with_target[:1] or folders:
        for name in _VERSION_FILES:
            source = disk.text(os.path.normpath(os.path.join(folder, name)))
            if source and (version := _VERSION.search(source.text)):
                return int(version[1])
    return None
