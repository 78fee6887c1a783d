"""Keeps one root's worker alive, and holds what it last said."""

from collections.abc import Callable
from typing import Final

from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import Assignment, Findings, Focus, Outgrown, Question, Report, State, Sync
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.builder import Builder
from td_lsp.lsp.supervisor.documents import Documents
from td_lsp.lsp.supervisor.link import Link, OnAdvance, WorkerEndedError
from td_lsp.lsp.supervisor.pool import Pool
from td_lsp.workspace.project import Project

ENDS_UNTIL_FAILED: Final = 3


class Root:
    def __init__(
        self, project: Project, documents: Documents, pool: Pool, may_share: bool, on_change: Callable[[], None]
    ) -> None:
        self.project = project
        self.builder = Builder(project, documents)
        self.findings = Findings(-1, {}, frozenset())
        self.failure = ""
        self.unused_ticks = 0
        self._documents = documents
        self._on_change = on_change
        self._ends_in_a_row = 0
        self._pool = pool
        self._may_share = may_share
        self._start()

    @property
    def state(self) -> State:
        """Follows from what was sent and heard, so that no order of events can leave it behind."""
        if self.failure:
            return State.FAILED
        if self.report.state is State.IDLE and self.report.serial < self._sent_serial:
            return State.CHECKING
        return self.report.state

    @property
    def is_working(self) -> bool:
        return self.state in (State.LOADING, State.CHECKING)

    @property
    def owes_answers(self) -> bool:
        return self._link.owes_answers

    def sync(self, sync: Sync) -> None:
        self.builder.sync(sync)
        if not self.failure:
            self._sent_serial = sync.serial
            self._link.send(sync)
        elif sync.texts:
            self.interrupt()
            self.start_anew(may_share=False)

    def focus(self) -> None:
        if self._link.channel.is_shared:
            self._link.send(Focus())

    async def ask(self, question: Question, on_advance: OnAdvance | None = None) -> Json:
        while not self.failure:
            link = self._link
            try:
                return await link.ask(question, on_advance)
            except WorkerEndedError:
                if self._link is link and not self.failure:
                    raise
        raise RequestError(self.failure)

    def tick(self) -> None:
        self.builder.tick()
        if not self.failure and (self.is_working or self.owes_answers):
            self._link.channel.is_awaited = True

    def interrupt(self) -> None:
        """Unanswered questions are put again after `start_anew`."""
        self.stop(WorkerEndedError("The analysis process was restarted"))

    def start_anew(self, may_share: bool) -> None:
        self.failure, self._ends_in_a_row, self._may_share = "", 0, may_share
        self._start()

    def stop(self, error: RequestError) -> None:
        self._link.close(error)
        self.builder.stop(error)

    def _start(self) -> None:
        sync = self._documents.everything()
        self.report = Report(-1, State.LOADING)
        self._sent_serial = sync.serial
        self._link = Link(self._pool.channel(self._may_share), self._hear, self._replace)
        self._link.send(Assignment(self.project, sync, is_builder=False))

    def _hear(self, message: object) -> None:
        if isinstance(message, Findings):
            self.findings = message
        elif isinstance(message, Outgrown):
            self._stop_sharing()
        elif isinstance(message, Report):
            self.report = message
            if message.state is State.IDLE and not self.owes_answers:
                self._ends_in_a_row = 0
        self._on_change()

    def _stop_sharing(self) -> None:
        self._may_share = False
        if self._link.channel.has_several_roots:
            self._link.close()
            self._start()
        else:
            self._link.channel.is_shared = False

    def _replace(self, reason: str) -> None:
        """Any root may have ended a shared process. So each has its last try alone, and fails only by its own fault."""
        self._ends_in_a_row += 1
        may_have_hung = self._link.channel.is_hung and self.is_working
        if may_have_hung or self._ends_in_a_row >= ENDS_UNTIL_FAILED - 1:
            self._may_share = False
        if self._ends_in_a_row < ENDS_UNTIL_FAILED:
            self._start()
        else:
            self.failure = (
                f"The analysis of {self.project.root} failed {ENDS_UNTIL_FAILED} times in a row; "
                f"its last process {reason}. The next edit tries again."
            )
        self._on_change()
