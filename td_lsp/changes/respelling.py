"""Takes a rename back while meanings are written down, so that records that differ by the name alone are equal."""

import re


class Respelling:
    """`kinds` says where: in the names of a `def`, `class`, `field` or `operand`. By default it changes nothing."""

    def __init__(self, old: str = "", new: str = "", kinds: tuple[str, ...] = ()) -> None:
        self.old = old
        self.new = new
        self.kinds = kinds
        self._word = re.compile(rf"\b{re.escape(new)}\b", re.ASCII)
        self._getters = f"get{camel_case(old)}(", f"get{camel_case(new)}("
        """Some of MLIR's traits build these calls from an operand's name."""

    def name(self, kind: str, name: str) -> str:
        return self.old if name == self.new and kind in self.kinds else name

    def words(self, kind: str, text: str) -> str:
        if kind not in self.kinds:
            return text
        if kind == "operand" and self._getters[1] in text:
            text = text.replace(self._getters[1], self._getters[0])
        return self._word.sub(self.old, text) if self.new in text else text


def camel_case(name: str) -> str:
    return "".join([part[:1].upper() + part[1:] for part in name.split("_")])
