"""Which settings, compile database and include folders apply to a file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.limits import Limits
from td_lsp.releases.profile import NEWEST, RELEASES
from td_lsp.workspace.discovery import layout
from td_lsp.workspace.discovery.compile_database import DATABASE_NAME, CompileDatabase, read_compile_database
from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.discovery.include_graph import Reach, follow_includes
from td_lsp.workspace.project import Project
from td_lsp.workspace.settings.file import SETTINGS_FILE_NAME, read_settings_file
from td_lsp.workspace.settings.model import Settings
from td_lsp.workspace.storage.paths import ancestors, is_within

_LEVELS_WITHOUT_WORKSPACE: Final = 2


class Configuration:
    """Answers for one state of the disk and of the editor's settings, and remembers its answers."""

    def __init__(self, disk: DiskView, folders: Sequence[str], editor: Mapping[str | None, Settings]) -> None:
        self._disk = disk
        self._folders = folders
        self._editor = editor
        self._settings_files: dict[str, tuple[Settings, list[Diagnostic]]] = {}
        self._databases: dict[str, CompileDatabase] = {}
        self._projects: dict[str, tuple[Project, Reach]] = {}

    def problems(self) -> list[Diagnostic]:
        found = [problem for _, problems in self._settings_files.values() for problem in problems]
        return found + [problem for database in self._databases.values() for problem in database.problems]

    def workspace_folder(self, path: str) -> str | None:
        return max((folder for folder in self._folders if is_within(path, folder)), key=len, default=None)

    def folders_above(self, path: str) -> list[str]:
        """Returns the folders from a file's own to the top of its workspace or checkout."""
        settings_file = self._settings_file_above(path)
        tops = [self.workspace_folder(path), layout.checkout_of(self._disk, path)]
        top = min(filter(None, tops), key=len, default=settings_file and os.path.dirname(settings_file))
        if top is None:
            return list(islice(ancestors(path), _LEVELS_WITHOUT_WORKSPACE))
        return [folder for folder in ancestors(path) if is_within(folder, top)]

    def editor_settings(self, path: str) -> Settings:
        folder = self.workspace_folder(path) or next(iter(self._folders), None)
        return self._editor.get(folder, Settings()).over(self._editor.get(None, Settings()))

    def settings(self, path: str) -> Settings:
        return self.editor_settings(path).over(self.file_settings(path))

    def file_settings(self, path: str) -> Settings:
        """Reads the nearest `td-lsp.toml`. A file outside the workspace, such as a header, takes the workspace's."""
        found = self._settings_file_above(path)
        if found is None and self._folders and self.workspace_folder(path) is None:
            found = self._settings_file_above(os.path.join(self._folders[0], SETTINGS_FILE_NAME))
        if found is None:
            return Settings()
        if found not in self._settings_files:
            source = self._disk.text(found)
            self._settings_files[found] = read_settings_file(source) if source else (Settings(), [])
        return self._settings_files[found][0]

    def database(self, path: str) -> CompileDatabase:
        named = self.settings(path).compile_commands
        if named:
            found = self._disk.find(named, DATABASE_NAME) or named
        else:
            found = layout.find_compile_database(self._disk, [*self.folders_above(path), *self._folders]) or ""
        if found not in self._databases:
            source = self._disk.text(found) if found else None
            self._databases[found] = read_compile_database(source) if source else CompileDatabase("")
        return self._databases[found]

    def project(self, root: str) -> Project:
        return self._plan(root)[0]

    def reach(self, root: str) -> Reach:
        return self._plan(root)[1]

    def project_with(self, root: str, settings: Settings) -> Project:
        """Makes a project whose include folders are exactly those of the settings."""
        wanted = settings.llvm_version or layout.llvm_version_of(self._disk, settings.include_dirs) or NEWEST.version
        nearest = min(RELEASES, key=lambda version: abs(version - wanted))
        return Project(
            root,
            settings.include_dirs,
            settings.defines,
            nearest,
            Limits(**dict(settings.limits)),
            settings.rules,
            unsupported_version=None if nearest == wanted else wanted,
        )

    def _settings_file_above(self, path: str) -> str | None:
        folder = next((folder for folder in ancestors(path) if self._disk.find(folder, SETTINGS_FILE_NAME)), None)
        return folder and os.path.join(folder, SETTINGS_FILE_NAME)

    def _plan(self, root: str) -> tuple[Project, Reach]:
        if root not in self._projects:
            settings = self.settings(root)
            own = layout.own_include_dirs(self._disk, root, self.folders_above(root))
            include_dirs = list(dict.fromkeys([*settings.include_dirs, *self.database(root).include_dirs(root), *own]))
            reach = follow_includes(self._disk, root, include_dirs, settings.defines)
            while reach.missing and (folder := self._folder_holding(root, reach.missing)):
                include_dirs.append(folder)
                reach = follow_includes(self._disk, root, include_dirs, settings.defines)
            self._projects[root] = self.project_with(root, replace(settings, include_dirs=tuple(include_dirs))), reach
        return self._projects[root]

    def _folder_holding(self, root: str, names: Sequence[str]) -> str | None:
        for guess in self._guessed_include_dirs(root):
            folder = self._disk.find(guess)
            if folder and any(self._disk.find(folder, name) for name in names):
                return folder
        return None

    def _guessed_include_dirs(self, root: str) -> Iterator[str]:
        """Yields more places to look, best first. One is only used if it holds an include that is missing."""
        database = self.database(root)
        if neighbour := database.nearest_root(root):
            yield from database.include_dirs(neighbour)
        above = self.folders_above(root)
        yield from above
        for folder in above:
            yield from layout.generated_include_dirs(self._disk, folder)
        for folder in (*above, *self._folders, os.path.dirname(above[-1])):
            yield from layout.nearby_include_dirs(self._disk, folder)
        # A checkout's missing header is not to be replaced by that of whichever release is installed.
        checkout = layout.checkout_of(self._disk, root)
        if not (checkout and self._disk.find(checkout, "llvm", "include", layout.TARGET_HEADER)):
            yield from layout.installed_include_dirs()
