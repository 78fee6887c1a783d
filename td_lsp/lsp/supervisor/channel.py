"""One worker process on the server's event loop, with the roots that it serves."""

import asyncio
import contextlib
from collections.abc import Callable
from itertools import count
from typing import Final, NamedTuple

from td_lsp.lsp.messages import Dismissal, Letter
from td_lsp.lsp.supervisor.process import WorkerProcess

TICKS_UNTIL_HUNG: Final = 120


class _Listener(NamedTuple):
    on_message: Callable[[object], None]
    on_end: Callable[[str], None]


class Channel:
    """Gives each root an address, and ends the process when the last has left."""

    def __init__(self, process: WorkerProcess, is_shared: bool = False) -> None:
        self.is_shared = is_shared
        """Whether more roots may join."""
        self.is_open = True
        self.is_hung = False
        self.is_awaited = False
        """Whether a root has said, since the last tick, that it waits for work or answers."""
        self.silent_ticks = 0
        self._process = process
        self._loop = asyncio.get_running_loop()
        self._addresses = count()
        self._listeners: dict[int, _Listener] = {}
        process.listen(self._receive_on_thread)

    @property
    def has_several_roots(self) -> bool:
        return len(self._listeners) > 1

    def join(self, on_message: Callable[[object], None], on_end: Callable[[str], None]) -> int:
        address = next(self._addresses)
        self._listeners[address] = _Listener(on_message, on_end)
        return address

    def send(self, address: int, message: object) -> None:
        if self.is_open:
            self._process.send(Letter(address, message))

    def leave(self, address: int) -> None:
        if self._listeners.pop(address, None) is None:
            return
        if self._listeners:
            self.send(address, Dismissal())
        else:
            self._close()

    def tick(self) -> None:
        """Counts seconds in ticks, since a clock would take a computer's sleep for a hang."""
        self.silent_ticks += self.is_awaited
        self.is_awaited = False
        if self.silent_ticks >= TICKS_UNTIL_HUNG:
            self.is_hung = True
            self._end("stopped answering")

    def _close(self) -> None:
        self.is_open = False
        self._process.end()

    def _end(self, reason: str) -> None:
        self._close()
        while self._listeners:
            self._listeners.pop(next(iter(self._listeners))).on_end(reason)

    def _receive_on_thread(self, message: object | None) -> None:
        with contextlib.suppress(RuntimeError):  # The loop is closed when the server exits.
            self._loop.call_soon_threadsafe(self._receive, message)

    def _receive(self, letter: object | None) -> None:
        self.silent_ticks = 0
        if letter is None:
            self._end(self._process.describe_end())
        elif isinstance(letter, Letter) and letter.address in self._listeners:
            self._listeners[letter.address].on_message(letter.message)
