"""A value type as the table holds it."""

from collections.abc import Callable

from td_lsp.machine.hw_modes import DEFAULT_MODE, HwMode
from td_lsp.machine.value_types import TypeByMode, ValueType, is_simple

TypeKey = tuple[tuple[int, int], ...]


class TableType:
    """One type, or in newer releases one for each HwMode. A table has one object for each."""

    __slots__ = ("by_mode", "key", "modes", "only")

    def __init__(self, by_mode: TypeByMode, modes: list[HwMode]) -> None:
        self.by_mode = by_mode
        self.modes = modes
        """All of the target's."""
        self.key = key_of(by_mode)
        self.only = by_mode[DEFAULT_MODE] if is_simple(by_mode) else None

    def is_one_of(self, *names: str) -> bool:
        return self.only is not None and self.only.name in names

    def in_mode(self, mode: int) -> ValueType | None:
        return self.by_mode.get(mode, self.by_mode.get(DEFAULT_MODE))

    def possible(self, holds: Callable[[str], bool | None]) -> list[ValueType | None]:
        """Returns what it may be, given what is known of each mode's condition. None is a mode without a type."""
        found: list[ValueType | None] = []
        for mode, value_type in self.by_mode.items():
            verdict = mode != DEFAULT_MODE and holds(self.modes[mode].condition or "true")
            if verdict:
                return [value_type]
            if verdict is None:
                found.append(value_type)
        return [*found, self.by_mode.get(DEFAULT_MODE)]

    def note(self) -> str:
        return " ".join([f"{f'm{mode}' if mode else 'default'}:{each.name}" for mode, each in self.by_mode.items()])

    def words(self, spell: Callable[[str], str]) -> str:
        """Such as `i32, or i64 in Wide`."""
        parts = [
            spell(value_type.name) + ("" if mode == DEFAULT_MODE else f" in {self.modes[mode].name}")
            for mode, value_type in self.by_mode.items()
        ]
        return ", or ".join(parts)


def key_of(by_mode: TypeByMode) -> TypeKey:
    return tuple([(mode, value_type.number) for mode, value_type in by_mode.items()])
