"""The input or the output of a CompressPat, held against its instruction."""

from typing import Final

from td_lsp.analysis.records.reading import read_dag
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.substitution.identity import is_same_record
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.machine.assembly.arguments import Argument, Binding, arguments_of, misfit, sub_slots, wrong_count
from td_lsp.machine.assembly.register_names import RegisterNames
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import NamedOperand
from td_lsp.machine.registers.relations import class_of, holds_in_every_mode, is_subclass
from td_lsp.machine.target import Target

INVALID_COMPRESSION: Final = Rule(
    "invalid-compression",
    Severity.ERROR,
    "The two sides of a CompressPat do not fit their instructions, or each other",
    "The output's instruction has a smaller Size. Each side has an argument for each operand that is not tied, and "
    "both have the same `Class:$name` arguments. A class may be narrower than its operand's.",
    faulty=KITE + "def : CompressPat<(ORrr GPR:$rd, GPR:$rs, GPR:$rs2), (MOVEshort GPR:$rd, GPR:$rs)>;",
    fixed=KITE + "def : CompressPat<(ORrr GPR:$rd, GPR:$rs, X0), (MOVEshort GPR:$rd, GPR:$rs)>;",
)


class Side:
    """`bindings` are complete only if there are no `problems`."""

    def __init__(self, target: Target, pattern: Record, field: str, instruction: Instruction) -> None:
        self._target = target
        self._traits = target.release.assembly
        self._is_input = field == "Input"
        self._prefix = f"Error in Dag '{field}': "
        self.instruction = instruction
        dag = read_dag(pattern, field)
        self.arguments = arguments_of(dag)
        self.bindings: list[Binding] = []
        self.problems: list[Diagnostic] = []
        slots, tied = self._slots()
        headline = f"Inst '{instruction.record.label}' and Dag operand count mismatch"
        lists_ties = self._traits.may_list_tied_operands and len(self.arguments) == len(slots) + tied
        if not lists_ties and self._is_input and tied > (1 if self._traits.compresses_tied_inputs else 0):
            message = f"{headline}: it has too many tied operands to be the input"
            self.problems.append(Diagnostic(INVALID_COMPRESSION, dag.origin.operator, message))
        elif not lists_ties and len(self.arguments) != len(slots):
            self.problems.append(wrong_count(INVALID_COMPRESSION, dag, instruction, slots, headline))
        else:
            for argument, slot in zip(self.arguments, slots, strict=False):
                self._bind(argument, slot)

    def _slots(self) -> tuple[list[NamedOperand], int]:
        """Returns those that have an argument, and the count of the tied ones, which have none."""
        ties = self._target.constraints(self.instruction.record).ties
        slots: list[NamedOperand] = []
        tied = 0
        for operand in self.instruction.operands:
            if any(number in ties for number in operand.numbers):
                tied += 1
            elif operand.width > 1 and self._traits.compresses_sub_operands:
                slots += sub_slots(operand)
            else:
                slots.append(NamedOperand(operand))
        return slots, tied

    def _bind(self, argument: Argument, slot: NamedOperand) -> None:
        record, wanted = argument.record, slot.record
        complaint = ""
        if record is None:
            complaint = self._complaint_of_number(argument, wanted)
        elif argument.is_register:
            complaint = self._complaint_of_register(record, wanted)
        elif not self._is_compatible(record, wanted):
            complaint = (
                f"operand '{argument.name}' has type '{record.label}' which does not match the type '{wanted.label}' "
                "in the corresponding instruction operand"
            )
        if complaint:
            self.problems.append(misfit(INVALID_COMPRESSION, argument.span, slot, self._prefix + complaint))
        self.bindings.append(Binding(argument, slot, None if argument.is_register else record))

    def _complaint_of_number(self, argument: Argument, wanted: Record) -> str:
        if not isinstance(argument.value, int) or isinstance(argument.value, bool):
            return f"{argument.describe()} is no operand, register or int"
        is_strict = self._traits.compresses_by_stated_types
        if not wanted.derives("Operand") if is_strict else wanted.derives("RegisterClass"):
            return f"found immediate {argument.value}, but corresponding instruction operand expected a register"
        return ""

    def _complaint_of_register(self, register: Record, wanted: Record) -> str:
        target = self._target
        if self._traits.compresses_by_register_name:
            named = target.model(RegisterNames).owner(register.name.lower())
            if named is None:
                return f"no register has the assembly name '{register.name.lower()}', by which it is looked up"
            register = named
        if wanted.derives("RegClassByHwMode") and not self._traits.compresses_registers_by_mode:
            return f"cannot resolve HwMode for {wanted.label}, so it takes no fixed register in this release"
        if class_of(wanted) is not wanted:
            return f"register '{register.label}' needs an operand that is a RegisterClass, not '{wanted.label}'"
        if holds_in_every_mode(target, wanted, register):
            return ""
        return f"register '{register.label}' is not in register class '{wanted.label}'"

    def _is_compatible(self, stated: Record, wanted: Record) -> bool:
        if is_same_record(stated, wanted):
            return True
        if not self._is_input and not self._traits.narrows_compressed_operands:
            return False
        if stated.derives("RegisterClass") and wanted.derives("RegisterClass"):
            return is_subclass(self._target, stated, wanted)
        return not stated.derives("RegisterClass") and not wanted.derives("RegisterClass")
