"""Register classes as bit masks.

Classes that overlap, directly or not, form a family, which numbers its own registers. That keeps masks short, and
a subregister index then moves whole runs of a family's bits by one distance.
"""

from td_lsp.machine.registers.secondary import CompleteGraph
from td_lsp.machine.registers.sets import Register


class Family:
    __slots__ = ("moves", "real", "registers", "support")

    def __init__(self) -> None:
        self.registers: list[Register] = []
        self.real = 0
        """The registers that are not artificial."""
        self.support: dict[int, int] = {}
        """For each index, the real registers that have it."""
        self.moves: dict[int, dict[Family, dict[int, int]]] = {}
        """For each index and each family that it leads to, the registers whose bit it moves by each distance."""


class Families:
    def __init__(self, registers: list[Register], classes: list[list[Register]], graph: CompleteGraph) -> None:
        self._family_of: dict[Register, Family] = {}
        self._bit_of: dict[Register, int] = {}
        for members in unite_overlapping(classes):
            self._family_of.update(dict.fromkeys(members, Family()))
        for register in registers:
            home = self._family_of.get(register)
            if home is not None:
                self._bit_of[register] = len(home.registers)
                home.registers.append(register)
        for register, bit in self._bit_of.items():
            if not register.is_artificial:
                self._add_moves(self._family_of[register], bit, graph.subregisters(register))

    def family(self, members: list[Register]) -> Family:
        return self._family_of[members[0]] if members else Family()

    def mask(self, members: list[Register]) -> int:
        return sum([1 << self._bit_of[member] for member in members])

    def _add_moves(self, family: Family, bit: int, subregisters: dict[int, Register]) -> None:
        mask = 1 << bit
        family.real |= mask
        for number, sub in subregisters.items():
            if number not in family.support:
                family.support[number] = 0
                family.moves[number] = {}
            family.support[number] |= mask
            home = self._family_of.get(sub)
            if home is not None:
                moves = family.moves[number].get(home)
                if moves is None:
                    moves = family.moves[number][home] = {}
                distance = self._bit_of[sub] - bit
                moves[distance] = moves.get(distance, 0) | mask


def unite_overlapping(classes: list[list[Register]]) -> list[set[Register]]:
    """Returns the registers of each group of classes that overlap, directly or not."""
    groups: list[set[Register]] = []
    for members in classes:
        united = set(members)
        apart = []
        for group in groups:
            if group.isdisjoint(united):
                apart.append(group)
            else:
                united |= group
        groups = [*apart, united]
    return groups


def leading_into(moves: dict[int, int], members: int) -> int:
    """Returns the registers that `moves` takes to one of `members`."""
    found = 0
    for distance, moved in moves.items():
        found |= moved & (members >> distance if distance >= 0 else members << -distance)
    return found
