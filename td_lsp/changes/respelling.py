"""Takes a rename back while meanings are written down, so that records that differ by the name alone are equal."""

import re


class Respelling:
    """`kinds` says where: in the names of a `def`, `class`, `field` or `operand`. By default it changes nothing."""

    def __init__(self, old: str = "", new: str = "", kinds: tuple[str, ...] = ()) -> None:
        self.old = old
        self.new = new
        self.kinds = kinds
        self._word = re.compile(rf"\b{re.escape(new)}\b", re.ASCII)

    def name(self, kind: str, name: str) -> str:
        return self.old if name == self.new and kind in self.kinds else name

    def words(self, kind: str, text: str) -> str:
        return self._word.sub(self.old, text) if kind in self.kinds and self.new in text else text
