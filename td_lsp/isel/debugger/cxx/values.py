"""The values of C++ expressions. None stands for a value that is not known."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final


class Object:
    """A known value. Whatever is asked of it is unknown unless a subclass says otherwise."""

    is_handle = False
    """It points to something that no predicate changes, so it survives being passed to an unknown function."""

    def call(self, method: str, arguments: Sequence["Object"]) -> "Object | None":
        return None

    def equals(self, other: "Object") -> bool | None:
        return None

    def truth(self) -> bool | None:
        return None

    def pointee(self) -> "Object":
        """Returns what `->` reaches."""
        return self


@dataclass(frozen=True)
class Symbol(Object):
    """A member of an enumeration that has one name for each value."""

    name: str

    def equals(self, other: Object) -> bool | None:
        return self.name == other.name if isinstance(other, Symbol) else None


@dataclass(frozen=True)
class Text(Object):
    text: str


@dataclass(frozen=True)
class Array(Object):
    items: tuple[Object, ...]
    is_handle = True


class Null(Object):
    def equals(self, other: Object) -> bool | None:
        return None if other.truth() is None else not other.truth()

    def truth(self) -> bool:
        return False


NULL: Final = Null()


def all_of(*truths: bool | None) -> bool | None:
    return False if False in truths else None if None in truths else True


def any_of(*truths: bool | None) -> bool | None:
    return True if True in truths else None if None in truths else False


def negate(truth: bool | None) -> bool | None:
    return None if truth is None else not truth
