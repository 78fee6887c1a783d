"""The loop of a builder. It checks nothing of its own accord."""

import sys
from functools import partial
from typing import NoReturn

from td_lsp.lsp.messages import Question
from td_lsp.lsp.routes import Need
from td_lsp.lsp.worker.answering import Worker
from td_lsp.lsp.worker.garbage import Garbage


class BuildingWorker(Worker):
    def run(self) -> NoReturn:
        garbage = Garbage()
        while True:
            self._inbox.fetch(None if self._inbox.is_empty() else 0)
            sync = self._inbox.next_sync()
            if sync is not None:
                self._sync = sync
                self._session.update(sync.texts, sync.look_at_disk)
            for question in list(self._inbox.questions):
                if self._catalog.greeting.routes[question.method].need is Need.RECORDS:
                    self._session.checker.settle(partial(self._advance, question))
                self._answer(question)
                garbage.collect_if_doubled()  # A refused build leaves all its records, and new registers all patterns.

    def _advance(self, question: Question, stage: str, fraction: float | None) -> None:
        if self._is_withdrawn(question):
            sys.exit()  # On the way out, half-written output is removed.
        super()._advance(question, stage, fraction)
