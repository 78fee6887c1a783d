"""Type sets: the value types that a result may still have, in each HwMode."""

from collections.abc import Callable

from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.value_types import ValueType


def is_single(mask: int) -> bool:
    """Whether at most one bit is set."""
    return mask & (mask - 1) == 0


def bit_numbers(mask: int) -> list[int]:
    numbers = []
    while mask:
        lowest = mask & -mask
        numbers.append(lowest.bit_length() - 1)
        mask ^= lowest
    return numbers


class TypeSet:
    """A lane of bits for each HwMode that it mentions; other modes follow the default lane.

    With no lane at all, nothing is known yet. Sets are interned, so what is asked of one is worked out once.
    """

    __slots__ = (
        "alone",
        "anywhere",
        "by_mode",
        "is_empty",
        "is_exact",
        "is_settled",
        "is_simple",
        "is_unknown",
        "lanes",
        "meaning",
        "merges",
        "modes",
        "number",
        "only",
        "relations",
        "text",
    )

    def __init__(self, number: int, lanes: dict[int, int], types: dict[int, ValueType]) -> None:
        masks = list(lanes.values())
        self.number = number
        self.lanes = lanes
        self.modes = sum(1 << mode for mode in lanes)
        self.anywhere = 0
        """The types that it holds in some mode."""
        for mask in masks:
            self.anywhere |= mask
        self.is_unknown = not masks
        self.is_empty = bool(masks) and not any(masks)
        """No type is left in any mode: a contradiction."""
        self.is_settled = all(is_single(mask) for mask in masks)
        """No mode has a choice left."""
        self.is_exact = self.is_settled and all(masks)
        self.is_simple = self.modes == 1 << DEFAULT_MODE
        self.only: ValueType | None = types[masks[0].bit_length() - 1] if self.is_simple and self.is_exact else None
        self.by_mode = {mode: types[mask.bit_length() - 1] for mode, mask in lanes.items() if mask and is_single(mask)}
        """The type of each mode that has just one."""
        self.text = _text(lanes, types)
        self.meaning: TypeSet = self
        """The same set without lanes that say nothing. Two sets are equal if this is one object."""
        self.alone: tuple[TypeSet, ...] = (self,)
        """Shared by all nodes with one result of this type."""
        self.merges: dict[TypeSet, TypeSet] = {}
        self.relations: dict[int, list[TypeSet]] = {}

    def lane(self, mode: int) -> int:
        """Returns a mode's types. A set without a default lends its first lane instead, as in llvm-tblgen."""
        found = self.lanes.get(mode)
        return next(iter(self.lanes.values()), 0) if found is None else found


def _text(lanes: dict[int, int], types: dict[int, ValueType]) -> str:
    parts = []
    for mode, mask in lanes.items():
        names = " ".join([types[number].name for number in bit_numbers(mask)])
        parts.append(f"m{mode}:[{names}]" if mode else f"*:[{names}]")
    return "{ " + " ".join(parts) + " }" if parts else "{}"


