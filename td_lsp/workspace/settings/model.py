"""What users can configure, from the editor, `td-lsp.toml` or the command line."""

from dataclasses import dataclass
from typing import Final, NamedTuple

RULE_LEVELS: Final = ("off", "error", "warning", "information", "hint")
FOLDER_SETTINGS: Final = ("include_dirs", "compile_commands")
"""Those that say where the headers are."""


class AbsentPath(NamedTuple):
    setting: str
    path: str
    complaint: str


@dataclass(frozen=True)
class Settings:
    """Paths are absolute. Whatever is left empty is discovered."""

    roots: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    llvm_version: int | None = None
    compile_commands: str | None = None
    backends: tuple[str, ...] = ()
    """The flags of each run of llvm-tblgen, in place of those that `CMakeLists.txt` lists."""
    rules: tuple[tuple[str, str], ...] = ()
    """Pairs of a diagnostic code and one of `RULE_LEVELS`."""
    limits: tuple[tuple[str, int], ...] = ()
    """Pairs of a field of `Limits` and its value."""
    has_lost_folders: bool = False
    """One of `FOLDER_SETTINGS` was written, but can't be read."""

    def over(self, weaker: "Settings") -> "Settings":
        """Combines two sources. Lists are joined with ours first, and our single values win."""
        return Settings(
            roots=tuple(dict.fromkeys(self.roots + weaker.roots)),
            include_dirs=tuple(dict.fromkeys(self.include_dirs + weaker.include_dirs)),
            defines=tuple(dict.fromkeys(self.defines + weaker.defines)),
            llvm_version=self.llvm_version or weaker.llvm_version,
            compile_commands=self.compile_commands or weaker.compile_commands,
            backends=self.backends or weaker.backends,
            rules=tuple(dict(weaker.rules + self.rules).items()),
            limits=tuple(dict(weaker.limits + self.limits).items()),
            has_lost_folders=self.has_lost_folders or weaker.has_lost_folders,
        )
