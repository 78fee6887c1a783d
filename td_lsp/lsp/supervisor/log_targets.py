"""Finds the target that an llc log is of."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from td_lsp.isel.debugger.logs.origin import Origin
from td_lsp.workspace.discovery.disk_view import list_folder

_FOLDERS_OF_TARGETS: Final = ((), ("lib", "Target"), ("llvm", "lib", "Target"))


def root_of_log(origin: Origin, roots: Sequence[str], workspace: Iterable[str]) -> str | None:
    """Looks at these roots, at the targets beside them, and then at those of the workspace."""
    bases = [os.path.dirname(os.path.dirname(root)) for root in roots]
    bases += [os.path.join(folder, *parts) for folder in workspace for parts in _FOLDERS_OF_TARGETS]
    found = [*roots, *(path for base in dict.fromkeys(bases) for path in _likely_roots(origin, base))]
    best = max(found, key=lambda path: _fit(origin, path), default=None)
    return best if best is not None and any(_fit(origin, best)) else None


def _likely_roots(origin: Origin, base: str) -> Iterator[str]:
    """A root has the shortest name in its folder, or shares it with another target: `AMDGPU/R600.td`."""
    for folder in (base, *list_folder(base).subfolders):
        files = list_folder(folder).td_files
        yield from (path for path in files if origin.likeness(_stem(path)))
        if files and origin.likeness(os.path.basename(folder)):
            yield min(files, key=len)


def _fit(origin: Origin, path: str) -> tuple[int, int]:
    own = origin.likeness(_stem(path))
    return max(own, origin.likeness(os.path.basename(os.path.dirname(path)))), own


def _stem(path: str) -> str:
    return os.path.basename(path).removesuffix(".td")
