"""Instructions that take an address, yet claim to touch no memory."""

from collections.abc import Iterator
from typing import ClassVar, Final

from td_lsp.analysis.program.memos import Groups, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE, Options
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.checks.flags import effects_of
from td_lsp.lints.shared.record_lint import RecordLint
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.operators.properties import MAY_LOAD, MAY_STORE
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

_HALF: Final = """ in
def LOADH : KiteInst<(outs GPR:$rd), (ins mem:$address), "loadh $rd, $address">, LoadWord<0x83>;"""
UNFLAGGED_MEMORY_OPERAND: Final = Rule(
    "unflagged-memory-operand",
    Severity.HINT,
    "An instruction has a memory operand, but no flag and no pattern",
    "With `hasSideEffects` off and nothing to infer mayLoad or mayStore from, passes may move or delete it. An operand "
    "counts as memory if its OperandType says so, or if it has sub-operands and most of its users load or store. "
    "For an instruction that only computes an address, set both flags to false.",
    faulty=KITE + "let hasSideEffects = false" + _HALF,
    fixed=KITE + "let hasSideEffects = false, mayLoad = true" + _HALF,
)
_FEWEST_ACCESSES: Final = 2


class UnflaggedMemoryOperand(RecordLint):
    # A Pat may give an instruction its flags.
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")
    rules: ClassVar[tuple[Rule, ...]] = (UNFLAGGED_MEMORY_OPERAND,)
    needs_backend: ClassVar[str] = "-gen-dag-isel"

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self._patterns = target.model(PatternChecker)
        self._users: Groups[tuple[Record, bool]] = Groups(self.program)
        """By an operand's def, and whether they access memory."""
        self._unflagged: RecordMap[list[Operand]] = RecordMap(self.program)

    def lint(self, record: Record) -> list[Diagnostic]:
        self._unflagged.entries.pop(record, None)
        checked = self._patterns.check(record)
        if not record.derives("Instruction") or checked.is_faulty:
            return []
        instruction = self.target.instruction(record)
        addresses = [each for each in instruction.operands if _may_be_address(each)]
        if not addresses:
            return []
        is_flagged = bool(instruction.stated("mayLoad") or instruction.stated("mayStore"))
        accesses = is_flagged or any(effects_of(each.source) & (MAY_LOAD | MAY_STORE) for each in checked.patterns)
        if accesses or checked.patterns:
            self._users.file(record, [(operand.record, accesses) for operand in addresses])
        elif _leaves_flags_open(instruction):
            self._unflagged.put(record, addresses)
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        found: list[Diagnostic] = []
        for record in sorted(self._unflagged.entries, key=Record.order):
            operand = next((each for each in self._unflagged.entries[record] if self._is_memory(each.record)), None)
            if operand is not None and not self._patterns.selecting(record):
                message = (
                    f"'{record.label}' has the memory operand ${operand.name}, but neither mayLoad nor mayStore, "
                    "and no pattern to infer them from"
                )
                found.append(found_in(record, Diagnostic(UNFLAGGED_MEMORY_OPERAND, record.span, message)))
        yield found

    def _is_memory(self, operand: Record) -> bool:
        accessing, others = self._users.size((operand, True)), self._users.size((operand, False))
        return accessing >= others and (_is_typed_as_memory(operand) or accessing >= max(_FEWEST_ACCESSES, 2 * others))


def _may_be_address(operand: Operand) -> bool:
    return (operand.width > 1 and not operand.has_default) or _is_typed_as_memory(operand.record)


def _is_typed_as_memory(operand: Record) -> bool:
    return operand.has("OperandType") and operand.get("OperandType") == "OPERAND_MEMORY"


def _leaves_flags_open(instruction: Instruction) -> bool:
    is_macro = instruction.flag("isAsmParserOnly") or (
        instruction.flag("isPseudo") and not instruction.flag("isCodeGenOnly")
    )
    is_open = instruction.stated("mayLoad") is None or instruction.stated("mayStore") is None
    return is_open and instruction.stated("hasSideEffects") is False and not is_macro
