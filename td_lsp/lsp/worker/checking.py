"""The work for one root: edits first, then questions, then short steps of checking."""

from collections.abc import Callable, Iterator
from time import monotonic
from typing import Final

from td_lsp.lsp.diagnostics import diagnostics_by_path
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import (
    MOST_RECORDS_OF_A_SMALL_ROOT,
    MOST_TEXT_OF_A_SMALL_ROOT,
    Findings,
    Outgrown,
    Question,
    Report,
    State,
    Sync,
)
from td_lsp.lsp.routes import Need
from td_lsp.lsp.worker.answering import Send, Worker
from td_lsp.lsp.worker.catalog import Catalog
from td_lsp.lsp.worker.inbox import Inbox
from td_lsp.workspace.checking.agenda import Urgency
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session

_SECONDS_BETWEEN_LOOKS_AT_DISK: Final = 1.0
_SECONDS_BETWEEN_REPORTS: Final = 0.2
# Findings wait this long for the open files to be finished, so that they rarely arrive in parts.
_SECONDS_UNTIL_PARTIAL_FINDINGS: Final = 0.03
# Requests come in bursts after a keystroke. Work that nobody is waiting for keeps out of their way.
_SECONDS_OF_QUIET: Final = 0.05
_EDITS_BETWEEN_COLLECTIONS: Final = 50
_MOST_PATIENCE: Final = 10


