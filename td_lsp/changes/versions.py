"""One program that goes back and forth between two versions of its files."""

from collections.abc import Callable
from typing import Final, TypeVar

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.changes.reach import Reach
from td_lsp.syntax.outline import Outline
from td_lsp.syntax.piece import Piece

Seen = TypeVar("Seen")
Progress = Callable[[str, float], None]

_MOST_TRIPS: Final = 4


class Side:
    """The program as one of the versions makes it. It holds only until the program goes to the other."""

    def __init__(self, outline: Outline, reached: list[Unit], is_other: bool) -> None:
        self.outline = outline
        self.reached = reached
        """In order, the statements that may differ. All others are the very same objects on both sides."""
        self.is_other = is_other


class Versions:
    """`show(True)` must settle the program on the other version, and `show(False)` on its own, as it is at first."""

    def __init__(self, program: Program, show: Callable[[bool], Outline]) -> None:
        self.program = program
        self._show = show
        self._pieces: set[Piece] = set()
        """Those that were found to be within reach, though the way there did not run them again."""

    def look(self, observe: Callable[[Side], Seen]) -> tuple[Seen, Seen]:
        """Returns what is observed of the other version, and of the own. The program is left on its own."""
        trips = 0
        while True:
            trips += 1
            own_units = list(self.program.units)
            try:
                outline = self._show(True)
                other_units = list(self.program.units)
                reached = set(other_units) if trips >= _MOST_TRIPS else self._reached_from(own_units)
                other = observe(Side(outline, [unit for unit in other_units if unit in reached], True))
            finally:
                outline = self._show(False)
            # The way back is the proof: whatever it runs again must have been observed.
            missed = [unit.piece for unit in other_units if not unit.alive and unit not in reached]
            if not missed:
                shared = set(other_units) - reached
                return other, observe(Side(outline, [unit for unit in self.program.units if unit not in shared], False))
            self._pieces.update(missed)

    def _reached_from(self, own_units: list[Unit]) -> set[Unit]:
        known = set(own_units)
        come = [unit for unit in self.program.units if unit not in known or unit.piece in self._pieces]
        return Reach(self.program, [unit for unit in own_units if not unit.alive], come).units
