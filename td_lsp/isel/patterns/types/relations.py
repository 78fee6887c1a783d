"""How the constraints of an SDNode narrow two type sets against each other."""

from collections.abc import Callable
from typing import Final, TypeAlias

from td_lsp.isel.patterns.types import constraints
from td_lsp.isel.patterns.types.typesets import TypeSet, TypeSpace, bit_numbers
from td_lsp.machine.hw_modes import DEFAULT_MODE
from td_lsp.machine.value_types import ValueType

_Lanes: TypeAlias = tuple[int, int]
_INCOMPATIBLE: Final = (-1, -1)
_KIND_BITS: Final = 5


def relate(space: TypeSpace, kind: int, first: TypeSet, second: TypeSet) -> list[TypeSet]:
    """Returns both sets as narrowed, or nothing if they can't even be compared."""
    key = second.number << _KIND_BITS | kind
    narrowed = first.relations.get(key)
    if narrowed is None:
        narrowed = first.relations[key] = _relate(space, kind, first, second)
    return narrowed


def _relate(space: TypeSpace, kind: int, first: TypeSet, second: TypeSet) -> list[TypeSet]:
    first_family, second_family = _families(space, kind)
    if first.is_unknown:
        first = space.of_lanes({DEFAULT_MODE: space.legal & first_family})
    if kind not in _RELATIONS:
        return [space.of_lanes({mode: mask & first_family for mode, mask in first.lanes.items()}), second]
    if second.is_unknown:
        second = space.of_lanes({DEFAULT_MODE: space.legal & second_family})
    first_lanes, second_lanes = {}, {}
    for mode in bit_numbers(first.modes | second.modes):
        lanes = _RELATIONS[kind](space, first.lane(mode) & first_family, second.lane(mode) & second_family)
        if lanes == _INCOMPATIBLE:
            return []
        first_lanes[mode], second_lanes[mode] = lanes
    return [space.of_lanes(first_lanes), space.of_lanes(second_lanes)]


def _families(space: TypeSpace, kind: int) -> _Lanes:
    """Returns the types that each side may have at all."""
    anything = -1
    return {
        constraints.IS_INTEGER: (space.integers, anything),
        constraints.IS_FLOAT: (space.floats, anything),
        constraints.IS_VECTOR: (space.vectors, anything),
        constraints.HAS_ELEMENT: (space.vectors, ~space.vectors),
        constraints.ELEMENT_OF: (~space.vectors, space.vectors),
        constraints.SUBVECTOR_OF: (space.vectors, space.vectors),
    }.get(kind, (anything, anything))


def _agreeing(space: TypeSpace, first: int, second: int, trait: Callable[[ValueType], object]) -> _Lanes:
    """Keeps the types of each side that share a trait with some type of the other."""
    firsts, seconds = space.members(first), space.members(second)
    shared = {trait(member) for member in firsts} & {trait(member) for member in seconds}
    return (
        space.mask_of([member for member in firsts if trait(member) in shared]),
        space.mask_of([member for member in seconds if trait(member) in shared]),
    )


def _scalar(value_type: ValueType) -> ValueType:
    return value_type.element if value_type.is_vector and value_type.element is not None else value_type


def _same_element(space: TypeSpace, first: int, second: int) -> _Lanes:
    return _agreeing(space, first, second, lambda member: _scalar(member).number)


def _same_count(space: TypeSpace, first: int, second: int) -> _Lanes:
    return _agreeing(space, first, second, lambda member: (member.count, member.is_scalable) if member.is_vector else 0)


def _same_size(space: TypeSpace, first: int, second: int) -> _Lanes:
    return _agreeing(space, first, second, lambda member: (space.size(member), member.is_scalable))


def _subvector_of(space: TypeSpace, parts: int, wholes: int) -> _Lanes:
    kept_parts = kept_wholes = 0
    candidates = space.members(wholes)
    for part in space.members(parts):
        for whole in candidates:
            if part.element is whole.element and part.is_scalable == whole.is_scalable and part.count < whole.count:
                kept_parts |= 1 << part.number
                kept_wholes |= 1 << whole.number
    return kept_parts, kept_wholes


def _rank(space: TypeSpace, value_type: ValueType) -> tuple[bool, int, int]:
    return value_type.is_vector and value_type.is_scalable, space.size(_scalar(value_type)), space.size(value_type)


def _smaller(space: TypeSpace, small: int, big: int) -> _Lanes:
    """Where both sides could be integers or both floats, llvm-tblgen settles on integers."""
    if not small or not big:
        return 0, 0
    for family in (space.integers, space.floats):
        if small & family and big & family:
            small, big = small & family, big & family
            if not small & space.vectors or not big & space.vectors:
                small, big = small & ~space.vectors, big & ~space.vectors
            scalars = _strictly_ordered(space, small & ~space.vectors, big & ~space.vectors)
            vectors = _strictly_ordered(space, small & space.vectors, big & space.vectors)
            return scalars[0] | vectors[0], scalars[1] | vectors[1]
    return _INCOMPATIBLE


def _strictly_ordered(space: TypeSpace, small: int, big: int) -> _Lanes:
    """Compares only with the least of one side and the greatest of the other, and never fixed with scalable."""
    smalls = {member: _rank(space, member) for member in space.members(small)}
    bigs = {member: _rank(space, member) for member in space.members(big)}
    if smalls:
        least = min(smalls.values())
        bigs = {member: rank for member, rank in bigs.items() if rank[0] != least[0] or least < rank}
    if bigs:
        greatest = max(bigs.values())
        smalls = {member: rank for member, rank in smalls.items() if rank[0] != greatest[0] or rank < greatest}
    return space.mask_of(list(smalls)), space.mask_of(list(bigs))


_RELATIONS: Final[dict[int, Callable[[TypeSpace, int, int], _Lanes]]] = {
    constraints.HAS_ELEMENT: _same_element,
    constraints.ELEMENT_OF: _same_element,
    constraints.SMALLER: _smaller,
    constraints.TYPE_SMALLER: _smaller,
    constraints.SUBVECTOR_OF: _subvector_of,
    constraints.SAME_COUNT: _same_count,
    constraints.SAME_SIZE: _same_size,
}