class CheckingWorker(Worker):
    def __init__(
        self, session: Session, first: Sync, catalog: Catalog, inbox: Inbox, send: Send, tidy: Callable[[], None]
    ) -> None:
        super().__init__(session, first, catalog, inbox, send)
        self._checker = session.checker
        self._tidy = tidy
        self._is_small = True
        self.has_been_idle = False
        self._edits_since_collection = 0
        self._revision = 0
        self._pauses: tuple[str, ...] = ()
        self._is_idle = False
        self._is_recovering = False
        self._has_changed = True
        """Since the worker was last idle."""
        self._owes_findings = True
        self._finds_sent = 0
        self._patience = 0
        """How many times longer it works between two sendings than one of them takes."""
        self._findings_due: float | None = None
        self._report_due = self._quiet_until = 0.0
        self._disk_due = monotonic() + _SECONDS_BETWEEN_LOOKS_AT_DISK

    @property
    def records_made(self) -> int:
        return self._checker.records_made

    def resting_until(self) -> float:
        """Returns the time of its next step, unless mail comes."""
        if not self._inbox.is_empty():
            return 0
        if self._is_idle:
            return self._disk_due
        return min(self._quiet_until, self._disk_due) if self._checker.urgency() is Urgency.REST else 0

    def urgency(self) -> Urgency:
        """Returns that of the next step, among those of other roots."""
        if not self._inbox.is_empty() or monotonic() >= self._disk_due:
            return Urgency.EDITED
        return Urgency.OPEN_FILE if self._checker.is_loading else self._checker.urgency()

    def step(self) -> bool:
        """Does a little work. Returns False if it is resting."""
        if not self._inbox.is_empty():
            self._read_mail()
        now = monotonic()
        if now >= self._disk_due and not self._inbox.questions:
            self._look_at_disk()
        elif self._is_idle:
            return False
        elif now < self._quiet_until and self._checker.urgency() is Urgency.REST:
            self._send_findings_if_due(now)
            return False
        elif self._checker.step():
            self._send_findings_if_due(now)
            if now >= self._report_due:
                self._report(State.LOADING if self._checker.is_loading else State.CHECKING)
        else:
            self._become_idle()
        return True

    def wind_up(self, project: Project) -> Iterator[bool]:
        """Frees nearly all its memory in short steps, as an edit does that empties the root."""
        roots = [project.root, project.extension.root] if project.extension else [project.root]
        self._session.update(dict.fromkeys(roots, ""))
        yield True
        while self._checker.step():
            yield True

    def _read_mail(self) -> None:
        sync = self._inbox.next_sync()
        if sync is not None:
            self._sync = sync
            self._is_idle, self._owes_findings = False, True
            if self._session.update(sync.texts, sync.look_at_disk):
                self._note_change(is_expected=not sync.look_at_disk and len(self._session.open_paths) == 1)
            self._quiet_until = 0 if sync.look_at_disk else monotonic() + _SECONDS_OF_QUIET
        for question in list(self._inbox.questions):
            needs_records = self._catalog.greeting.routes[question.method].need is not Need.TEXT
            if self._checker.is_settled or not (needs_records and self._is_concerned(question)):
                switches = self._checker.switches
                self._answer(question)
                if self._checker.switches != switches:
                    self._note_trial()
                self._quiet_until = monotonic() + _SECONDS_OF_QUIET

    def _advance(self, question: Question, stage: str, fraction: float | None) -> None:
        if self._is_withdrawn(question):
            raise RequestError("The request was cancelled")
        super()._advance(question, stage, fraction)

    def _note_trial(self) -> None:
        """The statements that a tried edit reached are checked again. What was said of them stands meanwhile."""
        self._is_recovering = self._is_recovering or self._is_idle
        self._is_idle, self._has_changed = False, True

    def _look_at_disk(self) -> None:
        """Not every editor watches files."""
        if self._session.update({}, look_at_disk=True):
            self._note_change(is_expected=False)
            self._report(State.CHECKING)
        self._disk_due = monotonic() + _SECONDS_BETWEEN_LOOKS_AT_DISK

    def _note_change(self, is_expected: bool) -> None:
        self._is_idle = self._is_recovering = False
        self._has_changed = self._owes_findings = True
        self._findings_due, self._patience = None, 0
        self._revision += not is_expected
        self._edits_since_collection += 1
        if self._edits_since_collection >= _EDITS_BETWEEN_COLLECTIONS:
            self._collect()

    def _send_findings_if_due(self, now: float) -> None:
        has_news = self._checker.finds != self._finds_sent
        if not (has_news or self._owes_findings) or self._is_recovering:
            return
        if not self._checker.is_settled:
            if has_news and self._checker.lookout.has_news and now >= (self._findings_due or now):
                self._send_findings()
            return
        if self._findings_due is None:
            self._findings_due = now + _SECONDS_UNTIL_PARTIAL_FINDINGS
        urgency = self._checker.urgency()
        are_open_files_done = self._owes_findings and urgency > Urgency.OPEN_FILE
        # An empty list for a file that was just opened would only say that nothing is known yet.
        is_worth_saying = has_news or (urgency > Urgency.EDITED and self._checker.was_edited)
        if are_open_files_done or (is_worth_saying and now >= self._findings_due):
            self._send_findings()

    def _send_findings(self) -> None:
        start = monotonic()
        diagnostics = diagnostics_by_path(self._sync.client, self._session.findings(shows_fixes=False))
        self._send(Findings(self._sync.serial, diagnostics, frozenset(self._checker.outline.sources), self._revision))
        self._owes_findings, self._finds_sent = False, self._checker.finds
        # With thousands of errors, telling of them must not take the time of finding the rest.
        self._patience = min(self._patience + 1, _MOST_PATIENCE)
        self._findings_due = monotonic() + max(_SECONDS_UNTIL_PARTIAL_FINDINGS, self._patience * (monotonic() - start))

    def _tell_if_outgrown(self) -> None:
        if self._is_small and (
            sum(source.size for source in self._checker.outline.sources.values()) > MOST_TEXT_OF_A_SMALL_ROOT
            or sum(len(unit.records) for unit in self._checker.program.units) > MOST_RECORDS_OF_A_SMALL_ROOT
        ):
            self._is_small = False
            self._send(Outgrown())

    def _report(self, state: State) -> None:
        self._tell_if_outgrown()
        self._send(
            Report(
                self._sync.serial,
                state,
                *self._checker.progress(),
                backends=tuple(self._checker.backends()),
                pauses=self._pauses,
            )
        )
        self._report_due = monotonic() + _SECONDS_BETWEEN_REPORTS

    def _become_idle(self) -> None:
        self._tell_if_outgrown()
        self._send_findings()
        if self._has_changed:
            self._collect()
        self._is_idle, self._has_changed, self._is_recovering = True, False, False
        self.has_been_idle = True
        self._pauses = tuple(self._checker.pauses())
        sound_sources = "" if self._session.has_language_errors() else self._session.digest()
        self._send(
            Report(
                self._sync.serial,
                State.IDLE,
                sound_sources=sound_sources,
                backends=tuple(self._checker.backends()),
                pauses=self._pauses,
            )
        )

    def _collect(self) -> None:
        self._edits_since_collection = 0
        self._tidy()
