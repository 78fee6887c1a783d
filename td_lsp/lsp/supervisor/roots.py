"""Which roots run, and through which of them each open file is seen."""

import os
from collections.abc import Callable
from typing import Final

from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import MOST_TEXT_OF_A_SMALL_ROOT, Sync
from td_lsp.lsp.supervisor.documents import Documents
from td_lsp.lsp.supervisor.pool import Pool
from td_lsp.lsp.supervisor.process import WorkerProcess
from td_lsp.lsp.supervisor.root import Root
from td_lsp.workspace.discovery.roots import Discovery
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.files import DiskFiles
from td_lsp.workspace.storage.paths import is_within

TICKS_UNTIL_LET_GO: Final = 300
MOST_UNUSED_ROOTS: Final = 3


class Roots:
    def __init__(self, documents: Documents, spare: WorkerProcess | None, on_change: Callable[[], None]) -> None:
        self._files = DiskFiles()
        self.discovery = Discovery(self._files)
        self.running: dict[Project, Root] = {}
        self.owners: dict[str, Root] = {}
        """The root of each open file."""
        self.fellows: dict[str, list[Root]] = {}
        """The other roots of its build that include it, and so check it too."""
        self._documents = documents
        self._chosen: set[str] = set()
        self._pool = Pool(spare)
        self._is_stopped = False
        self._on_change = on_change

    def root_of(self, path: str) -> Root:
        """Starts the file's root if need be."""
        root = self.owners.get(path) or self._run(self._projects_for(path)[0])
        root.unused_ticks = 0
        return root

    def choose(self, path: str, root: str) -> None:
        self.rediscover()
        before = self.discovery.roots_of(path)[0]
        self.discovery.choose_root(path, root)
        if self.discovery.roots_of(path)[0] != root:
            self.discovery.choose_root(path, before)
            raise RequestError(f"{root} does not include {path}")
        self._chosen.add(path)
        self.reassign()

    def sync(self, sync: Sync) -> None:
        for root in self.running.values():
            root.sync(sync)
        for path, text in sync.texts.items():
            if text is None:
                self._files.drop_overlay(path)
                self.owners.pop(path, None)
                self.fellows.pop(path, None)
                continue
            self._files.set_overlay(path, text)
            if path not in self.owners:
                self.rediscover()
                self.owners[path] = self.root_of(path)
                self.fellows[path] = [self._run(project) for project in self._projects_for(path)[1:]]
            self.owners[path].focus()
        for root in list(self.running.values()):
            if not self._is_used(root) and self._has_vanished(root):
                self._let_go(root)
        self._on_change()

    def look_at_disk(self) -> None:
        self.sync(self._documents.disk_changed())
        self.rediscover()

    def rediscover(self) -> None:
        if self.discovery.refresh():
            self.reassign()

    def reassign(self) -> None:
        """Follows a change of settings, includes or choice. A root that loses its files this way ends at once."""
        projects = {path: self._projects_for(path) for path in self.owners}
        for project, root in list(self.running.items()):
            is_superseded = self._is_used(root) or not self._is_current(project)
            if is_superseded and not any(project in wanted for wanted in projects.values()):
                self._let_go(root)
        self.owners = {path: self._run(wanted[0]) for path, wanted in projects.items()}
        self.fellows = {path: [self._run(project) for project in wanted[1:]] for path, wanted in projects.items()}
        self._on_change()

    def tick(self) -> None:
        self.rediscover()
        unused = []
        for root in list(self.running.values()):
            root.tick()
            if self._is_used(root) or root.builder.is_working:
                root.unused_ticks = 0
            else:
                root.unused_ticks += 1
                unused.append(root)
        unused.sort(key=lambda root: root.unused_ticks)
        for rank, root in enumerate(unused):
            is_surplus = rank >= MOST_UNUSED_ROOTS or (self._has_vanished(root) and not root.is_working)
            if (is_surplus and not root.owes_answers) or root.unused_ticks >= TICKS_UNTIL_LET_GO:
                self._let_go(root)
                self._on_change()
        self._pool.tick()

    def restart(self) -> None:
        self.rediscover()
        for root in self.running.values():
            root.interrupt()  # All go first, or a shared process would last.
        for project, root in self.running.items():
            root.start_anew(self._is_small(project))
        self._on_change()

    def stop(self) -> None:
        self._is_stopped = True
        self.owners.clear()
        self.fellows.clear()
        for root in list(self.running.values()):
            self._let_go(root)
        self._pool.stop()

    def _projects_for(self, path: str) -> list[Project]:
        """A header, most likely reached from a root that is running, needs no worker of its own."""
        own = self.discovery.checked_projects(path)
        if own[0] not in self.running and path not in self._chosen:
            for project, root in self.running.items():
                is_header = path in root.findings.files and not is_within(path, os.path.dirname(project.root))
                if is_header and self._is_current(project):
                    return [project]
        return own

    def _is_current(self, project: Project) -> bool:
        return project in self.discovery.checked_projects(project.root)

    def _is_small(self, project: Project) -> bool:
        return self.discovery.is_small(project, MOST_TEXT_OF_A_SMALL_ROOT)

    def _is_used(self, root: Root) -> bool:
        return root in self.owners.values() or any(root in fellows for fellows in self.fellows.values())

    def _has_vanished(self, root: Root) -> bool:
        """Its file was deleted, or closed without ever being saved."""
        return root.project.root not in self._documents.by_path and not os.path.isfile(root.project.root)

    def _run(self, project: Project) -> Root:
        if self._is_stopped:
            raise RequestError("The server has shut down")
        if project not in self.running:
            self.running[project] = Root(project, self._documents, self._pool, self._is_small(project), self._on_change)
        return self.running[project]

    def _let_go(self, root: Root) -> None:
        del self.running[root.project]
        root.stop(RootEndedError(f"{root.project.root} is no longer analysed"))


class RootEndedError(RequestError):
    """The root was let go before it answered. The file has another by now."""
