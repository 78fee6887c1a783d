"""Keeps one root's worker alive, and holds what it last said."""

from collections.abc import Callable
from typing import Final

from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import Assignment, Findings, Question, Report, State, Sync
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.builder import Builder
from td_lsp.lsp.supervisor.documents import Documents
from td_lsp.lsp.supervisor.link import Link, OnAdvance, WorkerEndedError
from td_lsp.lsp.supervisor.process import WorkerProcess
from td_lsp.workspace.project import Project

TICKS_UNTIL_HUNG: Final = 120
ENDS_UNTIL_FAILED: Final = 3


class Root:
    def __init__(
        self, project: Project, documents: Documents, process: WorkerProcess, on_change: Callable[[], None]
    ) -> None:
        self.project = project
        self.builder = Builder(project, documents)
        self.findings = Findings(-1, {}, frozenset())
        self.failure = ""
        self.unused_ticks = 0
        self._documents = documents
        self._on_change = on_change
        self._ends_in_a_row = 0
        self._start(process)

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
            self.restart()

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
        """Counts seconds in ticks, since a clock would take a computer's sleep for a hang."""
        self.builder.tick()
        if self.failure or not (self.is_working or self.owes_answers):
            return
        self._link.silent_ticks += 1
        if self._link.silent_ticks >= TICKS_UNTIL_HUNG:
            self._link.close(RequestError("The analysis process stopped answering"))
            self._replace("stopped answering")

    def restart(self) -> None:
        self.stop(WorkerEndedError("The analysis process was restarted"))
        self.failure, self._ends_in_a_row = "", 0
        self._start(WorkerProcess())

    def stop(self, error: RequestError) -> None:
        self._link.close(error)
        self.builder.stop(error)

    def _start(self, process: WorkerProcess) -> None:
        sync = self._documents.everything()
        self.report = Report(-1, State.LOADING)
        self._sent_serial = sync.serial
        self._link = Link(process, self._hear, self._replace)
        self._link.send(Assignment(self.project, is_builder=False))
        self._link.send(sync)

    def _hear(self, message: object) -> None:
        if isinstance(message, Findings):
            self.findings = message
        elif isinstance(message, Report):
            self.report = message
            if message.state is State.IDLE and not self.owes_answers:
                self._ends_in_a_row = 0
        self._on_change()

    def _replace(self, reason: str) -> None:
        self._ends_in_a_row += 1
        if self._ends_in_a_row < ENDS_UNTIL_FAILED:
            self._start(WorkerProcess())
        else:
            self.failure = (
                f"The analysis of {self.project.root} failed {ENDS_UNTIL_FAILED} times in a row; "
                f"its last process {reason}. The next edit tries again."
            )
        self._on_change()
