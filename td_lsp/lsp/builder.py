"""A root's second process, for work on the whole matcher. Cancelling kills it, and the first goes on answering."""

import asyncio
from typing import Final

from td_lsp.lsp.documents import Documents
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.link import Link, OnAdvance, WorkerEndedError
from td_lsp.lsp.messages import Assignment, Outdated, Sync
from td_lsp.lsp.params import Json
from td_lsp.lsp.process import WorkerProcess
from td_lsp.workspace.project import Project

_TICKS_UNTIL_LET_GO: Final = 600


class Builder:
    """Starts on demand, and keeps what it built until the sources change."""

    def __init__(self, project: Project, documents: Documents) -> None:
        self._project = project
        self._documents = documents
        self._link: Link | None = None
        self._turn = asyncio.Lock()

    @property
    def is_working(self) -> bool:
        return self._turn.locked()

    def sync(self, sync: Sync) -> None:
        if self._link is not None:
            self._link.send(sync)

    async def ask(self, method: str, params: Json, sound_sources: str, on_advance: OnAdvance) -> Json:
        """Takes one question at a time, so that killing the process costs no other its answer."""
        async with self._turn:
            link = self._link or self._start()
            link.send(self._documents.disk_changed())
            try:
                return await link.ask(method, params, sound_sources, on_advance)
            except asyncio.CancelledError:
                self.stop(WorkerEndedError("The build was cancelled"))
                raise

    def tick(self) -> None:
        if self._link is not None:
            self._link.silent_ticks += 1
            if self._link.silent_ticks >= _TICKS_UNTIL_LET_GO:
                self._let_go()

    def stop(self, error: RequestError) -> None:
        if self._link is not None:
            self._link.close(error)
            self._link = None

    def _start(self) -> Link:
        self._link = Link(WorkerProcess(), self._hear, self._forget)
        self._link.send(Assignment(self._project, is_builder=True))
        self._link.send(self._documents.everything())
        return self._link

    def _hear(self, message: object) -> None:
        if isinstance(message, Outdated):
            self._let_go()

    def _let_go(self) -> None:
        if self._link is not None and not self._link.owes_answers:
            self.stop(WorkerEndedError("The build is no longer needed"))

    def _forget(self, _reason: str) -> None:
        self._link = None
