"""An instruction's operands and stated flags."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit, read_dag, read_int, read_optional_bit, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.value import UNSET, Dag
from td_lsp.base.diagnostics import Edit, Fix, Label
from td_lsp.base.rules.target import INVALID_OPERAND_LIST
from td_lsp.base.spans import Span
from td_lsp.machine.rejection import Remembered, rejection

_PLAIN_OPERAND_CLASSES: Final = (
    "RegisterOperand",
    "RegisterClass",
    "RegisterClassLike",
    "PointerLikeRegClass",
    "unknown_class",
)


class OperandClass:
    """What an operand's def says, whichever instruction uses it. `parts` is its MIOperandInfo."""

    __slots__ = ("has_default", "is_known", "part_names", "parts", "takes_parts")

    def __init__(self, record: Record) -> None:
        self.takes_parts = record.derives("Operand") and not record.derives("RegisterOperand")
        self.is_known = self.takes_parts or any(record.derives(name) for name in _PLAIN_OPERAND_CLASSES)
        self.has_default = record.derives("OperandWithDefaultOps")
        self.parts: list[Record] = []
        self.part_names: list[str] = []
        if self.takes_parts:
            info = read_dag(record, "MIOperandInfo")
            if not _has_operator(info, "ops"):
                message = f"Bad value for MIOperandInfo in operand '{record.label}': write it as (ops ...)"
                raise rejection(INVALID_OPERAND_LIST, record, info.origin.operator, message)
            # Only a def has a type. The operand stands in for anything else, so that the count stays right.
            self.parts = [part if isinstance(part, Record) else record for part in info.operands]
            self.part_names = [name or "" for name in info.names]


class Operand:
    """One entry of (outs ...) or (ins ...). It makes `width` machine operands.

    `aliases` are the names that the instruction itself gives to the parts, as in `(mem $base, $offset):$address`.
    """

    __slots__ = ("_origin", "_position", "aliases", "has_default", "name", "part_names", "parts", "record", "width")

    def __init__(self, record: Record, kind: OperandClass, name: str, listed: Dag, position: int) -> None:
        self.record = record
        self.name = name
        self.parts = kind.parts
        self.part_names = kind.part_names
        self.width = len(kind.parts) or 1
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


class Instruction:
    """`operands` holds the `num_defs` results, then the inputs. Other fields are read when they are asked for."""

    __slots__ = ("is_variadic", "num_defs", "operands", "record")

    def __init__(self, record: Record, classes: Remembered[OperandClass]) -> None:
        self.record = record
        self.operands: list[Operand] = []
        self.is_variadic = False
        outs = self._list("OutOperandList", "outs", "output")
        ins = self._list("InOperandList", "ins", "input")
        names: dict[str, Operand] = {}
        self._add_operands(outs, classes, names)
        self.num_defs = len(self.operands)
        self._add_operands(ins, classes, names)

    def flag(self, field: str) -> bool:
        """Reads a bit that is always set. One that the release lacks is false."""
        return self.record.has(field) and read_bit(self.record, field)

    def stated(self, field: str) -> bool | None:
        """Reads mayLoad, mayStore or hasSideEffects, which are left unset to be inferred."""
        return read_optional_bit(self.record, field)

    def code_size(self) -> int:
        return read_int(self.record, "CodeSize")

    def implicit_defs(self) -> list[Record]:
        return read_records(self.record, "Defs")

    def implicit_uses(self) -> list[Record]:
        return read_records(self.record, "Uses")

    def qualified_name(self) -> str:
        return f"{read_string(self.record, 'Namespace')}::{self.record.name}"

    def _list(self, field: str, operator: str, role: str) -> Dag:
        listed = read_dag(self.record, field)
        if not _has_operator(listed, operator):
            span = listed.origin.operator
            message = f"'{self.record.label}' has an invalid def name for {role} list: use '{operator}'"
            fix = Fix(f"Write '{operator}'", (Edit(span, operator),))
            raise rejection(INVALID_OPERAND_LIST, self.record, span, message, fixes=(fix,))
        return listed

    def _add_operands(self, listed: Dag, classes: Remembered[OperandClass], names: dict[str, Operand]) -> None:
        for position, value in enumerate(listed.operands):
            stated = value.operator if isinstance(value, Dag) else value
            if not isinstance(stated, Record):
                found = "a name alone" if stated is UNSET else show(stated)
                message = (
                    f"Illegal operand for the '{self.record.label}' instruction: "
                    f"expected a register class or an Operand, not {found}"
                )
                raise self._fault(listed, position, message)
            kind = classes.get(stated)
            if not kind.is_known:
                if stated.name == "variable_ops":
                    self.is_variadic = True
                    continue
                message = (
                    f"Unknown operand class '{stated.label}' in '{self.record.label}' instruction: "
                    "expected a register class or an Operand"
                )
                raise self._fault(listed, position, message)
            operand = Operand(stated, kind, listed.names[position] or "", listed, position)
            self._claim(operand.name, operand, names, listed, position)
            if isinstance(value, Dag):
                self._name_parts(operand, value, names)
            self.operands.append(operand)

    def _name_parts(self, operand: Operand, aliases: Dag, names: dict[str, Operand]) -> None:
        given = len(aliases.operands)
        if given != len(operand.parts):
            expected = f"expected {len(operand.parts)}" if operand.parts else "but no sub-operands"
            message = f"{self._place()} has {given} sub-arg names, {expected}"
            raise rejection(INVALID_OPERAND_LIST, self.record, operand.span, message)
        if operand.record in operand.parts:
            message = f"{self._place()} names its parts, but MIOperandInfo of '{operand.record.label}' is not all defs"
            raise rejection(INVALID_OPERAND_LIST, self.record, operand.span, message)
        operand.aliases = []
        for position, value in enumerate(aliases.operands):
            if value is not UNSET:
                message = f"{self._place()} sub-arg #{position} has unexpected operand (expected only $name)"
                raise self._fault(aliases, position, message)
            name = aliases.names[position] or ""
            self._claim(name, operand, names, aliases, position)
            operand.aliases.append(name)

    def _claim(self, name: str, operand: Operand, names: dict[str, Operand], listed: Dag, position: int) -> None:
        if not name:
            message = f"{self._place()} has no name: write it as {operand.record.label}:$name"
            raise self._fault(listed, position, message)
        if name in names:
            message = f"{self._place()} has the same name as a previous operand: ${name}"
            span = listed.origin.names[position] or operand.span
            labels = (Label(names[name].name_span, "first used here"),)
            raise rejection(INVALID_OPERAND_LIST, self.record, span, message, labels)
        names[name] = operand

    def _place(self) -> str:
        return f"In instruction '{self.record.label}', operand #{len(self.operands)}"

    def _fault(self, listed: Dag, position: int, message: str) -> Fault:
        return rejection(INVALID_OPERAND_LIST, self.record, listed.origin.operands[position], message)


def _has_operator(dag: Dag, name: str) -> bool:
    operator = dag.operator
    return isinstance(operator, Record) and operator.name == name
