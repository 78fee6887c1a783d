"""Splits a pattern whose types depend on the HwMode into one for each mode."""

from typing import Final

from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.isel.patterns.types.typesets import TypeSpace, bit_numbers
from td_lsp.machine.hw_modes import DEFAULT_MODE, HwMode

_ONLY_DEFAULT: Final = 1 << DEFAULT_MODE


def _tree_modes(node: PatternNode) -> int:
    modes = 0
    for types in node.types:
        modes |= types.modes
    for child in node.children:
        modes |= _tree_modes(child)
    return modes


def named_modes(pattern: SelectionPattern) -> list[int]:
    """Returns the modes that its types mention, with the default last; none if they are the same in all."""
    modes = 0
    for side in (_tree_modes(pattern.source), _tree_modes(pattern.result)):
        if side != _ONLY_DEFAULT:
            modes |= side
    if modes == 0:
        return []
    return bit_numbers(modes & ~_ONLY_DEFAULT) + bit_numbers(modes & _ONLY_DEFAULT)


def _without_type(node: PatternNode, mode: int) -> PatternNode | None:
    for types in node.types:
        if not types.is_simple and types.lane(mode) == 0:
            return node
    for child in node.children:
        found = _without_type(child, mode)
        if found is not None:
            return found
    return None


def _obstacle(pattern: SelectionPattern, mode: int) -> PatternNode | None:
    return _without_type(pattern.source, mode) or _without_type(pattern.result, mode)


def viable_modes(pattern: SelectionPattern) -> list[int]:
    return [mode for mode in named_modes(pattern) or [DEFAULT_MODE] if _obstacle(pattern, mode) is None]


def misfit(pattern: SelectionPattern) -> PatternNode | None:
    """If each mode leaves some node without a type, returns one such node."""
    found = None
    for mode in named_modes(pattern):
        found = _obstacle(pattern, mode)
        if found is None:
            break
    return found


def in_mode(space: TypeSpace, node: PatternNode, mode: int) -> PatternNode:
    """Shares the subtrees that don't depend on the mode."""
    children = node.children
    for index, child in enumerate(node.children):
        fixed = in_mode(space, child, mode)
        if fixed is not child:
            if children is node.children:
                children = list(children)
            children[index] = fixed
    is_shared = children is node.children
    for types in node.types:
        is_shared = is_shared and types.is_simple
    if is_shared:
        return node
    copy = node.with_children(children)
    if len(node.types) == 1:
        copy.types = space.in_mode(node.types[0], mode).alone
    else:
        copy.types = tuple([space.in_mode(types, mode) for types in node.types])
    return copy


class ModeSplitter:
    def __init__(self, space: TypeSpace, modes: list[HwMode]) -> None:
        self._space = space
        self._modes = modes
        self._conditions: dict[int, str] = {}
        self._otherwise: dict[tuple[int, ...], str] = {}

    def split(self, pattern: SelectionPattern) -> list[SelectionPattern] | None:
        """Returns None for a pattern that is the same in all modes."""
        named = named_modes(pattern) if len(self._modes) > 1 else []
        if not named:
            return None
        copies = []
        for mode in named:
            if _obstacle(pattern, mode) is None:
                source, result = in_mode(self._space, pattern.source, mode), in_mode(self._space, pattern.result, mode)
                # llvm-tblgen's copies forget the order of the results.
                copy = pattern.with_trees(source, result, ())
                copy.written_source = pattern.source
                copy.mode = self._modes[mode]
                copy.mode_condition = self._condition(mode) if mode else self._none_of(tuple(named[:-1]))
                copies.append(copy)
        return copies

    def _condition(self, mode: int) -> str:
        if mode not in self._conditions:
            self._conditions[mode] = self._modes[mode].condition
        return self._conditions[mode]

    def _none_of(self, modes: tuple[int, ...]) -> str:
        """The default mode is whatever the pattern's other modes are not."""
        if modes not in self._otherwise:
            self._otherwise[modes] = " && ".join([f"!({self._condition(mode)})" for mode in modes])
        return self._otherwise[modes]
