"""Chooses between the engine's compiled modules and their sources.

Python prefers an extension module to the source beside it, however old the extension is. So a build leaves a manifest
of the sources that it read, and the extensions are hidden unless every one of those is still the same.
"""

import os
import sys
import zlib
from collections.abc import Iterable, Sequence
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, SOURCE_SUFFIXES, FileFinder, ModuleSpec, SourceFileLoader
from types import ModuleType

LIBRARY = "td_lsp_engine"
# Each Python version has its own extensions, and so its own manifest.
MANIFEST_NAME = f"engine{EXTENSION_SUFFIXES[0]}.manifest"


def pure_python_requested() -> bool:
    return os.environ.get("TD_LSP_PURE_PYTHON", "") not in ("", "0")


def make_manifest(package_folder: str, sources: Iterable[str]) -> str:
    """Lists the sources, given relative to the package, with their checksums and sizes."""
    lines = []
    for source in sources:
        with open(os.path.join(package_folder, source), "rb") as file:
            content = file.read()
        lines.append(f"{source} {zlib.crc32(content):08x} {len(content)}\n")
    return "".join(lines)


def is_build_current(package_folder: str) -> bool:
    try:
        with open(os.path.join(package_folder, MANIFEST_NAME), encoding="utf-8") as file:
            manifest = file.read()
        sources = [line.partition(" ")[0] for line in manifest.splitlines()]
        return bool(sources) and make_manifest(package_folder, sources) == manifest
    except (OSError, ValueError):
        return False


class _SourceFinder:
    """Finds this package's modules as source, before the usual finder can see an extension."""

    def find_spec(self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None) -> ModuleSpec | None:
        if not path or not name.startswith("td_lsp."):
            return None
        return FileFinder(path[0], (SourceFileLoader, SOURCE_SUFFIXES)).find_spec(name)


def _library_loads() -> bool:
    """It may not, where it was built against another system's C library."""
    try:
        import_module(f"{LIBRARY}__mypyc")
    except ImportError:
        return False
    return True


def choose_engine() -> bool:
    """Returns True if the compiled modules will be used."""
    if not pure_python_requested() and is_build_current(os.path.dirname(__file__)) and _library_loads():
        return True
    sys.meta_path.insert(0, _SourceFinder())
    return False