class TypeSpace:
    """Makes the type sets of one target, and intersects them."""

    def __init__(self, value_types: list[ValueType], legal: dict[int, list[ValueType]], pointer_size: int) -> None:
        self._pointer_size = pointer_size
        self.types = {value_type.number: value_type for value_type in value_types}
        self._lane_width = max(self.types, default=0) + 2
        self._interned: dict[int, TypeSet] = {}
        self._in_mode: dict[int, TypeSet] = {}
        self.unknown = self.of_lanes({})
        self.pointer = self._named("iPTR")
        self.vectors = self._where(lambda candidate: candidate.is_vector)
        self.floats = self._where(lambda candidate: candidate.is_fp)
        self.integers = self._where(lambda candidate: candidate.is_integer) | self.pointer
        self._capability_pointer = self._named("cPTR")
        self._capabilities = self._where(lambda candidate: candidate.is_capability)
        self._legal_by_mode = self.of_choices(legal)
        self.legal = self._legal_by_mode.anywhere
        self._wildcards = [
            (self.pointer, self.integers & ~self.vectors),
            (self._capability_pointer, self._capabilities),
        ]
        self._overloads = [
            (self._named("pAny") | self._named("iPTRAny"), self._pointers_among(self.legal)),
            (self._named("iAny"), self.legal & self.integers & ~self.pointer),
            (self._named("fAny"), self.legal & self.floats),
            (self._named("vAny"), self.legal & self.vectors),
            (self._named("Any"), self.legal & self._where(lambda candidate: candidate.is_normal)),
        ]

    def of_lanes(self, lanes: dict[int, int]) -> TypeSet:
        packed = 0
        for mode, mask in lanes.items():
            packed |= (mask << 1 | 1) << mode * self._lane_width
        found = self._interned.get(packed)
        if found is None:
            found = TypeSet(len(self._interned), {mode: lanes[mode] for mode in sorted(lanes)}, self.types)
            self._interned[packed] = found
            implied = lanes.get(DEFAULT_MODE, 0)
            found.meaning = self.of_lanes(
                {mode: mask for mode, mask in lanes.items() if mode == DEFAULT_MODE or mask != implied}
            )
        return found

    def of_type(self, value_type: ValueType) -> TypeSet:
        return self.of_lanes({DEFAULT_MODE: 1 << value_type.number})

    def of_name(self, name: str) -> TypeSet:
        return self.of_lanes({DEFAULT_MODE: self._named(name)})

    def of_modes(self, types: dict[int, ValueType]) -> TypeSet:
        return self.of_lanes({mode: 1 << value_type.number for mode, value_type in types.items()})

    def of_choices(self, choices: dict[int, list[ValueType]]) -> TypeSet:
        return self.of_lanes({mode: self.mask_of(types) for mode, types in choices.items()})

    def mask_of(self, types: list[ValueType]) -> int:
        return sum({1 << value_type.number for value_type in types})

    def members(self, mask: int) -> list[ValueType]:
        return [self.types[number] for number in bit_numbers(mask)]

    def size(self, value_type: ValueType) -> int:
        return self._pointer_size if value_type.name == "iPTR" else value_type.size

    def pointers(self) -> TypeSet:
        """Returns the pointer types of each mode, with a lane only where they differ from the default mode's."""
        lanes = {mode: self._pointers_among(mask) for mode, mask in self._legal_by_mode.lanes.items()}
        return self.of_lanes(lanes or {DEFAULT_MODE: self.pointer}).meaning

    def in_mode(self, types: TypeSet, mode: int) -> TypeSet:
        """Returns one mode's lane as a set that no longer depends on modes."""
        key = types.number << 20 | mode
        found = self._in_mode.get(key)
        if found is None:
            found = self._in_mode[key] = self.of_lanes({DEFAULT_MODE: types.lane(mode)})
        return found

    def first_of_each_mode(self, types: TypeSet) -> TypeSet:
        return self.of_lanes({mode: mask & -mask for mode, mask in types.lanes.items()})

    def merge(self, current: TypeSet, wanted: TypeSet) -> TypeSet:
        """Returns what is left of `current` once it must also be `wanted`."""
        merged = current.merges.get(wanted)
        if merged is None:
            merged = current.merges[wanted] = self._merge(current, self.expand_overloads(wanted))
        return merged

    def expand_overloads(self, types: TypeSet) -> TypeSet:
        """Replaces `iAny` and its like by the legal types that they stand for."""
        lanes = dict(types.lanes)
        for mode, mask in types.lanes.items():
            for overload, concrete in self._overloads:
                if mask & overload:
                    lanes[mode] = mask & ~overload | concrete
                    break
        return self.of_lanes(lanes)

    def _merge(self, current: TypeSet, wanted: TypeSet) -> TypeSet:
        if wanted.is_unknown or current.meaning is wanted.meaning:
            return current
        if current.is_unknown:
            return wanted
        modes = current.modes | wanted.modes if DEFAULT_MODE in current.lanes else current.modes
        elsewhere = wanted.lanes.get(DEFAULT_MODE, 0)
        lanes = {}
        for mode in bit_numbers(modes):
            lanes[mode] = self._intersect(current.lane(mode), wanted.lanes.get(mode, elsewhere))
        return self.of_lanes(lanes)

    def _intersect(self, first: int, second: int) -> int:
        """A pointer type stands for any of its family: it yields to one member, and replaces several."""
        common = first & second
        for wildcard, family in self._wildcards:
            if (first ^ second) & wildcard:
                members = (second if first & wildcard else first) & family & ~(first & second)
                common |= members if is_single(members) else wildcard
        return common

    def _pointers_among(self, legal: int) -> int:
        return self.pointer | (self._capability_pointer if legal & self._capabilities else 0)

    def _named(self, name: str) -> int:
        return self._where(lambda candidate: candidate.name == name)

    def _where(self, holds: Callable[[ValueType], bool]) -> int:
        return self.mask_of([candidate for candidate in self.types.values() if holds(candidate)])
