"""The enum of register classes. LLVM adds the classes that its set algebra lacks, and they shift the others."""

from td_lsp.analysis.records.record import Record
from td_lsp.machine.registers.class_families import Family, leading_into
from td_lsp.machine.registers.classes import ClassSize
from td_lsp.machine.registers.subregister_indices import IndexTable
from td_lsp.releases.target import TargetTraits


class MaskedClass:
    """An inferred class has the `record` of the declared one that it was cut from.

    `origin` is the index and class that it was made to lead into.
    """

    __slots__ = ("family", "is_inferred", "members", "name", "origin", "record", "size", "whole_indices")

    def __init__(self, name: str, record: Record, family: Family, members: int, size: ClassSize) -> None:
        self.name = name
        self.record = record
        self.is_inferred = False
        self.family = family
        self.members = members
        self.size = size
        self.origin: tuple[int, MaskedClass] | None = None
        self.whole_indices: set[int] = set()
        """The indices that all its members have."""

    def is_artificial(self) -> bool:
        return not self.members & self.family.real

    def enum_key(self) -> tuple[ClassSize, int, str]:
        return self.size, -self.members.bit_count(), self.name


class _Leads:
    """For one family and index: the registers that lead into each class, as far as the classes were looked at."""

    __slots__ = ("found", "seen")

    def __init__(self) -> None:
        self.found: list[tuple[int, int]] = []
        self.seen = 0


class ClassInference:
    """Names break ties in the enum and depend on which step made a class first, so the steps' order matters."""

    def __init__(self, declared: list[MaskedClass], table: IndexTable, traits: TargetTraits) -> None:
        self._table = table
        self._traits = traits
        self._order = table.outermost_first() if traits.skips_implied_indices else list(range(len(table.indices)))
        self._classes: list[MaskedClass] = []
        self._relatives: dict[Family, list[MaskedClass]] = {}
        self._known: dict[tuple[Family, ClassSize], set[int]] = {}
        self._leads: dict[tuple[Family, int], _Leads] = {}
        for each in declared:
            self._add(each)

    def run(self) -> list[MaskedClass]:
        """Returns all classes in the order of their enum."""
        round_end = len(self._classes)
        for visited, each in enumerate(self._classes, 1):
            if each.is_artificial():
                continue
            self._split_by_index(each)
            self._intersect(each)
            self._split_by_subregister_class(each, 0)
            if visited == round_end:
                # The classes so far have yet to meet those that this round added.
                round_end = len(self._classes)
                for earlier in self._classes[:visited]:
                    self._split_by_subregister_class(earlier, visited)
        return sorted(self._classes, key=MaskedClass.enum_key)

    def _add(self, each: MaskedClass) -> None:
        self._classes.append(each)
        self._relatives.setdefault(each.family, []).append(each)
        known = self._known.setdefault((each.family, each.size), set())
        if each.is_inferred or not each.is_artificial():
            known.add(each.members)

    def _is_new(self, parent: MaskedClass, members: int) -> bool:
        return members not in self._known[parent.family, parent.size]

    def _derive(self, parent: MaskedClass, members: int, suffix: str) -> MaskedClass:
        derived = MaskedClass(parent.name + suffix, parent.record, parent.family, members, parent.size)
        derived.is_inferred = True
        self._add(derived)
        return derived

    def _split_by_index(self, parent: MaskedClass) -> None:
        support = parent.family.support
        for number in sorted(support):
            index = self._table.indices[number]
            members = parent.members & support[number]
            if index.is_artificial and self._traits.ignores_artificial_indices:
                continue
            if members == parent.members:
                parent.whole_indices.add(number)
            elif members and not index.is_artificial and self._is_new(parent, members):
                self._derive(parent, members, f"_with_{index.name}")

    def _intersect(self, each: MaskedClass) -> None:
        for other in list(self._relatives[each.family]):
            members = each.members & other.members
            if other is not each and members:
                stricter, looser = (other, each) if other.size[1:] > each.size[1:] else (each, other)
                if self._is_new(stricter, members):
                    self._derive(stricter, members, f"_and_{looser.name}")

    def _split_by_subregister_class(self, parent: MaskedClass, start: int) -> None:
        if not parent.whole_indices:
            return
        whole = parent.members
        known = self._known[parent.family, parent.size]
        implied: set[int] = set()
        for number in self._order:
            if number not in parent.whole_indices or number in implied:
                continue
            maps_whole = False
            for position, leading in self._leads_of(parent.family, number):
                if position < start:
                    continue
                members = whole & leading
                if members == whole:
                    maps_whole = True
                elif members and members not in known:
                    self._derive_leading(parent, members, number, self._classes[position])
            if maps_whole and self._traits.skips_implied_indices:
                implied.update(self._table.indices[number].composites.values())

    def _derive_leading(self, parent: MaskedClass, members: int, number: int, into: MaskedClass) -> None:
        if self._traits.skips_implied_indices and into.origin is not None:
            composite = self._table.indices[number].composites.get(into.origin[0])
            if composite is not None:
                number, into = composite, into.origin[1]
        derived = self._derive(parent, members, f"_with_{self._table.indices[number].name}_in_{into.name}")
        derived.origin = (number, into)

    def _leads_of(self, family: Family, number: int) -> list[tuple[int, int]]:
        leads = self._leads.get((family, number))
        if leads is None:
            leads = self._leads[family, number] = _Leads()
        moves = family.moves[number]
        for position in range(leads.seen, len(self._classes)):
            into = self._classes[position]
            if into.family in moves and not into.is_artificial():
                leading = leading_into(moves[into.family], into.members)
                if leading:
                    leads.found.append((position, leading))
        leads.seen = len(self._classes)
        return leads.found
