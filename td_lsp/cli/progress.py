"""A progress bar on stderr, drawn only on a terminal and only once a run has taken a while."""

import shutil
import sys
import time
from collections.abc import Callable
from typing import Final, Self, TextIO

from td_lsp.base.markup import terminal_line

_QUIET_SECONDS: Final = 0.5
_SECONDS_BETWEEN_FRAMES: Final = 0.1
_BAR_WIDTH: Final = 24


class Progress:
    def __init__(self, stream: TextIO | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self._stream = stream or sys.stderr
        self._clock = clock
        self._is_shown = self._stream.isatty()
        self._next_frame = clock() + _QUIET_SECONDS
        self._drawn_width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn_width:
            self._draw("")

    def is_due(self) -> bool:
        return self._is_shown and self._clock() >= self._next_frame

    def update(self, label: str, done: float, total: float = 1) -> None:
        if not self.is_due():
            return
        self._next_frame = self._clock() + _SECONDS_BETWEEN_FRAMES
        fraction = min(1.0, done / total) if total else 0.0
        bar = ("#" * round(fraction * _BAR_WIDTH)).ljust(_BAR_WIDTH, "-")
        self._draw(f"[{bar}] {fraction:4.0%} {terminal_line(label)}"[: shutil.get_terminal_size().columns - 1])

    def _draw(self, line: str) -> None:
        self._stream.write(f"\r{line.ljust(self._drawn_width)}\r")
        self._stream.flush()
        self._drawn_width = len(line)
