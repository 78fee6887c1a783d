"""Decides which pattern an instruction takes its flags from, and keeps that true while records come and go."""

from collections.abc import Callable

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import ByGroup, ByRecord, Groups, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag, ListValue, Value
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.isel.patterns.checks import flags
from td_lsp.isel.patterns.checks.flags import ALL_FLAGS, Flags, Stated
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.machine.operators.properties import SIDE_EFFECT
from td_lsp.machine.rejection import found_in


class FlagInference:
    """Most patterns can be judged at once. Those that depend on which Pat comes first wait for `whole_problems`."""

    def __init__(self, context: PatternContext, check: Callable[[Record], RecordPatterns]) -> None:
        self._context = context
        self._check = check
        program = context.program
        self._stated: ByRecord[Stated] = ByRecord(program, Stated)
        self._selecting: Groups[Record] = Groups(program)
        """The Pats that name each instruction in their result."""
        self._decided: ByRecord[Flags] = ByRecord(program, lambda instruction: self._infer(instruction, []))
        self._undecided: ByGroup[Record, Flags] = ByGroup(program, self._selecting, self._infer)
        self._waiting: RecordMap[list[SelectionPattern]] = RecordMap(program)
        self._unset: RecordMap[bool] = RecordMap(program)

    def add(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        """Returns the problems that don't depend on other Pats."""
        own, others = checked.fitting(True), checked.fitting(False)
        if record.derives("Pattern"):
            named = flags.instructions_in(others[0].result, []) if others else []
            self._selecting.file(record, _named_in_result(record) if checked.is_faulty else named)
        is_unsettled = record.derives("Instruction") and not own and not checked.is_faulty
        if is_unsettled and not self._context.guesses_flags and not self._states_all(record):
            self._unset.put(record, True)
        problems = self._problems(others, False)
        if problems is None:
            self._waiting.put(record, others)
        return (self._problems(own, False) or []) + (problems or [])

    def selecting(self, instruction: Record) -> list[Record]:
        return self._selecting.members(instruction)

    def stated(self, instruction: Record) -> Stated:
        return self._stated.get(instruction)

    def flags(self, instruction: Record) -> Flags:
        return self._decided.get(instruction) if self._is_decided(instruction) else self._undecided.get(instruction)

    def whole_problems(self) -> list[Diagnostic]:
        problems = []
        for record, patterns in list(self._waiting.entries.items()):
            problems += [found_in(record, each) for each in self._problems(patterns, True) or []]
        for record in list(self._unset.entries):
            if not self._first_pat(self._seen_with(record)) and not self._is_doubtful(record):
                problems.append(found_in(record, flags.unset_problem(record, self.stated(record))))
        return problems

    def _seen_with(self, instruction: Record) -> list[Record]:
        """Returns the Pats that select it in every run that reads it. One in an extension does not help the others."""
        is_in_extension = self._context.program.is_in_extension
        pats = self.selecting(instruction)
        return pats if is_in_extension(instruction.unit) else [each for each in pats if not is_in_extension(each.unit)]

    def _infer(self, instruction: Record, pats: list[Record]) -> Flags:
        stated = self.stated(instruction)
        first = self._check(instruction).fitting(True) or self._first_pat(pats)
        if first:
            return flags.inferred(stated, first)
        guessed = SIDE_EFFECT & ~stated.given if self._context.guesses_flags else 0
        return Flags(stated.true | guessed, None, None)

    def _first_pat(self, pats: list[Record]) -> list[SelectionPattern]:
        for record in self._context.program.by_name(pats):
            patterns = self._check(record).fitting(False)
            if patterns and len(flags.instructions_in(patterns[0].result, [])) == 1:
                return patterns
        return []

    def _is_doubtful(self, instruction: Record) -> bool:
        """Whether a pattern that might decide its flags has an error."""
        own = self._check(instruction)
        if self._states_all(instruction) or own.fitting(True):
            return False
        return own.is_faulty or any(self._check(record).is_faulty for record in self.selecting(instruction))

    def _states_all(self, instruction: Record) -> bool:
        return self.stated(instruction).given == ALL_FLAGS

    def _is_decided(self, instruction: Record) -> bool:
        return self._states_all(instruction) or bool(self._check(instruction).fitting(True))

    def _problems(self, patterns: list[SelectionPattern], is_whole: bool) -> list[Diagnostic] | None:
        """Returns None if the answer must wait."""
        problems: list[Diagnostic] = []
        instructions = flags.instructions_in(patterns[0].result, []) if patterns else []
        for pattern in patterns if instructions else []:
            effects = flags.effects_of(pattern.source)
            missing = flags.needed(effects)
            for instruction in instructions if missing else []:
                missing &= ~self.stated(instruction).true
            single = instructions[0]
            conflicts = len(instructions) == 1 and flags.conflicting(self.stated(single), effects) != 0
            if not missing and not conflicts:
                continue
            if not is_whole and not all(self._is_decided(instruction) for instruction in instructions):
                return None
            if any(self._is_doubtful(instruction) for instruction in instructions):
                continue
            is_first = pattern is patterns[0] and self.flags(single).inferred_from is pattern.record
            if conflicts and (is_first or self._states_all(single)):
                problems += flags.conflict_problems(pattern, single, self.stated(single))
                continue
            for instruction in instructions:
                missing &= ~self.flags(instruction).mask
            if missing:
                problems += flags.missing_problems(pattern, instructions, missing, self.flags)
        return problems


def _named_in_result(record: Record) -> list[Record]:
    """Returns the instructions that a Pat with an error was meant to select, as far as can be told."""
    try:
        pending: list[Value] = [record.get("ResultInstrs")]
    except Fault:
        return []
    named = []
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, ListValue):
            pending += value.items
        elif isinstance(value, Dag):
            pending += [value.operator, *value.operands]
        elif isinstance(value, Record) and value.derives("Instruction"):
            named.append(value)
    return named
