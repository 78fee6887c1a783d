"""A root's second process, for work on the whole matcher. The first goes on answering meanwhile."""

import asyncio
from typing import Final

from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import Assignment, Question, Sync
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.channel import Channel
from td_lsp.lsp.supervisor.documents import Documents
from td_lsp.lsp.supervisor.link import Link, OnAdvance
from td_lsp.lsp.supervisor.process import WorkerProcess
from td_lsp.workspace.project import Project

_TICKS_UNTIL_LET_GO: Final = 600
_TICKS_TO_CLEAN_UP: Final = 3


class Builder:
    """Starts on demand, and keeps what it built, so that an edit costs only what it touches."""

    def __init__(self, project: Project, documents: Documents) -> None:
        self._project = project
        self._documents = documents
        self._link: Link | None = None
        self._cancelled: dict[Link, int] = {}
        """These exit by themselves once they have removed half-written output. Each has some ticks left for that."""
        self._turn = asyncio.Lock()

    @property
    def is_working(self) -> bool:
        return self._turn.locked()

    def sync(self, sync: Sync) -> None:
        if self._link is not None:
            self._link.send(sync)

    async def ask(self, question: Question, on_advance: OnAdvance) -> Json:
        """Takes one question at a time, so that ending the process costs no other its answer."""
        async with self._turn:
            if self._link is None or self._link.is_closed:
                self._link = self._start()
            link = self._link
            link.send(self._documents.disk_changed())
            try:
                return await link.ask(question, on_advance)
            except asyncio.CancelledError:
                self._cancelled[link], self._link = _TICKS_TO_CLEAN_UP, None
                raise

    def tick(self) -> None:
        for link in list(self._cancelled):
            self._cancelled[link] -= 1
            if not self._cancelled[link]:
                del self._cancelled[link]
                link.close()
        if self._link is not None:
            self._link.channel.silent_ticks += 1
            if self._link.channel.silent_ticks >= _TICKS_UNTIL_LET_GO:
                self._let_go()

    def stop(self, error: RequestError) -> None:
        for link in (self._link, *self._cancelled):
            if link is not None:
                link.close(error)
        self._link = None
        self._cancelled.clear()

    def _start(self) -> Link:
        link = Link(Channel(WorkerProcess()), lambda _message: None, lambda _reason: None)
        link.send(Assignment(self._project, self._documents.everything(), is_builder=True))
        return link

    def _let_go(self) -> None:
        if self._link is not None and not self._link.owes_answers:
            self._link.close()
            self._link = None
