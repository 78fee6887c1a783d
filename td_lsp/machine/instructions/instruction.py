"""An instruction's operands and stated flags."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_bit, read_dag, read_int, read_optional_bit, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.value import UNSET, Dag
from td_lsp.base.diagnostics import Edit, Fix, Label
from td_lsp.base.rules.target import INVALID_OPERAND_LIST
from td_lsp.machine.instructions.operands import NamedOperand, Operand, OperandClass, has_operator
from td_lsp.machine.rejection import Remembered, rejection

OVERRIDE: Final = "TargetSpecializedStandardPseudoInstruction"
"""The class of a def that stands for one of LLVM's own instructions, and shares its opcode."""


def has_opcode(instruction: Record) -> bool:
    """An override only lends its operands to a standard pseudo."""
    return not instruction.derives(OVERRIDE)


def is_generic(instruction: Record) -> bool:
    """Whether all targets have it, as they do COPY."""
    return instruction.get("Namespace") == "TargetOpcode"


class OperandNameError(Exception):
    """A name leads to no operand. Its text is the message."""


class Instruction:
    """`operands` holds the `num_defs` results, then the inputs. Other fields are read when they are asked for."""

    __slots__ = ("is_variadic", "num_defs", "num_machine_defs", "num_machine_operands", "operands", "record")

    def __init__(self, record: Record, classes: Remembered[OperandClass]) -> None:
        self.record = record
        self.operands: list[Operand] = []
        self.is_variadic = False
        self.num_machine_operands = 0
        outs = self._list("OutOperandList", "outs", "output")
        ins = self._list("InOperandList", "ins", "input")
        names: dict[str, Operand] = {}
        self._add_operands(outs, classes, names)
        self.num_defs = len(self.operands)
        self.num_machine_defs = self.num_machine_operands
        self._add_operands(ins, classes, names)

    def operand_named(self, name: str) -> Operand | None:
        for operand in self.operands:
            if operand.name == name:
                return operand
        return None

    def find(self, name: str) -> NamedOperand | None:
        """Looks among the operands, and the names that this instruction gives to their sub-operands."""
        for operand in self.operands:
            if operand.name == name:
                return NamedOperand(operand)
            if operand.aliases is not None and name in operand.aliases:
                return NamedOperand(operand, operand.aliases.index(name))
        return None

    def resolve(self, path: str) -> NamedOperand:
        """Takes `name` or `name.sub`, without the `$`. Raises `OperandNameError`."""
        label = self.record.label
        name, dot, sub = path.partition(".")
        if dot and not sub:
            raise OperandNameError(f"'{label}' has an illegal empty suboperand name in '${path}'")
        named = self.find(name)
        if named is None:
            names = ", ".join([f"${each}" for each in self.operand_names()]) or "none"
            raise OperandNameError(f"'{label}' does not have an operand named '${name}' (its operands: {names})")
        if not sub:
            return named
        if not named.is_whole:
            raise OperandNameError(f"Cannot use dotted suboperand name within suboperand '{name}'")
        if sub not in named.operand.sub_operand_names:
            raise OperandNameError(f"'{label}' has an unknown suboperand name in '${path}'")
        return NamedOperand(named.operand, named.operand.sub_operand_names.index(sub))

    def operand_names(self) -> list[str]:
        """Returns all that `find` knows."""
        return [name for operand in self.operands for name in (operand.name, *(operand.aliases or ()))]

    def operand_at(self, number: int) -> Operand:
        """Returns the operand that makes the machine operand of that number."""
        return next(operand for operand in self.operands if number < operand.number + operand.width)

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
        if not has_operator(listed, operator):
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
            operand = Operand(stated, kind, self.num_machine_operands, listed, position)
            self._claim(operand.name, operand, names, listed, position)
            if isinstance(value, Dag):
                self._name_sub_operands(operand, value, names)
            self.operands.append(operand)
            self.num_machine_operands += operand.width

    def _name_sub_operands(self, operand: Operand, aliases: Dag, names: dict[str, Operand]) -> None:
        given = len(aliases.operands)
        if given != len(operand.sub_operands):
            expected = f"expected {len(operand.sub_operands)}" if operand.sub_operands else "but no sub-operands"
            message = f"{self._place()} has {given} sub-arg names, {expected}"
            raise rejection(INVALID_OPERAND_LIST, self.record, operand.span, message)
        if operand.record in operand.sub_operands:
            message = f"{self._place()} has sub-arg names, but its MIOperandInfo is not all defs"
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
