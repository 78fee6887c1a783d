"""Has another core make the checks that a matcher's table does not need, while this process builds it."""

import mmap
from collections.abc import Callable
from functools import partial
from types import TracebackType
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.helper import Helper

Job = Callable[[], list[Diagnostic]]

_OPEN: Final = 0
_CLEAN: Final = 1
_TAKEN: Final = 2
_BEGUN: Final = 3
_SECONDS_BETWEEN_LOOKS: Final = 0.005
_MOST_LOOKS: Final = 400


class SharedChecks:
    """A helper does the jobs from the front, and marks in shared memory those that find nothing.

    This process does any other when it needs the result. So the result is the same if the helper is slow, dies, or
    cannot be started.
    """

    def __init__(self, jobs: list[Job], use_helper: bool) -> None:
        self._jobs = jobs
        self._marks = mmap.mmap(-1, len(jobs) + 1)
        self._helper = Helper()
        self._use_helper = use_helper

    def __enter__(self) -> "SharedChecks":
        if self._use_helper:
            self._helper.start(partial(self._help, position) for position in range(len(self._jobs)))
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._helper.stop()
        self._marks.close()

    def result(self, position: int) -> list[Diagnostic]:
        for _ in range(_MOST_LOOKS):
            if self._marks[position] != _BEGUN or self._helper.ends_within(_SECONDS_BETWEEN_LOOKS):
                break
        if self._marks[position] == _CLEAN:
            return []
        self._marks[position] = _TAKEN
        return self._jobs[position]()

    def results(self, first: int, progress: Callable[[float], None]) -> list[list[Diagnostic]]:
        """Returns those from `first` on. It starts at the back, to meet the helper."""
        found = []
        for position in reversed(range(first, len(self._jobs))):
            if self._marks[position] != _CLEAN:
                progress(1 - position / len(self._jobs))
            found.append(self.result(position))
        return found[::-1]

    def _help(self, position: int) -> None:
        if self._marks[position] == _OPEN:
            self._marks[position] = _BEGUN
            self._marks[position] = _TAKEN if self._jobs[position]() else _CLEAN
