"""A conversation with a worker process about one root, on the server's event loop."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import Advance, Answer, Question, Withdrawal
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.channel import Channel

OnAdvance = Callable[[str, float | None], None]


class WorkerEndedError(RequestError):
    """The worker was gone before it answered. Its successor may do better."""


@dataclass(frozen=True)
class _Awaited:
    answer: "asyncio.Future[Json]"
    on_advance: OnAdvance | None


class Link:
    """Matches answers to questions, and hands on all other messages. Once closed, it calls nobody back."""

    def __init__(self, channel: Channel, on_message: Callable[[object], None], on_end: Callable[[str], None]) -> None:
        self.channel = channel
        self._on_message = on_message
        self._on_end = on_end
        self._loop = asyncio.get_running_loop()
        self._numbers = count()
        self._awaited: dict[int, _Awaited] = {}
        self._closing_error: RequestError | None = None
        self._address = channel.join(self._receive, self._end)

    @property
    def is_closed(self) -> bool:
        return self._closing_error is not None

    @property
    def owes_answers(self) -> bool:
        return bool(self._awaited)

    def send(self, message: object) -> None:
        if not self.is_closed:
            self.channel.send(self._address, message)

    def ask(self, question: Question, on_advance: OnAdvance | None = None) -> "asyncio.Future[Json]":
        """Sends the question at once, so that it keeps its place among the edits. Cancelling withdraws it."""
        if self._closing_error is not None:
            raise self._closing_error
        number = next(self._numbers)
        answer = self._loop.create_future()
        self._awaited[number] = _Awaited(answer, on_advance)
        answer.add_done_callback(partial(self._withdraw, number))
        self.send(replace(question, number=number))
        return answer

    def close(self, error: RequestError | None = None) -> None:
        """Fails what is not answered. The process ends with its last link."""
        self._closing_error = error or WorkerEndedError("The analysis process was ended")
        self.channel.leave(self._address)
        for awaited in self._awaited.values():
            if not awaited.answer.done():
                awaited.answer.set_exception(self._closing_error)
        self._awaited.clear()

    def _withdraw(self, number: int, _: object) -> None:
        if self._awaited.pop(number, None) is not None:
            self.send(Withdrawal(number))

    def _end(self, reason: str) -> None:
        """A question that may have hung one process is not put to the next."""
        self.close((RequestError if self.channel.is_hung else WorkerEndedError)(f"The analysis process {reason}"))
        self._on_end(reason)

    def _receive(self, message: object) -> None:
        if isinstance(message, Answer):
            self._settle(message)
        elif isinstance(message, Advance):
            awaited = self._awaited.get(message.number)
            if awaited is not None and awaited.on_advance is not None:
                awaited.on_advance(message.stage, message.fraction)
        else:
            self._on_message(message)

    def _settle(self, message: Answer) -> None:
        awaited = self._awaited.pop(message.number, None)
        if awaited is None or awaited.answer.done():
            return
        if message.error is None:
            awaited.answer.set_result(message.result)
        else:
            awaited.answer.set_exception(RequestError(*message.error))
