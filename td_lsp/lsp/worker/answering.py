"""What both kinds of worker do: follow the editor's text, and answer questions about it."""

from collections.abc import Callable
from functools import partial

from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import Advance, Answer, Question, Sync
from td_lsp.lsp.request import Request
from td_lsp.lsp.worker.catalog import Catalog
from td_lsp.lsp.worker.inbox import Inbox
from td_lsp.workspace.session import Session

Send = Callable[[object], None]


class Worker:
    def __init__(self, session: Session, first: Sync, catalog: Catalog, inbox: Inbox, send: Send) -> None:
        self._catalog = catalog
        self._inbox = inbox
        self._send = send
        self._sync = first
        self._last_advance: Advance | None = None
        self._session = session

    def _answer(self, question: Question) -> None:
        progress = partial(self._advance, question)
        is_sound = bool(question.sound_sources) and question.sound_sources == self._session.digest()
        request = Request(self._session.snapshot(), self._sync.client, question.params, progress, is_sound)
        try:
            result = self._catalog.answer(question.method, request) if self._is_concerned(question) else None
            answer = Answer(question.number, result)
        except RequestError as error:
            answer = Answer(question.number, error=(str(error), error.code))
        self._inbox.withdraw(question.number)
        self._send(answer)

    def _is_concerned(self, question: Question) -> bool:
        return question.if_included is None or question.if_included in self._session.checker.outline.sources

    def _is_withdrawn(self, question: Question) -> bool:
        self._inbox.fetch(0)
        return question not in self._inbox.questions

    def _advance(self, question: Question, stage: str, fraction: float | None) -> None:
        advance = Advance(question.number, stage, fraction and round(fraction, 2))
        if advance != self._last_advance:
            self._last_advance = advance
            self._send(advance)
