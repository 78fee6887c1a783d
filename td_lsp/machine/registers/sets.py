"""Registers, and the ordered sets of them that classes and tuples describe."""

import re
from collections.abc import Iterator
from typing import Final

from td_lsp.analysis.faults import Fault, follow_on
from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.reading import read_list, read_records, read_strings
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.printing import show
from td_lsp.analysis.values.value import Dag, ListValue, Value
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.base.rules.target import INVALID_REGISTER, INVALID_REGISTER_SET
from td_lsp.base.spans import Span
from td_lsp.machine.headers import has_asserts
from td_lsp.machine.rejection import Remembered, rejection
from td_lsp.machine.set_operators import SetError, combine, sequence_names, set_operand_count
from td_lsp.releases.target import TargetTraits

_RUNS: Final = re.compile(r"[0-9]+|[^0-9]+")


class Register:
    """A def of class Register, or one tuple of a RegisterTuples def, which has its `sub_registers` at hand."""

    __slots__ = ("is_artificial", "is_covered", "name", "record", "sub_registers")

    def __init__(self, record: Record, sub_registers: "tuple[Register, ...]" = ()) -> None:
        self.record = record
        self.sub_registers = sub_registers
        self.name: str = "_".join([sub.name for sub in sub_registers]) or record.name
        # A flag that is unset is for `RequiredFields` to report.
        self.is_artificial: bool = (
            sub_registers[0].is_artificial if sub_registers else record.get("isArtificial") is True
        )
        self.is_covered = bool(sub_registers) or record.get("CoveredBySubRegs") is True
        """Whether its subregisters make up all of it."""

    def first_def(self) -> Record:
        """A tuple takes its encoding and its other names from its first register."""
        register = self
        while register.sub_registers:
            register = register.sub_registers[0]
        return register.record

    def position(self) -> int:
        stated = self.record.get("PositionOrder") if self.record.has("PositionOrder") else 0
        return stated if isinstance(stated, int) else 0

    def enum_key(self) -> tuple[int, int, list[str], list[tuple[int, str]]]:
        """Sorts by PositionOrder, then by the shape of the name, its letters and its numbers."""
        runs: list[str] = _RUNS.findall(self.name)
        return self.position(), len(runs), runs[::2], [(len(digits), digits) for digits in runs[1::2]]


class RegisterSets:
    """Works out the members of classes and tuples."""

    def __init__(self, program: Program, traits: TargetTraits) -> None:
        self._program = program
        self._traits = traits
        self._registers: dict[Record, Register] = {}
        self._expanding: set[Record] = set()
        self.members: Remembered[list[Register]] = Remembered(program, self._expand)
        self.is_complete = True
        """False once the enum has had to leave out a faulty def."""

    def register(self, record: Record) -> Register:
        register = self._registers.get(record)
        if register is None:
            register = self._registers[record] = Register(record)
        return register

    def enum_in_runs(self) -> Iterator[list[Register]]:
        """Yields the registers in the order of their numbers, the declared ones first.

        Each def's tuples follow as a run, unless the target places its registers itself with PositionOrder.
        """
        program = self._program
        run = [each for record in program.by_name(program.derived("Register")) for each in self._made_by(record)]
        is_placed = any(register.position() for register in run)
        for record in program.by_name(program.derived("RegisterTuples")):
            if not is_placed:
                yield sorted(run, key=Register.enum_key)
                run = []
            run += self._made_by(record)
        yield sorted(run, key=Register.enum_key)

    def repeated_tuples(self) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        makers: dict[str, Record] = {}
        for record in self._program.derived("RegisterTuples") if self._traits.rejects_repeated_tuples else []:
            names = [register.name for register in self._made_by(record)]
            repeated = [name for name in names if name in makers]
            if repeated:
                first = makers[repeated[0]]
                more = f", and {len(repeated) - 1} more" if len(repeated) > 1 else ""
                message = f"Register tuple redefines register '{repeated[0]}'{more}: each may be made only once"
                labels = (Label(first.span, f"'{first.label}' has made it already"),)
                found.append(rejection(INVALID_REGISTER, record, record.span, message, labels).diagnostic)
            makers.update({name: record for name in names if name not in makers})
        return found

    def _made_by(self, record: Record) -> list[Register]:
        try:
            made = self._of_record(record, record, record.span)
            if made:
                made[0].position()  # The sort must not be the first to meet a fault.
        except Fault:
            self.is_complete = False
            return []
        return made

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
            return self._expand(record)  # Few back ends check it, so its faults are those of its user.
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
        if (width != len(columns) or width < 2) and has_asserts(self._program, "RegisterTuples"):
            raise follow_on(span)
        if width != len(columns):
            message = f"SubRegIndices and SubRegs size mismatch: {width} indices for {len(columns)} lists of registers"
            raise rejection(INVALID_REGISTER, record, span, message)
        if width < 2:
            raise rejection(INVALID_REGISTER, record, span, "Tuples must have at least 2 sub-registers")
        sets = [self.evaluate(record, column, span) for column in columns]
        tuples = [Register(record, row) for row in zip(*sets, strict=False)]
        names = read_strings(record, "RegAsmNames")
        if names and len(names) < len(tuples):
            message = f"Register tuple definition missing name for '{tuples[len(names)].name}'"
            raise rejection(INVALID_REGISTER, record, record.span_of("RegAsmNames"), message)
        return tuples


def _bad_set(owner: Record, span: Span, message: str) -> Fault:
    return rejection(INVALID_REGISTER_SET, owner, span, message)
