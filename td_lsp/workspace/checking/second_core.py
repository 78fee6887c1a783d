"""Runs the language checks on another core while this process builds the matcher."""

import mmap
import os
import signal
import warnings
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Final, NoReturn

from td_lsp.analysis.program.unit import Unit
from td_lsp.base.diagnostics import Diagnostic

_FEWEST_RECORDS: Final = 5_000
"""Below this, a fork costs more than it saves."""
_OPEN: Final = 0
_CLEAN: Final = 1
_TAKEN: Final = 2


class SharedChecks:
    """A forked helper checks units from the front, and marks the clean ones in shared memory.

    `finish` checks all others from the back. So nothing waits for the helper, and the result is the same if it is
    slow, dies, or cannot be started.
    """

    def __init__(self, units: list[Unit], use_helper: bool | None = None) -> None:
        self._units = units
        self._marks = mmap.mmap(-1, len(units) + 1)
        self._helper: int | None = None
        if use_helper is None:
            use_helper = _count_cores() > 1 and sum(len(unit.records) for unit in units) >= _FEWEST_RECORDS
        self._use_helper = use_helper and hasattr(os, "fork")

    def __enter__(self) -> "SharedChecks":
        if self._use_helper:
            parent = os.getpid()
            try:
                # The helper only evaluates, so it needs no lock that another thread may hold.
                with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                    self._helper = os.fork()
            except OSError:
                return self
            if self._helper == 0:
                self._help(parent)
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if self._helper is not None:
            # Where SIGCHLD is ignored, a helper that has ended is gone at once, and its number is no longer ours.
            with suppress(ChildProcessError, ProcessLookupError):
                if os.waitpid(self._helper, os.WNOHANG)[0] == 0:
                    os.kill(self._helper, signal.SIGKILL)
                    os.waitpid(self._helper, 0)
        self._marks.close()

    def finish(self, progress: Callable[[float], None]) -> list[Diagnostic]:
        """Returns the diagnostics of all units, in their order."""
        found: list[list[Diagnostic]] = []
        for position in reversed(range(len(self._units))):
            if self._marks[position] != _CLEAN:
                self._marks[position] = _TAKEN
                progress(1 - position / len(self._units))
                found.append(self._units[position].check())
        return [diagnostic for diagnostics in reversed(found) for diagnostic in diagnostics]

    def _help(self, parent: int) -> NoReturn:
        try:
            for position, unit in enumerate(self._units):
                if self._marks[position] != _OPEN or os.getppid() != parent:
                    break
                if not unit.check():
                    self._marks[position] = _CLEAN
        finally:
            os._exit(0)


def _count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
