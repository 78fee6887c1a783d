"""What all patterns of one table share while their steps are made."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import UNSET
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.target import INVALID_TARGET
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.pool import StepPool
from td_lsp.isel.matcher.type_checks import type_checks
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.instructions.instruction import Instruction


class InstructionFacts:
    """What the matcher needs to know of an instruction, read once."""

    __slots__ = ("accesses_memory", "code_size", "cost", "has_chain", "instruction", "needs_chain")

    def __init__(self, instruction: Instruction, checker: PatternChecker) -> None:
        flags = checker.flags(instruction.record)
        self.instruction = instruction
        self.cost = 11 if instruction.flag("usesCustomInserter") else 1
        self.code_size = instruction.code_size() if has_code_size(instruction.record) else 0
        self.accesses_memory = bool(flags.may_load or flags.may_store)
        # What its own pattern says, if it has one.
        self.has_chain = flags.has_chain
        self.needs_chain = (
            self.accesses_memory
            or bool(flags.has_side_effects)
            or instruction.flag("hasCtrlDep")
            or instruction.flag("canFoldAsLoad")
        )


class MatcherContext:
    def __init__(self, checker: PatternChecker) -> None:
        self.checker = checker
        self.target = checker.target
        self.traits = checker.release.matcher
        self.matchable = checker.target.model(MatchablePatterns)
        self.pool = StepPool(self.target)
        self._facts: dict[Instruction, InstructionFacts] = {}

    def facts(self, instruction: Instruction) -> InstructionFacts:
        facts = self._facts.get(instruction)
        if facts is None:
            facts = self._facts[instruction] = InstructionFacts(instruction, self.checker)
        return facts

    def type_tests(self, pattern: SelectionPattern) -> list[int]:
        """They take a third of a table's time, and hold for as long as the pattern does."""
        origin = pattern.origin
        if not self.target.program.is_edited:
            return type_checks(self.checker.context, pattern.source)
        if origin.type_tests is None:
            origin.type_tests = {}
        key = pattern.written_source, pattern.mode
        tests = origin.type_tests.get(key)
        if tests is None:
            tests = origin.type_tests[key] = type_checks(self.checker.context, pattern.source)
        return tests

    def builtin(self, name: str, user: PatternNode) -> Record:
        """Returns a def of LLVM's headers that a pattern needs without naming it."""
        record = self.target.program.find_record(name)
        if record is None:
            message = f"The matcher needs a def named '{name}' for this, and LLVM's headers have none"
            raise Fault(Diagnostic(INVALID_TARGET, user.span, message))
        return record


def has_code_size(instruction: Record) -> bool:
    return instruction.get("CodeSize") is not UNSET
