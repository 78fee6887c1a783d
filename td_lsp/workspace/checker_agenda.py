"""What is left to check, and in which order."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from td_lsp.analysis.unit import Unit


class Urgency(IntEnum):
    EDITED = 0
    FOCUSED_FILE = 1
    OPEN_FILE = 2
    AFFECTED = 3
    """Elsewhere, but run again because of an edit."""
    REST = 4


class Check(IntEnum):
    """Selection comes first: it reads few fields, and it is where most slips show."""

    SELECTION = 0
    LANGUAGE = 1


class Agenda:
    def __init__(self) -> None:
        self._causes: dict[tuple[Unit, Check], Urgency] = {}
        self._queue: list[tuple[Urgency, Check, int, Unit]] | None = None
        """The next task is last. It is sorted again, on demand, after any change."""
        self._open_paths: Sequence[str] = ()
        self._peak = 0

    def __bool__(self) -> bool:
        return bool(self._causes)

    def add(self, units: Iterable[Unit], check: Check, cause: Urgency) -> None:
        if not self._causes:
            self._peak = 0
        for unit in units:
            self._causes[unit, check] = min(cause, self._causes.get((unit, check), cause))
        self._peak = max(self._peak, len(self._causes))
        self._queue = None

    def remove(self, units: Iterable[Unit]) -> None:
        for unit in units:
            for check in Check:
                self._causes.pop((unit, check), None)
        self._queue = None

    def focus(self, open_paths: Sequence[str]) -> None:
        """Takes the open files, with the one last touched at the end."""
        if open_paths != self._open_paths:
            self._open_paths = open_paths
            self._queue = None

    def urgency(self) -> Urgency:
        return self._sorted()[-1][0] if self._causes else Urgency.REST

    def peek(self) -> tuple[Unit, Check]:
        _, check, _, unit = self._sorted()[-1]
        return unit, check

    def finish(self) -> None:
        """Strikes off the task that `peek` returns."""
        _, check, _, unit = self._sorted().pop()
        del self._causes[unit, check]

    def fraction_done(self) -> float:
        return 1 - len(self._causes) / self._peak if self._peak else 1.0

    def _sorted(self) -> list[tuple[Urgency, Check, int, Unit]]:
        if self._queue is None:
            by_path = dict.fromkeys(self._open_paths, Urgency.OPEN_FILE)
            by_path.update(dict.fromkeys(self._open_paths[-1:], Urgency.FOCUSED_FILE))
            # No two live units have one position, so units themselves are never compared.
            self._queue = [
                (min(cause, by_path.get(unit.piece.source.path, cause)), check, unit.position, unit)
                for (unit, check), cause in self._causes.items()
            ]
            self._queue.sort(reverse=True)
        return self._queue
