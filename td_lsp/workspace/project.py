"""A root file with all that is needed to analyse it."""

from dataclasses import dataclass, field

from td_lsp.base.limits import Limits
from td_lsp.releases.profile import NEWEST, RELEASES, Release


@dataclass(frozen=True)
class Project:
    """Plain data, so that it can be compared, and sent to a worker. Paths are canonical."""

    root: str
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    llvm_version: int = NEWEST.version
    limits: Limits = field(default_factory=Limits)
    rules: tuple[tuple[str, str], ...] = ()
    unsupported_version: int | None = None
    """The tree's own release, where `llvm_version` is only the nearest one and nobody asked for it."""

    @property
    def release(self) -> Release:
        return RELEASES[self.llvm_version]

    @property
    def release_notice(self) -> str | None:
        if self.unsupported_version is None:
            return None
        return (
            f"This tree is LLVM {self.unsupported_version}, but td-lsp supports releases {min(RELEASES)} to "
            f"{max(RELEASES)}. The rules of LLVM {self.llvm_version} are the nearest, and may differ."
        )
