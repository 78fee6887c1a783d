"""Which constants an ImmLeaf, or a PatLeaf of `imm`, lets through, and what an SDNodeXForm makes of one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from td_lsp.analysis.records.reading import read_list, read_optional_record, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag, Value
from td_lsp.isel.debugger.conditions.value_types import type_object
from td_lsp.isel.debugger.cxx.integers import INT64, Integer, sign_extend, truncate
from td_lsp.isel.debugger.cxx.numbers import ApInt
from td_lsp.isel.debugger.cxx.values import Object

USUAL_WIDTH: Final = 32
"""Stands in where the type is open, or depends on the HwMode."""
_INTEGER_TYPE: Final = re.compile(r"i(1|8|16|32|64)")
_LITERAL: Final = re.compile(r"\b(?:0x[0-9a-fA-F]{1,16}|[1-9][0-9]{0,18})\b")
_MAKES_CONSTANT: Final = re.compile(r"get\w*(?:Imm|Constant)")
_MOST_LITERALS: Final = 8


@dataclass(frozen=True)
class Immediate:
    """A test on a constant of `width` bits. Values are sign-extended, as `Imm` is."""

    code: str
    is_apint: bool
    is_transformed: bool
    """Whether it has an SDNodeXForm, so that the instruction gets another number than was tested."""
    width: int

    def accepts(self, value: int) -> bool | None:
        """Returns None if the code depends on more than the number, or is not understood."""
        return _decide(self.code, self.is_apint, self.width, value)

    def samples(self) -> list[int]:
        """Returns the probes that it is sure to accept, those nearest to 0 first."""
        return [value for value in self.probes() if self.accepts(value)]

    def is_range(self) -> bool:
        """Whether it refuses the largest numbers of its type. A test for odd numbers, say, does not."""
        top = 1 << (self.width - 1)
        return not any(self.accepts(value) for value in (top - 1, top - 2))

    def probes(self) -> list[int]:
        """Returns the edges of each width up to 32 bits, and of the numbers in its code."""
        literals = [int(text, 0) for text in _LITERAL.findall(self.code)[:_MOST_LITERALS]]
        edges = [*[1 << bits for bits in range(min(self.width, USUAL_WIDTH))], *literals]
        values = {value for edge in edges for value in (edge, edge - 1, -edge)}
        return sorted([each for each in values if sign_extend(each, self.width) == each], key=lambda n: (abs(n), -n))


def immediate_of(record: Record, width: int | None = None) -> Immediate | None:
    """Returns None unless the record tests an integer constant. `width` replaces that of its own type."""
    if not record.derives("PatFrags") or (record.has("IsAPFloat") and record.get("IsAPFloat") is True):
        return None
    code = read_string(record, "ImmediateCode") or read_string(record, "PredicateCode")
    trees = read_list(record, "Fragments") if code else []
    names = _names_in(trees[0]) if len(trees) == 1 else []
    if not names or names[-1] not in ("imm", "timm"):
        return None
    stated = _INTEGER_TYPE.fullmatch(names[0])
    transform = read_optional_record(record, "OperandTransform")
    return Immediate(
        code,
        record.has("IsAPInt") and record.get("IsAPInt") is True,
        transform is not None and transform.name != "NOOP_SDNodeXForm",
        width or (int(stated[1]) if stated else USUAL_WIDTH),
    )


def _names_in(tree: Value) -> list[str]:
    """Takes `(imm)` or `(i32 imm)`."""
    if isinstance(tree, Dag) and len(tree.operands) < 2:
        return [name for part in (tree.operator, *tree.operands) for name in _names_in(part)]
    return [tree.name if isinstance(tree, Record) else ""]


@lru_cache(maxsize=1 << 16)
def _decide(code: str, is_apint: bool, width: int, value: int) -> bool | None:
    from td_lsp.isel.debugger.cxx.evaluator import decide  # Its parser is slow to import, and most commands lack a use.

    number = ApInt(truncate(value, width), width)
    return decide(code, _Selector(), {"Imm": number if is_apint else INT64.of(number.signed), "N": _Constant(number)})


@lru_cache(maxsize=1 << 16)
def transformed(code: str, width: int, value: int) -> int | None:
    """Returns the constant that an SDNodeXForm's code makes of another, if that is understood."""
    from td_lsp.isel.debugger.cxx.evaluator import evaluate

    made = evaluate(code, _Selector(), {"N": _Constant(ApInt(truncate(value, width), width))})
    return made.value if isinstance(made, _Made) else None


@dataclass(frozen=True)
class _Made(Object):
    value: int


class _Constant(Object):
    """A ConstantSDNode."""

    is_handle = True

    def __init__(self, number: ApInt) -> None:
        self._number = number

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        if method in ("getValueType", "getSimpleValueType"):
            return type_object(f"i{self._number.bits}")
        return self._number if method == "getAPIntValue" else self._number.call(method, arguments)


class _Selector:
    """The names that the members of an instruction selector see, as far as constants need them."""

    def name(self, name: str) -> Object | None:
        if name.startswith("MVT::"):
            return type_object(name.removeprefix("MVT::"))
        return _Dag() if name == "CurDAG" else None

    def call(self, function: str, template: str, arguments: Sequence[Object]) -> Object | None:
        return _Dag() if function == "SDLoc" else _Dag().call(function, arguments)


class _Dag(Object):
    """Also stands for a location, of which nothing matters."""

    is_handle = True

    def call(self, method: str, arguments: Sequence[Object]) -> Object | None:
        """Targets wrap `getTargetConstant` in helpers such as `getI32Imm`, which take one number."""
        numbers = [each for each in arguments if isinstance(each, Integer | ApInt)]
        if len(numbers) != 1 or not _MAKES_CONSTANT.fullmatch(method):
            return None
        return _Made(numbers[0].value if isinstance(numbers[0], Integer) else numbers[0].signed)
