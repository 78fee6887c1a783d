"""A root file with all that is needed to analyse it."""

import os
from dataclasses import dataclass, field

from td_lsp.base.limits import Limits
from td_lsp.base.storage import Cache, Files
from td_lsp.releases.profile import DEFAULT, FUTURE, RELEASES, UNFINISHED, Release
from td_lsp.syntax.outline import OutlineReader


@dataclass(frozen=True)
class Headers:
    """An include folder that holds the headers of LLVM, MLIR or Clang."""

    path: str
    release: int | None
    is_installed: bool = False
    """It was found among the machine's packages: no setting names it, and it is no part of the project."""
    is_unfinished: bool = False
    """It was taken from LLVM's main branch before the release whose number it has."""
    is_newer: bool = False
    """It is newer than any that td-lsp knows, by its number or by its opcodes."""


@dataclass(frozen=True)
class Extension:
    """A second root of the build that begins by including the first, as `RISCVGISel.td` does `RISCV.td`.

    The first root's records are a prefix of its own, so one program serves both.
    """

    root: str
    backends: tuple[str, ...]


@dataclass(frozen=True)
class Project:
    """Plain data, so that it can be compared, and sent to a worker. Paths are canonical."""

    root: str
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    llvm_version: int = DEFAULT.version
    limits: Limits = field(default_factory=Limits)
    rules: tuple[tuple[str, str], ...] = ()
    headers: tuple[Headers, ...] = ()
    """Those that decide the release come first. Any others are installed ones."""
    release_doubt: str = ""
    """Why `llvm_version` may not be the tree's release, if nobody asked for it."""
    setup_faults: tuple[str, ...] = ()
    """Those of editor settings and of options, which have no place in a file."""
    backends: tuple[str, ...] = ()
    """The flags of each run of llvm-tblgen that the build makes. If they are not known, `-gen-dag-isel` is checked."""
    extension: Extension | None = None
    host: "Project | None" = None
    """For a root that is no target: the target beside it, which does not include it."""

    @property
    def release(self) -> Release:
        if self.llvm_version == FUTURE.version and self.headers and self.headers[0].is_newer:
            return FUTURE
        if self.release_doubt and self.headers and self.headers[0].is_unfinished:
            return UNFINISHED[self.llvm_version]
        return RELEASES[self.llvm_version]

    def outline_reader(self, files: Files, cache: Cache | None) -> OutlineReader:
        return OutlineReader(self.root, self.include_dirs, self.defines, files, cache, self.limits, self.release)

    def is_header(self, path: str) -> bool:
        """Whether the file is one of LLVM's or MLIR's own, which their back ends rely on."""
        folders = [os.path.join(each.path, "llvm", "") for each in self.headers]
        folders += [os.path.join(folder, "mlir", "IR", "") for folder in self.include_dirs]
        return path.startswith(tuple(folders))

    @property
    def warnings(self) -> list[str]:
        return [*self.setup_faults, *filter(None, [self.release_doubt])]

    @property
    def notes(self) -> list[str]:
        return [
            f"Using the headers of an installed LLVM{f' {each.release}' if each.release else ' of unknown release'}, "
            f"in {each.path}. To use others, name their folder in include-dirs of td-lsp.toml, in the setting "
            "includeDirs or with -I."
            for each in self.headers
            if each.is_installed
        ]
