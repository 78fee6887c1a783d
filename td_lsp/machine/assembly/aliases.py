"""InstAliases, each with the instruction that it stands for."""

from typing import Final

from td_lsp.analysis.records.reading import read_dag
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.machine.assembly.alias_results import INVALID_ALIAS_RESULT, FlatResult, NestedResult
from td_lsp.machine.assembly.arguments import Argument, Binding, arguments_of, instruction_in
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.rejection import Remembered
from td_lsp.machine.target import Target

_FIELD: Final = "ResultInst"


class Alias:
    """`bindings` follow the instruction's operands. They are complete only if there are no `problems`."""

    __slots__ = ("bindings", "instruction", "problems", "record")

    def __init__(self, record: Record, instruction: Instruction, bindings: list[Binding], problems: list[Diagnostic]):
        self.record = record
        self.instruction = instruction
        self.bindings = bindings
        self.problems = problems

    def variable(self, name: str) -> Binding | None:
        """Returns the first use in the result of a `$name` of the assembly string."""
        for binding in self.bindings:
            if binding.name == name and binding.type is not None:
                return binding
        return None


class Aliases:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._aliases: Remembered[Alias] = Remembered(target.program, self._read, is_checked=False)

    def get(self, record: Record) -> Alias:
        """Raises a fault, which is the caller's to report, if the result is no instruction."""
        return self._aliases.get(record)

    def is_implied(self, instruction: Instruction, operand: Operand) -> bool:
        """Whether a result leaves the operand out, since it is tied to one of the same class."""
        tied = self._target.constraints(instruction.record).ties.get(operand.number)
        if tied is None or operand.width > 1:
            return False
        # llvm-tblgen takes the number of a machine operand for a position in the lists.
        return tied < len(instruction.operands) and is_same_record(instruction.operands[tied].record, operand.record)

    def _read(self, record: Record) -> Alias:
        target = self._target
        complaint = "The result of inst alias should be an instruction"
        instruction = target.instruction(instruction_in(record, _FIELD, INVALID_ALIAS_RESULT, complaint))
        dag = read_dag(record, _FIELD)
        result = NestedResult(target) if target.release.assembly.nests_alias_sub_operands else FlatResult(target)
        result.bind(dag, instruction, [each for each in instruction.operands if not self.is_implied(instruction, each)])
        return Alias(record, instruction, result.bindings, result.problems or _names_of_two_types(arguments_of(dag)))


def _names_of_two_types(arguments: list[Argument]) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    first_uses: dict[str, Argument] = {}
    for argument in arguments:
        if argument.record is not None and argument.name:
            first = first_uses.setdefault(argument.name, argument)
            if first.record is not None and not is_same_record(first.record, argument.record):
                message = f"The result value ${argument.name} is both {first.describe()} and {argument.describe()}"
                labels = (Label(first.span, "first used here"),)
                note = "Give both uses the smaller class."
                found.append(Diagnostic(INVALID_ALIAS_RESULT, argument.span, message, labels, notes=(note,)))
    return found
