"""Finds the statements that have records of a class, without a look at all the others."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from td_lsp.analysis.program.unit import Unit
    from td_lsp.analysis.records.shapes import Shape

Ancestry = tuple[str, ...]


class ClassIndex:
    """A target has a hundred times more records than ancestries."""

    def __init__(self) -> None:
        self._units: dict[Ancestry, dict[Unit, None]] = {}
        self._ancestries: dict[str, dict[Ancestry, None]] = {}

    def add(self, unit: "Unit") -> None:
        for ancestry in _ancestries_in(unit):
            units = self._units.get(ancestry)
            if units is None:
                units = self._units[ancestry] = {}
                for name in ancestry:
                    self._ancestries.setdefault(name, {})[ancestry] = None
            units[unit] = None

    def remove(self, unit: "Unit") -> None:
        for ancestry in _ancestries_in(unit):
            units = self._units.get(ancestry)
            if units is not None:
                units.pop(unit, None)
                if not units:
                    del self._units[ancestry]
                    for name in ancestry:
                        del self._ancestries[name][ancestry]

    def units_with(self, class_name: str) -> "list[Unit]":
        """Returns them in their order. Their `instances` count too."""
        by_position: dict[int, Unit] = {}
        for ancestry in self._ancestries.get(class_name, {}):
            for unit in self._units[ancestry]:
                by_position[unit.position] = unit
        return [by_position[position] for position in sorted(by_position)]


def _ancestries_in(unit: "Unit") -> list[Ancestry]:
    shapes: dict[Shape, None] = {}
    for record in unit.records:
        shapes[record.shape] = None
    for record in unit.instances:
        shapes[record.shape] = None
    return [tuple(shape.ancestors) for shape in shapes]
