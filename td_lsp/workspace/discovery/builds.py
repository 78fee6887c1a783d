"""Which runs of llvm-tblgen a root is checked for, and which other roots its build reads."""

from dataclasses import replace
from typing import Final

from td_lsp.workspace.discovery.build_list import ListedRun
from td_lsp.workspace.discovery.configuration import Configuration
from td_lsp.workspace.project import Extension, Project

_READS_EXTENSIONS: Final = "-gen-global-isel"
"""The start of the flags whose checks see the records that an extension adds."""


def with_runs(project: Project, runs: list[ListedRun]) -> list[Project]:
    """Runs with different macros read different text, so each set of macros is a project, the smallest first."""
    by_defines: dict[tuple[str, ...], list[str]] = {}
    for run in sorted(runs, key=lambda run: len(run.defines)):
        by_defines.setdefault(run.defines, []).append(run.flags)
    return [
        replace(project, defines=tuple(dict.fromkeys(project.defines + defines)), backends=tuple(dict.fromkeys(flags)))
        for defines, flags in by_defines.items()
    ] or [project]


class Builds:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration

    def projects(self, root: str, path: str) -> list[Project]:
        """Returns the projects that check a file: its root's first, then those of the same build that include it."""
        configuration = self._configuration
        listed = list(configuration.build_list(root).runs)
        is_listed = root in listed and not configuration.settings(root).backends
        others = [other for other in listed if path in configuration.reach(other).files] if is_listed else []
        bases = {extension: base for base in listed if is_listed and (extension := self._extension_of(base, listed))}
        projects: list[Project] = []
        for base in dict.fromkeys(bases.get(each, each) for each in [root, *others]):
            first, *rest = with_runs(configuration.project(base), configuration.runs(base))
            for extension in (each for each in bases if bases[each] == base):
                flags = tuple(dict.fromkeys(run.flags for run in configuration.runs(extension)))
                first = replace(first, extension=Extension(extension, flags))
            projects += [first, *rest]
        return projects

    def _extension_of(self, base: str, listed: list[str]) -> str | None:
        """Returns a root that begins by including `base` and can be checked along with it."""
        configuration = self._configuration
        project = configuration.project(base)
        if all(run.defines for run in configuration.runs(base)) or self._reads_extensions(base):
            return None
        for root in filter(self._reads_extensions, listed):
            starts_with_base = configuration.first_include(root) == base
            if starts_with_base and set(configuration.project(root).include_dirs) <= set(project.include_dirs):
                return root
        return None

    def _reads_extensions(self, root: str) -> bool:
        return all(_READS_EXTENSIONS in run.flags and not run.defines for run in self._configuration.runs(root))
