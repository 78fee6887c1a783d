"""What is left to check, and in which order."""

from collections import deque
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import product
from typing import Final

from td_lsp.analysis.program.unit import Unit


class Urgency(IntEnum):
    EDITED = 0
    FOCUSED_FILE = 1
    OPEN_FILE = 2
    AFFECTED = 3
    """Elsewhere, but run again because of an edit."""
    REST = 4


class Stage(IntEnum):
    """The kinds of check, in the order in which a statement gets them."""

    DAG_ISEL = 0
    """It reads few fields, and it is where most slips show."""
    LANGUAGE = 1
    OTHER_BACKENDS = 2
    LINTS = 3


_IN_A_ROW: Final = [Stage.OTHER_BACKENDS, Stage.LINTS]


class Agenda:
    """A queue for each urgency and stage. A task that moves or goes leaves its old entry behind, to be skipped."""

    def __init__(self) -> None:
        self._pending: dict[Stage, dict[Unit, Urgency]] = {stage: {} for stage in Stage}
        self._queues: dict[tuple[Urgency, Stage], deque[Unit]] = {key: deque() for key in product(Urgency, Stage)}
        self._first: tuple[Urgency, Stage] | None = None
        self._open_files: dict[str, Urgency] = {}
        self._peak = 0
        self._in_hand: tuple[Unit, Stage, Urgency] | None = None

    def __len__(self) -> int:
        return sum(map(len, self._pending.values()))

    def add(self, units: Iterable[Unit], stage: Stage, cause: Urgency) -> None:
        if not self:
            self._peak = 0
        pending, open_files = self._pending[stage], self._open_files
        for unit in units:
            path = unit.piece.source.path
            urgency = min(cause, open_files[path]) if path in open_files else cause
            if unit not in pending or urgency < pending[unit]:
                pending[unit] = urgency
                self._queues[urgency, stage].append(unit)
        self._peak = max(self._peak, len(self))
        self._first = self._in_hand = None

    def remove(self, units: list[Unit]) -> None:
        self._in_hand = None
        for pending in self._pending.values():
            for unit in units if pending else []:
                pending.pop(unit, None)

    def focus(self, open_paths: Sequence[str]) -> None:
        """Takes the open files, with the one last touched at the end."""
        before = self._open_files
        self._open_files = dict.fromkeys(open_paths, Urgency.OPEN_FILE)
        self._open_files.update(dict.fromkeys(open_paths[-1:], Urgency.FOCUSED_FILE))
        changed = {path for path, urgency in self._open_files.items() if before.get(path) != urgency}
        for stage, pending in self._pending.items() if changed else ():
            moving = [unit for unit in pending if unit.piece.source.path in changed and pending[unit] > Urgency.EDITED]
            for unit in moving:
                del pending[unit]
            self.add(moving, stage, Urgency.REST)

    def open_paths(self) -> list[str]:
        """Returns the one last touched first."""
        return list(self._open_files)[::-1]

    def peek(self) -> tuple[Unit, Stage, Urgency] | None:
        """Returns the next task, if any is left."""
        if self._in_hand is not None:
            return self._in_hand
        while self._first is not None or self._find_first():
            assert self._first is not None
            (urgency, stage), queue = self._first, self._queues[self._first]
            while queue:
                if self._pending[stage].get(queue[0]) is urgency:
                    return queue[0], stage, urgency
                queue.popleft()
            self._first = None
        return None

    def finish(self, unit: Unit, stage: Stage) -> bool:
        """Tells whether the unit's values can be let go.

        Where nobody waits, a unit gets its later stages in a row. So they share its values, and only for that long.
        """
        urgency = self._pending[stage].pop(unit)
        self._in_hand = None
        if urgency < Urgency.AFFECTED:
            return False
        for later in _IN_A_ROW if stage is not Stage.DAG_ISEL else []:
            if self._pending[later].get(unit) is urgency:
                self._in_hand = unit, later, urgency
                return False
        return True

    def fraction_done(self) -> float:
        return 1 - len(self) / self._peak if self._peak else 1.0

    def _find_first(self) -> bool:
        self._first = next((key for key, queue in self._queues.items() if queue), None)
        return self._first is not None
