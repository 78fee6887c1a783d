"""Operands as an instruction lists them, and the machine operands that they make."""

from typing import Final

from td_lsp.analysis.records.reading import read_dag
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag
from td_lsp.base.rules.target import INVALID_OPERAND_LIST
from td_lsp.base.spans import Span
from td_lsp.machine.rejection import rejection

_PLAIN_OPERAND_CLASSES: Final = (
    "RegisterOperand",
    "RegisterClass",
    "RegisterClassLike",
    "PointerLikeRegClass",
    "unknown_class",
)


class OperandClass:
    """What an operand's def says, whichever instruction uses it. `sub_operands` is its MIOperandInfo."""

    __slots__ = ("has_default", "is_known", "sub_operand_names", "sub_operands")

    def __init__(self, record: Record) -> None:
        has_info = record.derives("Operand") and not record.derives("RegisterOperand")
        self.is_known = has_info or any(record.derives(name) for name in _PLAIN_OPERAND_CLASSES)
        self.has_default = record.derives("OperandWithDefaultOps")
        self.sub_operands: list[Record] = []
        self.sub_operand_names: list[str] = []
        if has_info:
            info = read_dag(record, "MIOperandInfo")
            if not has_operator(info, "ops"):
                message = f"Bad value for MIOperandInfo in operand '{record.label}': write it as (ops ...)"
                raise rejection(INVALID_OPERAND_LIST, record, info.origin.operator, message)
            # Only a def has a type. The operand stands in for anything else, so that the count stays right.
            self.sub_operands = [each if isinstance(each, Record) else record for each in info.operands]
            self.sub_operand_names = [name or "" for name in info.names]


class Operand:
    """One entry of (outs ...) or (ins ...). It makes `width` machine operands, of which the first is `number`.

    `aliases` are the names that the instruction itself gives to the sub-operands, as in `(mem $base, $offset):$addr`.
    """

    __slots__ = (
        "_origin",
        "_position",
        "aliases",
        "has_default",
        "name",
        "number",
        "record",
        "sub_operand_names",
        "sub_operands",
        "width",
    )

    def __init__(self, record: Record, kind: OperandClass, number: int, listed: Dag, position: int) -> None:
        self.record = record
        self.name = listed.names[position] or ""
        self.number = number
        self.sub_operands = kind.sub_operands
        self.sub_operand_names = kind.sub_operand_names
        self.width = len(kind.sub_operands) or 1
        self.has_default = kind.has_default
        self.aliases: list[str] | None = None
        self._origin = listed
        self._position = position

    @property
    def span(self) -> Span:
        return self._origin.origin.operands[self._position]

    @property
    def name_span(self) -> Span:
        return self._origin.origin.names[self._position] or self.span

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + self.width)


class NamedOperand:
    """What a name stands for: a whole operand, or its sub-operand at `offset`. `number` counts machine operands."""

    __slots__ = ("is_whole", "number", "offset", "operand")

    def __init__(self, operand: Operand, offset: int | None = None) -> None:
        self.operand = operand
        self.is_whole = offset is None
        self.offset = offset or 0
        self.number = operand.number + self.offset

    @property
    def record(self) -> Record:
        return self.operand.record if self.is_whole else self.operand.sub_operands[self.offset]


def has_operator(dag: Dag, name: str) -> bool:
    operator = dag.operator
    return isinstance(operator, Record) and operator.name == name
