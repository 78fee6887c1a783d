"""A forked copy of this process that works on another core. Nothing may depend on it: it can be slow, or die."""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Final

_REAPER: Final = "helper"
_RUNNING: Final["set[Helper]"] = set()


class Helper:
    def __init__(self) -> None:
        self._id = 0
        self._has_ended = threading.Event()

    def start(self, steps: Iterable[Callable[[], None]]) -> bool:
        """Returns False where there is no second core, or no `fork`. It ends between two steps if this process does."""
        fork: Callable[[], int] | None = getattr(os, "fork", None)
        if fork is None or count_cores() < 2:
            return False
        parent = os.getpid()
        try:
            # The helper only computes, so it needs no lock that another thread may hold.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self._id = fork()
        except OSError:
            return False
        if self._id == 0:
            _work(steps, parent)
        _RUNNING.add(self)
        threading.Thread(target=self._reap, name=_REAPER, daemon=True).start()
        return True

    def ends_within(self, seconds: float) -> bool:
        return self._has_ended.wait(seconds)

    def stop(self) -> None:
        if self in _RUNNING:
            with suppress(ProcessLookupError):
                os.kill(self._id, signal.SIGKILL)

    def _reap(self) -> None:
        with suppress(ChildProcessError):  # Where SIGCHLD is ignored, the system does it.
            os.waitpid(self._id, 0)
        _RUNNING.discard(self)
        self._has_ended.set()


def _work(steps: Iterable[Callable[[], None]], parent: int) -> None:
    try:
        for step in steps:
            if os.getppid() != parent:
                return
            step()
    finally:
        os._exit(0)


def stop_helpers() -> None:
    for helper in list(_RUNNING):
        helper.stop()


def wait_for_helpers() -> None:
    """A command leaves no process behind."""
    for thread in threading.enumerate():
        if thread.name == _REAPER:
            thread.join()


def count_cores() -> int:
    affinity: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity is not None else os.cpu_count() or 1
