"""The loop of a worker process: it sorts the mail of its roots, and lets the most urgent one take steps."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Final, NoReturn

from td_lsp.base.storage import Cache
from td_lsp.lsp.messages import Assignment, Dismissal, Focus, Letter
from td_lsp.lsp.worker.answering import Send
from td_lsp.lsp.worker.building import BuildingWorker
from td_lsp.lsp.worker.catalog import Catalog
from td_lsp.lsp.worker.checking import CheckingWorker
from td_lsp.lsp.worker.garbage import Garbage
from td_lsp.lsp.worker.inbox import Inbox
from td_lsp.workspace.checking.agenda import Urgency
from td_lsp.workspace.session import Session

# The rank of work that the user is waiting for. It comes before every `Urgency`.
_AWAITED: Final = -1
# Comparing all roots after each step would take longer than the steps.
_SECONDS_OF_A_TURN: Final = 0.002
# Each leaves a little that only a full collection frees, and all other roots would wait for that.
_DISMISSALS_BETWEEN_COLLECTIONS: Final = 50


@dataclass
class _Tenant:
    assignment: Assignment
    inbox: Inbox
    worker: CheckingWorker | None = None
    """None until its first turn."""

    def resting_until(self) -> float:
        return 0 if self.worker is None else self.worker.resting_until()


class Scheduler:
    """All runs on one thread, since the engine is not thread-safe."""

    def __init__(self, arrivals: SimpleQueue[object], send: Send, catalog: Catalog, cache: Cache | None) -> None:
        self._arrivals = arrivals
        self._send = send
        self._catalog = catalog
        self._cache = cache
        self._tenants: dict[int, _Tenant] = {}
        self._focus: int | None = None
        self._garbage = Garbage()
        self._has_news = False
        """Whether mail was sorted in this turn."""
        self._windings_up: list[Iterator[bool]] = []
        self._dismissals = 0

    def run(self) -> NoReturn:
        while True:
            if not self.take_turn():
                self._rest()

    def take_turn(self) -> bool:
        """Returns False if there was nothing to do."""
        self._fetch(0)
        now = monotonic()
        ready = [address for address, tenant in self._tenants.items() if tenant.resting_until() <= now]
        if ready:
            self._serve(min(ready, key=self._rank))
        elif self._windings_up:
            if not next(self._windings_up[0], False):
                del self._windings_up[0]
        elif self._dismissals >= _DISMISSALS_BETWEEN_COLLECTIONS:
            self._dismissals = 0
            self._garbage.collect_all()
        else:
            return False
        return True

    def _rest(self) -> None:
        times = [tenant.resting_until() for tenant in self._tenants.values()]
        self._fetch(max(min(times) - monotonic(), 0) if times else None)

    def _rank(self, address: int) -> tuple[int, bool]:
        """The least goes first."""
        tenant, is_focused = self._tenants[address], address == self._focus
        urgency = Urgency.OPEN_FILE if tenant.worker is None else tenant.worker.urgency()
        if tenant.inbox.has_questions() or (is_focused and urgency <= Urgency.OPEN_FILE):
            return _AWAITED, False
        return urgency, not is_focused

    def _serve(self, address: int) -> None:
        tenant, rank = self._tenants[address], self._rank(address)
        if rank[0] == _AWAITED:  # Such roots take turns. Any others finish one after another.
            self._tenants[address] = self._tenants.pop(address)
        if tenant.worker is None:
            tenant.worker = self._start(address, tenant)
            return
        is_alone, end = len(self._tenants) == 1, monotonic() + _SECONDS_OF_A_TURN
        self._has_news = False
        while tenant.worker.step() and self._arrivals.empty() and not self._has_news:
            if not is_alone and (monotonic() >= end or self._rank(address) != rank):
                return

    def _start(self, address: int, tenant: _Tenant) -> CheckingWorker:
        first, send = tenant.assignment.first, partial(self._send_from, address)
        session = Session(tenant.assignment.project, self._cache, first.texts)
        if tenant.assignment.is_builder:  # It has the process to itself.
            BuildingWorker(session, first, self._catalog, tenant.inbox, send).run()
        return CheckingWorker(session, first, self._catalog, tenant.inbox, send, self._tidy)

    def _send_from(self, address: int, message: object) -> None:
        self._send(Letter(address, message))

    def _tidy(self) -> None:
        workers = [tenant.worker for tenant in self._tenants.values() if tenant.worker is not None]
        if not all(worker.has_been_idle for worker in workers):
            self._garbage.expect_growth()
        self._garbage.tidy(sum(worker.records_made for worker in workers))

    def _fetch(self, patience: float | None) -> None:
        """A root calls this in the middle of a long answer, so it must not run the engine."""
        if patience != 0:
            with suppress(Empty):
                self._sort(self._arrivals.get(timeout=patience))
        while not self._arrivals.empty():
            self._sort(self._arrivals.get())

    def _sort(self, letter: object) -> None:
        assert isinstance(letter, Letter)
        self._has_news = True
        if isinstance(letter.message, Assignment):
            self._tenants[letter.address] = _Tenant(letter.message, Inbox(self._fetch))
        elif isinstance(letter.message, Focus):
            self._focus = letter.address
        elif isinstance(letter.message, Dismissal):
            self._dismiss(self._tenants.pop(letter.address))
        else:
            self._tenants[letter.address].inbox.take(letter.message)

    def _dismiss(self, tenant: _Tenant) -> None:
        tenant.inbox.questions.clear()  # Ends an answer that is under way.
        if tenant.worker is not None:
            self._windings_up.append(tenant.worker.wind_up(tenant.assignment.project))
            self._dismissals += 1
