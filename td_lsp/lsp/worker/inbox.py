"""A worker's mail, in the order in which it must be dealt with."""

from collections import deque
from collections.abc import Callable

from td_lsp.lsp.messages import Question, Sync, Withdrawal


class Inbox:
    """A position holds for the text that was current when it was sent, so no edit overtakes a question."""

    def __init__(self, fetch: Callable[[float | None], None]) -> None:
        self.fetch = fetch
        """Fills all inboxes of the process with what has arrived, waiting for at most that many seconds."""
        self._later: deque[Question | Sync] = deque()
        self.questions: list[Question] = []
        """Those about the present text."""

    def is_empty(self) -> bool:
        return not self.questions and not self._later

    def has_questions(self) -> bool:
        return bool(self.questions) or any(isinstance(each, Question) for each in self._later)

    def next_sync(self) -> Sync | None:
        """Returns the edits that are due, as one: text that is already superseded is never analysed."""
        due: Sync | None = None
        while self._later:
            first = self._later[0]
            if isinstance(first, Question):
                self.questions.append(first)
            elif self.questions:
                break
            else:
                due = first if due is None else _joined(due, first)
            self._later.popleft()
        return due

    def withdraw(self, number: int) -> None:
        self.questions = [question for question in self.questions if question.number != number]
        self._later = deque(each for each in self._later if isinstance(each, Sync) or each.number != number)

    def take(self, message: object) -> None:
        if isinstance(message, Question | Sync):
            self._later.append(message)
        elif isinstance(message, Withdrawal):
            self.withdraw(message.number)


def _joined(first: Sync, second: Sync) -> Sync:
    texts = {path: text for path, text in first.texts.items() if path not in second.texts} | second.texts
    return Sync(second.serial, second.client, texts, first.look_at_disk or second.look_at_disk)
