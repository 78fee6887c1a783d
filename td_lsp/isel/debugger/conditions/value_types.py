"""A log's value types, as the C++ of predicates sees them.

A dump names a type by its shape (`v4i17`), also where `ValueTypes.td` has no such type, so sizes come from the name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from td_lsp.isel.debugger.cxx.integers import COMPARISONS, UINT64, UNSIGNED, boolean
from td_lsp.isel.debugger.cxx.values import Object
from td_lsp.isel.debugger.dag import UNKNOWN_TYPE, is_same_type

_SHAPE: Final = re.compile(r"(?:(?P<scalable>nx)?v(?P<count>\d{1,9}))?(?P<element>(?:i|f|bf)(?P<bits>\d{1,9}))")
_SIZE_ORDERS: Final = {"bitsEq": "==", "bitsLT": "<", "bitsLE": "<=", "bitsGT": ">", "bitsGE": ">="}


@dataclass(frozen=True)
class TypeObject(Object):
    name: str
    """Unknown for memory of which the log gives only the size."""
    bits: int | None
    is_handle = True

    @property
    def element_bits(self) -> int | None:
        shape = _SHAPE.fullmatch(self.name)
        return int(shape["bits"]) if shape else None

    def equals(self, other: Object) -> bool | None:
        if not isinstance(other, TypeObject):
            return None
        if self.bits and other.bits and (self.bits + 7) // 8 != (other.bits + 7) // 8:
            return False
        return is_same_type(self.name, other.name)

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        if method in _SIZE_ORDERS and len(arguments) == 1 and isinstance(other := arguments[0], TypeObject):
            compare = COMPARISONS[_SIZE_ORDERS[method]]
            return boolean(compare(self.bits, other.bits)) if self.bits and other.bits else None
        if method in ("getSimpleVT", "SimpleTy"):
            return self
        if method in ("getSizeInBits", "getFixedSizeInBits", "getStoreSize") and self.bits:
            return UINT64.of((self.bits + 7) // 8 if method == "getStoreSize" else self.bits)
        shape = _SHAPE.fullmatch(self.name)
        return _shape_facts(shape).get(method) if shape else None


def _shape_facts(shape: re.Match[str]) -> dict[str, Object | None]:
    element, is_vector, is_integer = type_object(shape["element"]), bool(shape["count"]), shape["element"][0] == "i"
    return {
        "getScalarType": element,
        "getVectorElementType": element,
        "getScalarSizeInBits": UINT64.of(int(shape["bits"])),
        "getVectorNumElements": UNSIGNED.of(int(shape["count"])) if is_vector else None,
        "isVector": boolean(is_vector),
        "isScalableVector": boolean(bool(shape["scalable"])),
        "isFixedLengthVector": boolean(is_vector and not shape["scalable"]),
        "isInteger": boolean(is_integer),
        "isScalarInteger": boolean(is_integer and not is_vector),
        "isFloatingPoint": boolean(not is_integer),
    }


def type_object(name: str) -> TypeObject | None:
    shape = _SHAPE.fullmatch(name)
    bits = int(shape["count"] or 1) * int(shape["bits"]) if shape and not shape["scalable"] else None
    return None if name == UNKNOWN_TYPE else TypeObject(name, bits)
