"""Finds the root through which a file is analysed."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.text import encode
from td_lsp.workspace.discovery import layout
from td_lsp.workspace.discovery.builds import Builds, with_runs
from td_lsp.workspace.discovery.configuration import Configuration
from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.discovery.hosts import is_named_as_folder, target_beside
from td_lsp.workspace.discovery.include_graph import find_includers, follow_includes, walk_td_files
from td_lsp.workspace.project import Project
from td_lsp.workspace.settings.model import Settings
from td_lsp.workspace.storage.files import DiskFiles
from td_lsp.workspace.storage.paths import canonical, is_within

_NO_SETTINGS: Final = Settings()


class Discovery:
    """Looks only near the file asked about, so the size of the workspace does not matter."""

    def __init__(self, files: DiskFiles, folders: Iterable[str] = (), settings: Settings = _NO_SETTINGS) -> None:
        self._disk = DiskView(files)
        self._folders = [canonical(folder) for folder in folders]
        self._editor_settings: dict[str | None, Settings] = {None: settings}
        self._chosen: dict[str, str] = {}
        self._forget()

    def configure(self, settings: Settings, folder: str | None = None) -> None:
        """Sets the editor's settings for one workspace folder, or for all."""
        self._editor_settings[folder and canonical(folder)] = settings
        self._forget()

    def set_folders(self, folders: Iterable[str]) -> None:
        self._folders = [canonical(folder) for folder in folders]
        self._forget()

    def refresh(self) -> bool:
        """Looks at the disk and the unsaved text again, and tells whether any answer may have changed."""
        changed = self._disk.refresh()
        if changed:
            self._forget()
        return changed

    def problems(self, root: str, is_explicit: bool = False) -> list[Diagnostic]:
        """Returns the faults of a root's settings file and, unless it is `explicit`, of its compile database."""
        return self._configuration.settings_file(root)[1] if is_explicit else self._configuration.problems(root)

    def project_for(self, path: str) -> Project:
        root = self.roots_of(path)[0]
        return replace(self._configuration.project(root), host=self._host_of(root))

    def checked_projects(self, path: str) -> list[Project]:
        """Returns the projects in which a file is checked, with their runs. It is seen through the first."""
        path = canonical(path)
        return self._projects_from(self.roots_of(path)[0], path)

    def _projects_from(self, root: str, path: str) -> list[Project]:
        project = self._configuration.project(root)
        is_header = any(is_within(root, headers.path) for headers in project.headers)
        if is_header and not self._configuration.is_built(root, root):
            return [project]
        first, *others = Builds(self._configuration).projects(root, path)
        return [replace(first, host=self._host_of(first.root)), *others]

    def includers(self, paths: Iterable[str], near: str, own: Project, words: Iterable[str] | None) -> list[Project]:
        """Returns the projects of all roots that include one of the files, in their subproject or that of `near`.

        With `words`, it leaves out those that have none of them outside the files of `own`.
        """
        projects: dict[Project, None] = {}
        for path in paths:
            if (path, near) not in self._includers:
                self._includers[path, near] = self._find_projects(path, near)
            projects |= dict.fromkeys(self._includers[path, near])
        if words is None:
            return list(projects)
        known, wanted = self._files_of(own), [encode(word) for word in words]

        def may_have_word(project: Project) -> bool:
            texts = (self._disk.content(path) for path in self._files_of(project) - known)
            return project.defines != own.defines or any(word in text for text in texts for word in wanted)

        return list(filter(may_have_word, projects))

    def is_small(self, project: Project, most_bytes: int) -> bool:
        """Whether it is no target, and has at most that much text with all that it includes."""
        if self._configuration.reach(project.root).is_target:
            return False
        sizes = (len(self._disk.content(path)) for path in self._files_of(project))
        return all(total <= most_bytes for total in accumulate(sizes))

    def with_runs(self, project: Project) -> list[Project]:
        """Gives an `explicit` project the runs of its own root."""
        return with_runs(project, self._configuration.runs(project.root))

    def explicit(self, root: str, include_dirs: Sequence[str]) -> Project:
        """Returns a project as `llvm-tblgen` would see it. Of `td-lsp.toml`, only rules, limits and backends apply."""
        root = canonical(root)
        from_file = self._configuration.settings_file(root)[0]
        settings = self._editor_settings[None].over(Settings(rules=from_file.rules, limits=from_file.limits))
        folders = tuple(dict.fromkeys(map(canonical, include_dirs)))
        project = self._configuration.project_with(root, replace(settings, include_dirs=folders))
        absent = [folder for folder in dict.fromkeys(include_dirs) if not self._disk.is_folder(canonical(folder))]
        return replace(project, setup_faults=tuple(f"Option -I: there is no folder {folder}" for folder in absent))

    def choose_root(self, path: str, root: str) -> None:
        self._chosen[canonical(path)] = canonical(root)

    def roots_of(self, path: str) -> list[str]:
        """Returns the roots that take in a file, best first. The last resort is the file itself."""
        path = canonical(path)
        if path not in self._roots:
            self._roots[path] = self._find_roots(path)
        chosen = self._chosen.get(path)
        if chosen and self._takes_in(chosen, path):
            return list(dict.fromkeys([chosen, *self._roots[path]]))
        return list(self._roots[path])

    def _forget(self) -> None:
        self._configuration = Configuration(self._disk, self._folders, self._editor_settings)
        self._roots: dict[str, list[str]] = {}
        self._includers: dict[tuple[str, str], list[Project]] = {}
        self._walked: dict[str, list[str]] = {}

    def _find_projects(self, path: str, near: str) -> list[Project]:
        suspects = list(dict.fromkeys(self._files_in_subproject(path) + self._files_in_subproject(near)))
        configured = [root for root in self._configuration.settings(near).roots if self._takes_in(root, path)]
        roots = configured + self._roots_among(path, find_includers(self._disk, path, lambda _: suspects))
        projects = [project for root in roots for project in self._projects_from(root, root)]
        return [project for project in dict.fromkeys(projects) if path in self._files_of(project)]

    def _files_of(self, project: Project) -> frozenset[str]:
        root = project.extension.root if project.extension else project.root
        return follow_includes(self._disk, root, project.include_dirs, project.defines).files

    def _takes_in(self, root: str, path: str) -> bool:
        return path in self._configuration.reach(root).files

    def _find_roots(self, path: str) -> list[str]:
        configured = [root for root in self._configuration.settings(path).roots if self._takes_in(root, path)]
        configured.sort(key=lambda root: root != path)
        roots = self._roots_among(path, find_includers(self._disk, path, self._files_near))
        if not configured and not self._stands_alone(roots[0]):
            roots = self._roots_among(path, find_includers(self._disk, path, self._files_in_subproject))
        return list(dict.fromkeys(configured + roots))

    def _roots_among(self, path: str, includers: list[str]) -> list[str]:
        """Keeps and ranks the targets, the files that a build names, and those that no other includes."""
        reaches = {root: self._configuration.reach(root) for root in includers if self._takes_in(root, path)}
        built = {root for root in reaches if self._configuration.is_built(root, path)}

        def is_included(root: str) -> bool:
            return any(root in reach.files and other not in reaches[root].files for other, reach in reaches.items())

        def rank(root: str) -> tuple[object, ...]:
            reach = reaches[root]
            # `X.td` comes before `XGISel.td`, which only adds to it.
            extends_target = any(
                other != root and other in reach.files and reaches[other].is_target for other in reaches
            )
            return (
                extends_target,
                not (root == path and root in built),
                not reach.is_target,
                root not in built,
                bool(reach.missing),
                not is_named_as_folder(root),
                len(reach.files),
                root,
            )

        roots = [root for root, reach in reaches.items() if reach.is_target or root in built or not is_included(root)]
        return sorted(roots, key=rank)

    def _host_of(self, root: str) -> Project | None:
        """A root that is meant as one, or that shares a file with the target beside it, is no part of that target."""
        configuration = self._configuration
        is_meant_as_root = root in configuration.settings(root).roots or configuration.is_built(root, root)
        if is_meant_as_root or self._disk.skim(root).includes_target_header:
            return None
        start = target_beside(self._disk, configuration.folders_above(root))
        if start is None:
            return None
        host = self.roots_of(start)[0]
        is_apart = configuration.reach(host).files.isdisjoint(configuration.reach(root).files)
        return configuration.project(host) if is_apart else None

    def _stands_alone(self, root: str) -> bool:
        """A file with no includes and no include guard may be a fragment of a root that lies further away."""
        found = self._disk.skim(root)
        return bool(found.includes or found.macros) or self._configuration.is_built(root, root)

    def _files_near(self, path: str) -> list[str]:
        return [found for folder in self._configuration.folders_above(path) for found in self._disk.td_files(folder)]

    def _files_in_subproject(self, path: str) -> list[str]:
        """Lists the files of `llvm`, `mlir` or the like in a checkout, and elsewhere those of the workspace folder."""
        checkout = layout.checkout_of(self._disk, path)
        above = self._configuration.folders_above(path)
        subproject = next((folder for folder in above if os.path.dirname(folder) == checkout), None)
        top = subproject or self._configuration.workspace_folder(path)
        if top is not None and top not in self._walked:
            self._walked[top] = list(walk_td_files(self._disk, top))
        return self._files_near(path) + self._walked.get(top or "", [])
