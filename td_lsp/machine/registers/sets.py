"""Registers, and the ordered sets of them that classes and tuples describe."""

import re
from typing import Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_bit, read_int, read_list, read_records, read_strings
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.value import Dag, ListValue, Value
from td_lsp.base.rules.target import INVALID_REGISTER, INVALID_REGISTER_SET
from td_lsp.base.spans import Span
from td_lsp.machine.rejection import Remembered, rejection
from td_lsp.machine.set_operators import SetError, combine, sequence_names, set_operand_count

_RUNS: Final = re.compile(r"[0-9]+|[^0-9]+")


class Register:
    """A def of class Register, or one tuple of a RegisterTuples def, which takes its fields from its first part."""

    __slots__ = ("parts", "record")

    def __init__(self, record: Record, parts: "tuple[Register, ...]" = ()) -> None:
        self.record = record
        self.parts = parts

    def name(self) -> str:
        return "_".join([part.name() for part in self.parts]) if self.parts else self.record.name

    def is_artificial(self) -> bool:
        return self.parts[0].is_artificial() if self.parts else read_bit(self.record, "isArtificial")

    def is_covered(self) -> bool:
        """Tells whether its subregisters make up all of it."""
        return bool(self.parts) or read_bit(self.record, "CoveredBySubRegs")

    def enum_key(self) -> tuple[int, int, list[str], list[tuple[int, str]]]:
        """Sorts by PositionOrder, then by the shape of the name, its letters and its numbers."""
        runs: list[str] = _RUNS.findall(self.name())
        order = read_int(self.record, "PositionOrder")
        return order, len(runs), runs[::2], [(len(digits), digits) for digits in runs[1::2]]


class RegisterSets:
    """Works out the members of classes and tuples."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._registers: dict[Record, Register] = {}
        self._expanding: set[Record] = set()
        self.members: Remembered[list[Register]] = Remembered(program, self._expand)

    def register(self, record: Record) -> Register:
        register = self._registers.get(record)
        if register is None:
            register = self._registers[record] = Register(record)
        return register

    def enum(self, with_tuples: bool) -> list[Register]:
        """Returns the registers in the order of their numbers. Without `with_tuples`, it may end early.

        Tuples come last, unless the target places its registers itself with PositionOrder.
        """
        program = self._program
        declared = [self.register(record) for record in program.by_name(program.derived("Register"))]
        is_placed = any(read_int(register.record, "PositionOrder") for register in declared)
        tuples = program.by_name(program.derived("RegisterTuples")) if with_tuples or is_placed else []
        groups = [declared, *[self.members.get(record) for record in tuples]]
        if is_placed:
            groups = [combine("add", groups, [])]
        return [register for group in groups for register in sorted(group, key=Register.enum_key)]

    def evaluate(self, owner: Record, value: Value, span: Span) -> list[Register]:
        """Returns the set that `value`, written at `span` in `owner`, describes."""
        if isinstance(value, Record):
            return self._of_record(owner, value, span)
        if isinstance(value, ListValue):
            return combine("add", [self.evaluate(owner, item, span) for item in value.items], [])
        if not isinstance(value, Dag):
            raise _bad_set(owner, span, f"Invalid set element: {show(value)} is no register, class or tuple")
        operator = value.operator
        if not isinstance(operator, Record):
            raise _bad_set(owner, value.origin.operator, f"Bad set expression: {show(operator)} is no set operator")
        try:
            return self._apply(owner, operator.name, value)
        except SetError as error:
            raise _bad_set(owner, value.origin.span, str(error)) from None

    def _apply(self, owner: Record, operator: str, dag: Dag) -> list[Register]:
        operands = list(dag.operands)
        if operator == "sequence":
            sets: list[list[Register]] = []
            for name in sequence_names(operands):
                record = self._program.find_record(name)
                if record is None:
                    if self._program.is_lost(name):
                        raise follow_on(dag.origin.span)
                    raise SetError(f"No def named '{name}', which this sequence includes")
                sets.append(self._of_record(owner, record, dag.origin.span))
            return combine("add", sets, [])
        count = set_operand_count(operator, len(operands))
        spans = dag.origin.operands
        sets = [self.evaluate(owner, operands[position], spans[position]) for position in range(count)]
        return combine(operator, sets, operands[count:])

    def _of_record(self, owner: Record, record: Record, span: Span) -> list[Register]:
        if record in self._registers or record.derives("Register"):
            return [self.register(record)]
        if record in self._expanding:
            return []  # A set that names itself through a sequence adds nothing to itself.
        if record.derives("RegisterTuples") or record.derives("RegisterClass"):
            return self.members.get(record)
        if record.derives("CalleeSavedRegs"):
            return self._expand(record)  # It has no check of its own, so its faults are those of its user.
        raise _bad_set(owner, span, f"Invalid set element: '{record.label}' is no register, class or tuple")

    def _expand(self, record: Record) -> list[Register]:
        self._expanding.add(record)
        try:
            if record.derives("RegisterTuples"):
                return self._zip(record)
            field = "MemberList" if record.derives("RegisterClass") else "SaveList"
            return self.evaluate(record, record.get(field), record.span_of(field))
        finally:
            self._expanding.discard(record)

    def _zip(self, record: Record) -> list[Register]:
        columns = list(read_list(record, "SubRegs"))
        width = len(read_records(record, "SubRegIndices"))
        span = record.span_of("SubRegs")
        if width != len(columns):
            message = f"SubRegIndices and SubRegs size mismatch: {width} indices for {len(columns)} lists of registers"
            raise rejection(INVALID_REGISTER, record, span, message)
        if width < 2:
            raise rejection(INVALID_REGISTER, record, span, "Tuples must have at least 2 sub-registers")
        sets = [self.evaluate(record, column, span) for column in columns]
        tuples = [Register(record, parts) for parts in zip(*sets, strict=False)]
        names = read_strings(record, "RegAsmNames")
        if names and len(names) < len(tuples):
            message = f"Register tuple definition missing name for '{tuples[len(names)].name()}'"
            raise rejection(INVALID_REGISTER, record, record.span_of("RegAsmNames"), message)
        return tuples


def _bad_set(owner: Record, span: Span, message: str) -> Fault:
    return rejection(INVALID_REGISTER_SET, owner, span, message)
