"""Finds the LLVMs that are installed on this machine. No tool is run."""

import glob
import os
from collections.abc import Iterator
from typing import Final

from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.discovery.release import release_of
from td_lsp.workspace.storage.paths import canonical

_VARIABLES: Final = ("LLVM_DIR", "MLIR_DIR", "LLVM_ROOT", "LLVM_HOME")
_TOOLS: Final = ("llvm-tblgen", "llvm-config", "mlir-tblgen")
_USUAL_PREFIXES: Final = (
    "/usr/lib/llvm*",  # Debian, Alpine, and Arch's older releases
    "/usr/lib64/llvm*",  # Fedora and RHEL
    "/usr/lib/llvm/*",  # Gentoo
    "/usr/local/llvm*",  # FreeBSD
    "/opt/homebrew/opt/llvm*",
    "/usr/local/opt/llvm*",
    "/home/linuxbrew/.linuxbrew/opt/llvm*",
    "/opt/local/libexec/llvm-*",  # MacPorts
    "/usr/local",
    "/usr",
    "C:/Program Files/LLVM",
)


def installed_include_dirs(disk: DiskView) -> Iterator[str]:
    """Yields where an installed LLVM may keep its headers: the user's choice first, then the newest."""
    for variable in _VARIABLES:
        if value := os.environ.get(variable):
            yield os.path.join(value, "include")
            yield os.path.join(value, "..", "..", "..", "include")  # From PREFIX/lib/cmake/llvm.
    for folder in os.get_exec_path():
        for tool in _TOOLS:
            program = os.path.join(folder, tool + (".exe" if os.name == "nt" else ""))
            if os.path.isfile(program):
                yield os.path.join(os.path.dirname(os.path.dirname(canonical(program))), "include")
    usual = [os.path.join(prefix, "include") for pattern in _USUAL_PREFIXES for prefix in sorted(glob.glob(pattern))]
    # A folder's name says little: Homebrew's newest is `llvm`, beside `llvm@19`.
    yield from sorted(usual, key=lambda folder: -(release_of(disk, folder) or 0))
