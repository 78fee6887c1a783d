"""TableGen's static types. Each exists once, so `is` compares them. A record type knows its classes by name only."""

from functools import cache
from typing import Final


class Type:
    def __init__(self, text: str) -> None:
        self.text = text
        self._list: ListType | None = None

    def __str__(self) -> str:
        return self.text

    def listed(self) -> "ListType":
        """Returns the type of a list of these."""
        if self._list is None:
            self._list = ListType(self)
        return self._list


class BitsType(Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"bits<{width}>")
        self.width = width


class ListType(Type):
    def __init__(self, element: Type) -> None:
        super().__init__(f"list<{element.text}>")
        self.element = element


class RecordType(Type):
    def __init__(self, classes: tuple[str, ...]) -> None:
        super().__init__(classes[0] if len(classes) == 1 else "{" + ", ".join(classes) + "}")
        self.classes = classes


@cache
def bits_type(width: int) -> BitsType:
    return BitsType(width)


_RECORD_TYPES: Final[dict[tuple[str, ...], RecordType]] = {}


def record_type(classes: list[str]) -> RecordType:
    names = tuple(classes)
    found = _RECORD_TYPES.get(names)
    if found is None:
        ordered = tuple(sorted(set(names)))
        found = _RECORD_TYPES[names] = _RECORD_TYPES.setdefault(ordered, RecordType(ordered))
    return found


BIT: Final = Type("bit")
INT: Final = Type("int")
STRING: Final = Type("string")
DAG: Final = Type("dag")
ANY_RECORD: Final = record_type([])
UNTYPED: Final = Type("?")
"""The type of `?`, which fits anywhere."""
