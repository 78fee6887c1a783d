"""How a trait states its value in every release, in the one line that declares it.

A history names releases by number, never by their distance from the newest. So neither a new trait nor a new release
changes what another release does.
"""

from dataclasses import field, fields
from typing import Any, Final, TypeVar

_Traits = TypeVar("_Traits")
_HISTORY: Final = "history"
_IS_EARLY: Final = "is early"


def changing(at_first: object, changes: dict[int, object]) -> Any:
    """Declares a trait that is `at_first` in the oldest releases, and takes each new value from the release named."""
    return field(metadata={_HISTORY: {0: at_first, **changes}})


def since(version: int) -> Any:
    """Declares a trait that holds in that release and in all later ones."""
    return changing(False, {version: True})


def allowed_since(version: int) -> Any:
    """Like `since`, for a trait that only accepts more. So it already holds in a tree on its way to that release."""
    return field(metadata={_HISTORY: {0: False, version: True}, _IS_EARLY: True})


def before(version: int) -> Any:
    """Declares a trait that holds in all releases before that one."""
    return changing(True, {version: False})


def not_yet(first_releases: dict[str, int]) -> Any:
    """Declares the set of those names that are still to come, given the release that brings each."""

    def missing(version: int) -> object:
        return frozenset([name for name, first in first_releases.items() if first > version])

    history = {version: missing(version) for version in (0, *first_releases.values())}
    return field(metadata={_HISTORY: history, _IS_EARLY: True})


def traits_of(group: type[_Traits], version: int, is_unfinished: bool = False) -> _Traits:
    """Returns a dataclass of traits, with the value that each has in one release.

    While that `is_unfinished`, nothing tells which of its changes a tree has. It gets those that only accept more.
    """
    declared: Any = group
    values: dict[str, object] = {}
    for trait in fields(declared):
        if _HISTORY not in trait.metadata:
            raise TypeError(f"{group.__name__}.{trait.name} needs a history: since, before or changing")
        history: dict[int, object] = trait.metadata[_HISTORY]
        reached = version - 1 if is_unfinished and _IS_EARLY not in trait.metadata else version
        values[trait.name] = history[max([start for start in history if start <= reached])]
    return group(**values)
