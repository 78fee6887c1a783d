"""Which release a folder of headers belongs to."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Final

from td_lsp.releases.landmarks import LANDMARK_HEADER, is_on_the_way, is_past_the_newest, release_by_landmarks
from td_lsp.releases.profile import DEFAULT, RELEASES
from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.project import Headers

TARGET_HEADER: Final = os.path.join("llvm", "Target", "Target.td")

_CONFIG_FOLDER: Final = "llvm/Config"
_CMAKE_FILES: Final = (
    "../../cmake/Modules/LLVMVersion.cmake",
    "../CMakeLists.txt",  # Before release 19.
    "../lib/cmake/llvm/LLVMConfig.cmake",
    "../lib64/cmake/llvm/LLVMConfig.cmake",
)
_VERSION: Final = re.compile(r"(?:set\s*\(|#\s*define)\s*LLVM_VERSION_MAJOR\s+(\d{1,4})\b")
# Fedora, RHEL and Arch replace llvm-config.h by a stub, which includes one of these for each architecture.
_STUB_INCLUDE: Final = re.compile(r'#\s*include\s*["<](?:llvm/Config/)?(llvm-config-[\w-]+\.h)')


def release_of(disk: DiskView, folder: str) -> int | None:
    """Returns the release that the tree around an include folder states, or else that its headers show."""
    for text in _version_texts(disk, folder):
        if stated := _VERSION.search(text):
            return int(stated[1])
    return release_by_landmarks(_text(disk, folder, LANDMARK_HEADER))


def headers_in_use(disk: DiskView, include_dirs: Sequence[str], installed: Sequence[str]) -> tuple[Headers, ...]:
    """Returns the folder of `Target.td`, or else any whose release is known, and then the installed ones."""
    deciding = next((folder for folder in include_dirs if disk.find(folder, TARGET_HEADER)), None)
    deciding = deciding or next((folder for folder in include_dirs if release_of(disk, folder)), None)
    folders = dict.fromkeys(filter(None, [deciding, *installed]))
    return tuple(_described(disk, folder, folder in installed) for folder in folders)


def _described(disk: DiskView, folder: str, is_installed: bool) -> Headers:
    release = release_of(disk, folder)
    if release is None:
        return Headers(folder, None, is_installed)
    opcodes = _text(disk, folder, LANDMARK_HEADER)
    is_newer = release > max(RELEASES) or is_past_the_newest(opcodes, release)
    return Headers(folder, release, is_installed, is_on_the_way(opcodes, release), is_newer)


def choose_release(asked: int | None, headers: Sequence[Headers]) -> tuple[int, str]:
    """Returns the release whose rules apply, and why it may be the wrong one."""
    if asked or not headers:
        return asked or DEFAULT.version, ""
    tree = headers[0].release
    if tree is None:
        return DEFAULT.version, (
            f"Nothing tells which release the headers in {headers[0].path} belong to. "
            f"The rules of LLVM {DEFAULT.version} apply, and may differ."
        )
    if headers[0].is_unfinished:
        return tree, (
            f"This tree says that it is LLVM {tree}, but its headers are from before that release. "
            f"The rules of LLVM {tree - 1} apply, with what {tree} adds to them, and may differ."
        )
    if tree in RELEASES:
        return tree, ""
    nearest = min(RELEASES, key=lambda version: abs(version - tree))
    return nearest, (
        f"This tree is LLVM {tree}, but td-lsp supports releases {min(RELEASES)} to {max(RELEASES)}. "
        f"The rules of LLVM {nearest} are the nearest, and may differ."
    )


def _version_texts(disk: DiskView, folder: str) -> Iterator[str]:
    config = _text(disk, folder, _CONFIG_FOLDER, "llvm-config.h")
    yield config
    yield from (_text(disk, folder, _CONFIG_FOLDER, name) for name in _STUB_INCLUDE.findall(config))
    yield from (_text(disk, folder, name) for name in _CMAKE_FILES)


def _text(disk: DiskView, *parts: str) -> str:
    source = disk.text(os.path.normpath(os.path.join(*parts)))
    return source.text if source else ""
