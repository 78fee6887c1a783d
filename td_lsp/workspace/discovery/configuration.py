"""Which settings, compile database and include folders apply to a file."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final, NamedTuple

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.limits import Limits
from td_lsp.base.rules.workspace import INVALID_SETTINGS
from td_lsp.base.spans import span_in
from td_lsp.base.text import SourceText
from td_lsp.workspace.discovery import layout
from td_lsp.workspace.discovery.build_list import BUILD_LIST_NAME, BuildList, ListedRun, listed_run, read_build_list
from td_lsp.workspace.discovery.compile_database import DATABASE_NAME, CompileDatabase, read_compile_database
from td_lsp.workspace.discovery.disk_view import DiskView
from td_lsp.workspace.discovery.include_graph import Reach, follow_includes
from td_lsp.workspace.discovery.installs import installed_include_dirs
from td_lsp.workspace.discovery.release import TARGET_HEADER, choose_release, headers_in_use
from td_lsp.workspace.project import Project
from td_lsp.workspace.settings.file import SETTINGS_FILE_NAME, read_settings_file
from td_lsp.workspace.settings.model import FOLDER_SETTINGS, AbsentPath, Settings
from td_lsp.workspace.settings.reader import editor_name
from td_lsp.workspace.storage.paths import ancestors, is_within

_LEVELS_WITHOUT_WORKSPACE: Final = 2


class _Plan(NamedTuple):
    project: Project
    reach: Reach
    problems: list[Diagnostic]


class Configuration:
    """Answers for one state of the disk and of the editor's settings, and remembers its answers."""

    def __init__(self, disk: DiskView, folders: Sequence[str], editor: Mapping[str | None, Settings]) -> None:
        self._disk = disk
        self._folders = folders
        self._editor = editor
        self._settings_files: dict[str, tuple[Settings, list[Diagnostic]]] = {}
        self._databases: dict[str, CompileDatabase] = {}
        self._build_lists: dict[str, BuildList] = {}
        self._plans: dict[str, _Plan] = {}

    def problems(self, root: str) -> list[Diagnostic]:
        return self._plan(root).problems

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
        return self.editor_settings(path).over(self.settings_file(path)[0])

    def settings_file(self, path: str) -> tuple[Settings, list[Diagnostic]]:
        """Reads the nearest `td-lsp.toml`. A file outside the workspace, such as a header, takes the workspace's."""
        found = self._settings_file_above(path)
        if found is None and self._folders and self.workspace_folder(path) is None:
            found = self._settings_file_above(os.path.join(self._folders[0], SETTINGS_FILE_NAME))
        if found is None:
            return Settings(), []
        if found not in self._settings_files:
            source = self._disk.text(found)
            unread = Settings(has_lost_folders=True), [_unreadable(found)]
            self._settings_files[found] = read_settings_file(source, self._absent_paths) if source else unread
        return self._settings_files[found]

    def database(self, path: str) -> CompileDatabase:
        named = self.settings(path).compile_commands
        if named:
            found = self._disk.find(named, DATABASE_NAME) or named
        else:
            found = layout.find_compile_database(self._disk, [*self.folders_above(path), *self._folders]) or ""
        if found not in self._databases:
            source = self._disk.text(found) if found else None
            is_unreadable = source is None and os.path.isfile(found)
            unread = CompileDatabase("", problems=[_unreadable(found)] if is_unreadable else [])
            self._databases[found] = read_compile_database(source) if source else unread
        return self._databases[found]

    def build_list(self, root: str) -> BuildList:
        path = os.path.join(os.path.dirname(root), BUILD_LIST_NAME)
        if path not in self._build_lists:
            source = self._disk.text(path)
            self._build_lists[path] = read_build_list(source) if source else BuildList()
        return self._build_lists[path]

    def runs(self, root: str) -> list[ListedRun]:
        """Returns none if nothing tells which runs the root's build makes."""
        named = self.settings(root).backends
        if named:
            return [listed_run(shlex.split(line), os.path.dirname(root)) for line in named]
        listed = self.build_list(root).runs
        # A scratch file that adds to a target is checked as the target is.
        return listed.get(root) or listed.get(self.first_include(root) or "", [])

    def first_include(self, root: str) -> str | None:
        """Returns the file beside the root that it includes before any other."""
        includes = self._disk.skim(root).includes
        return self._disk.find(os.path.dirname(root), includes[0].name) if includes else None

    def is_built(self, root: str, path: str) -> bool:
        """Whether the `CMakeLists.txt` beside the root, or the compile database for `path`, lists the root."""
        return root in self.database(path).includes or root in self.build_list(root).runs

    def project(self, root: str) -> Project:
        return self._plan(root).project

    def reach(self, root: str) -> Reach:
        return self._plan(root).reach

    def project_with(self, root: str, settings: Settings, installed: Sequence[str] = ()) -> Project:
        """Makes a project whose include folders are exactly those of the settings."""
        headers = headers_in_use(self._disk, settings.include_dirs, installed)
        version, doubt = choose_release(settings.llvm_version, headers)
        limits = Limits(**dict(settings.limits))
        return Project(root, settings.include_dirs, settings.defines, version, limits, settings.rules, headers, doubt)

    def _absent_paths(self, settings: Settings) -> Iterator[AbsentPath]:
        disk, database = self._disk, settings.compile_commands
        for root in settings.roots:
            if not disk.find(root) or disk.is_folder(root):
                yield AbsentPath("roots", root, f"there is no file {root}")
        for folder in settings.include_dirs:
            if not disk.is_folder(folder):
                yield AbsentPath("include_dirs", folder, f"there is no folder {folder}")
        if database:
            file = os.path.join(database, DATABASE_NAME) if disk.is_folder(database) else database
            if not disk.find(file):
                yield AbsentPath("compile_commands", database, f"there is no file {file}")

    def _settings_file_above(self, path: str) -> str | None:
        folder = next((folder for folder in ancestors(path) if self._disk.find(folder, SETTINGS_FILE_NAME)), None)
        return folder and os.path.join(folder, SETTINGS_FILE_NAME)

    def _plan(self, root: str) -> _Plan:
        if root not in self._plans:
            settings = self.settings(root)
            own = layout.own_include_dirs(self._disk, root, self.folders_above(root))
            own = [*own, *(folder for run in self.runs(root) for folder in run.include_dirs)]
            include_dirs = list(dict.fromkeys([*settings.include_dirs, *self.database(root).include_dirs(root), *own]))
            reach = self._complete(root, include_dirs, self._guessed_include_dirs)
            count_without_installed = len(include_dirs)
            if reach.missing and self._may_use_installed(root):
                reach = self._complete(root, include_dirs, lambda _: installed_include_dirs(self._disk))
            problems = [*self.settings_file(root)[1], *self.database(root).problems]
            problems += [] if settings.backends else self.build_list(root).problems
            problems += self._absent_build_folders(root) if reach.missing else []
            settings = replace(settings, include_dirs=tuple(include_dirs))
            project = self.project_with(root, settings, include_dirs[count_without_installed:])
            absent = self._absent_paths(self.editor_settings(root))
            faults = tuple(f"Setting '{editor_name(each.setting)}': {each.complaint}" for each in absent)
            self._plans[root] = _Plan(replace(project, setup_faults=faults), reach, problems)
        return self._plans[root]

    def _complete(self, root: str, include_dirs: list[str], guesses: Callable[[str], Iterable[str]]) -> Reach:
        """Adds to `include_dirs` the first guess that holds a missing include, as long as there is one."""
        while True:
            reach = follow_includes(self._disk, root, include_dirs, self.settings(root).defines)
            folders = filter(None, map(self._disk.find, guesses(root) if reach.missing else ()))
            holders = (folder for folder in folders if any(self._disk.find(folder, name) for name in reach.missing))
            holder = next(holders, None)
            if holder is None:
                return reach
            include_dirs.append(holder)

    def _may_use_installed(self, root: str) -> bool:
        """Headers that the project has, or that its set-up tries to name, are not replaced by any other release's."""
        settings, database = self.settings(root), self.database(root)
        checkout = layout.checkout_of(self._disk, root)
        return not (
            (checkout and self._disk.find(checkout, "llvm", "include", TARGET_HEADER))
            or settings.has_lost_folders
            or any(absent.setting in FOLDER_SETTINGS for absent in self._absent_paths(settings))
            or (database.problems and not database.include_dirs(root))
            or self._absent_build_folders(root)
        )

    def _absent_build_folders(self, root: str) -> list[Diagnostic]:
        """A build lists folders that it has yet to make, so these matter only while an include is missing."""
        entry = f"The compile database's entry for {os.path.basename(root)}"
        return [
            Diagnostic(INVALID_SETTINGS, line, f"{entry}: there is no folder {folder}")
            for folder, line in self.database(root).include_dirs(root).items()
            if not self._disk.is_folder(folder)
        ]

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


def _unreadable(path: str) -> Diagnostic:
    return Diagnostic(
        INVALID_SETTINGS, span_in(SourceText(path, ""), 0, 0), "This file can't be read, so it is ignored"
    )
