"""TableGen's values. A bit is a `bool`, an int an `int`, a string a `str`, and a def a `Record`."""

from typing import Final, TypeAlias, Union

from td_lsp.analysis.values.types import BIT, RecordType, Type
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import Span

Value: TypeAlias = Union["Named", str, "Compound", bool, int, "Unset"]

_WORD: Final = 1 << 64
_SIGN: Final = 1 << 63


class Unset:
    """The lack of a value. `UNSET` is `?`; the evaluator has others, for what it has not computed."""


UNSET: Final = Unset()


class Named:
    """Anything that a name can stand for. Of these, only a record is ever a value."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def is_a(self, wanted: RecordType) -> bool:
        return False


class Compound:
    """A value with parts. Parts are shared, so its size is summed as it is built: a walk could take for ever."""

    __slots__ = ("concrete", "depth", "weight")

    def __init__(self, parts: list[Value]) -> None:
        concrete = True
        weight = len(parts)
        depth = 0
        for part in parts:
            if isinstance(part, Compound):
                concrete = concrete and part.concrete
                weight += part.weight
                if part.depth > depth:
                    depth = part.depth
        self.concrete: bool = concrete
        """Whether nothing in it is unresolved. `?` is concrete."""
        self.weight: int = weight
        self.depth: int = depth + 1


class Unresolved(Compound):
    """An expression that did not fold, such as a reference to an unset field. Prints as prefix, operands, suffix."""

    __slots__ = ("cause", "is_reference", "operands", "prefix", "suffix", "type")

    def __init__(self, value_type: Type, prefix: str, operands: list[Value], suffix: str) -> None:
        super().__init__(operands)
        self.concrete = False
        self.type = value_type
        self.prefix = prefix
        self.operands = operands
        self.suffix = suffix
        self.is_reference = False
        """Whether it is a variable or one of its bits. A bits field may hold those."""
        self.cause: Diagnostic | None = None
        """Why it did not fold, though its operands did. An error only if it ends up in a field."""


class Void(Unresolved):
    """No value at all, as from `!head` of an empty list. llvm-tblgen can drop that, but crashes if it uses it."""

    __slots__ = ("may_stay",)

    def __init__(self, value_type: Type, cause: Diagnostic, may_stay: bool) -> None:
        super().__init__(value_type, "(no value)", [], "")
        self.cause = cause
        self.may_stay = may_stay
        """Whether a field that nothing reads may hold it."""


class StuckCond(Unresolved):
    """A `!cond` with a condition that is no number. It never folds, yet llvm-tblgen takes it for a finished value."""

    __slots__ = ("cases",)

    def __init__(self, value_type: Type, text: str, cases: list[Value]) -> None:
        super().__init__(value_type, text, [], "")
        self.concrete = True
        self.cases = cases


class Reference(Unresolved):
    """A variable without a value. Thousands of encodings refer to the same bits, so each bit is made once."""

    __slots__ = ("_bits",)

    def __init__(self, name: str, value_type: Type) -> None:
        super().__init__(value_type, name, [], "")
        self.is_reference = True
        self._bits: dict[int, BitReference] = {}

    def bit(self, index: int) -> "BitReference":
        found = self._bits.get(index)
        if found is None:
            found = self._bits[index] = BitReference(self, index)
        return found


class BitReference(Unresolved):
    """One bit of a variable without a value, such as `rd{3}`."""

    __slots__ = ("index", "name")

    def __init__(self, variable: Reference, index: int) -> None:
        super().__init__(BIT, "", [variable], f"{{{index}}}")
        self.is_reference = True
        self.name = variable.prefix
        self.index = index


def reference(name: str, value_type: Type) -> Reference:
    return Reference(name, value_type)


class Bits(Compound):
    """`entries` lists the bits from the lowest up, unless all are 0 or 1: then `number` holds them."""

    __slots__ = ("entries", "number", "width")

    def __init__(self, width: int, number: int, entries: list[Value] | None = None) -> None:
        super().__init__([] if entries is None else entries)
        self.width = width
        self.number = number
        self.entries = entries

    def bit(self, index: int) -> Value:
        """Returns a `bool`, `UNSET` or an `Unresolved`."""
        return self.number >> index & 1 == 1 if self.entries is None else self.entries[index]


def bits_of(entries: list[Value]) -> Bits:
    number = 0
    for index, entry in enumerate(entries):
        if entry is True:
            number |= 1 << index
        elif entry is not False:
            return Bits(len(entries), 0, entries)
    return Bits(len(entries), number)


def bit_of(value: Value, index: int) -> Value:
    """Returns one bit of a bit, a bits value or an int, or else the value itself."""
    if isinstance(value, Bits):
        return value.bit(index) if index < value.width else value
    if isinstance(value, int):
        return index < 64 and value >> index & 1 == 1
    if isinstance(value, Unresolved) and value.type is not BIT:
        return value.bit(index) if isinstance(value, Reference) else Unresolved(BIT, "", [value], f"{{{index}}}")
    return value


def is_bit(value: Value) -> bool:
    return value is True or value is False or value is UNSET or isinstance(value, Unresolved)


class ListValue(Compound):
    __slots__ = ("element", "items")

    def __init__(self, items: list[Value], element: Type) -> None:
        super().__init__(items)
        self.items = items
        self.element = element


class DagOrigin:
    """Where each part of a dag was written. An operand's span is its value, or its bare `$name`."""

    __slots__ = ("names", "operands", "operator", "span")

    def __init__(self, span: Span, operator: Span, operands: list[Span], names: list[Span | None]) -> None:
        self.span = span
        self.operator = operator
        self.operands = operands
        self.names = names


class Dag(Compound):
    """Names lack the `$`."""

    __slots__ = ("names", "operands", "operator", "operator_name", "origin")

    def __init__(
        self,
        operator: Value,
        operator_name: str | None,
        operands: list[Value],
        names: list[str | None],
        origin: DagOrigin,
    ) -> None:
        super().__init__(operands)
        if isinstance(operator, Compound):
            self.concrete = self.concrete and operator.concrete
            self.weight += operator.weight
            self.depth = max(self.depth, operator.depth + 1)
        self.operator = operator
        self.operator_name = operator_name
        self.operands = operands
        self.names = names
        self.origin = origin


def is_concrete(value: Value) -> bool:
    return not isinstance(value, Compound) or value.concrete


def parts_of(value: Value) -> list[Value]:
    if isinstance(value, ListValue):
        return value.items
    if isinstance(value, Dag):
        return [value.operator, *value.operands]
    if isinstance(value, Unresolved):
        return value.operands
    if isinstance(value, Bits) and value.entries is not None:
        return value.entries
    return []


def has_reference(value: Value) -> bool:
    if is_concrete(value):
        return False
    if isinstance(value, Unresolved) and value.is_reference:
        return True
    return any(has_reference(part) for part in parts_of(value))


def wrapped(number: int) -> int:
    """Returns the number as a signed 64-bit int."""
    if -0x3FFF_FFFF_FFFF_FFFF <= number <= 0x3FFF_FFFF_FFFF_FFFF:
        return number
    return (number + _SIGN) % _WORD - _SIGN


def as_int(value: Value) -> int | None:
    """Returns the number that a bit, an int or a fully set bits value stands for."""
    if isinstance(value, int):
        return value + 0
    if isinstance(value, Bits) and value.entries is None:
        return wrapped(value.number)
    return None
