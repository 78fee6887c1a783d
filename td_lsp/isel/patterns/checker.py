"""The patterns of one target: checked a record at a time, and remembered until an edit replaces the record."""

from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Once, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.isel.patterns.checks.flag_inference import FlagInference
from td_lsp.isel.patterns.checks.flags import Flags
from td_lsp.isel.patterns.expanding import expansion
from td_lsp.isel.patterns.inference.propagation import Unexplained
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.resolving import Resolution
from td_lsp.isel.patterns.trees.conditions import Conditions
from td_lsp.isel.patterns.trees.pattern import RecordPatterns, SelectionPattern
from td_lsp.machine.target import Target

SUBJECTS: Final = ("PatFrags", "OperandWithDefaultOps", "Instruction", "Pattern")
_NOTHING: Final = RecordPatterns()


class PatternChecker:
    """Get it by `Target.model`. Its errors are those of every back end that reads patterns."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.program = program = target.program
        self.release = target.release
        self.limits = program.limits
        self.resolutions = 0
        """How many records were worked on, so that tests can tell what an edit cost."""
        self._conditions = Conditions(program)
        self._context: Once[PatternContext] = Once(program, self._make_context)
        self._flags: Once[FlagInference] = Once(program, lambda: FlagInference(self.context, self.check))
        self._checked: RecordMap[RecordPatterns] = RecordMap(program)

    @property
    def context(self) -> PatternContext:
        """Raises Fault if the target's types can't be had."""
        return self._context.get()

    @property
    def checked(self) -> dict[Record, RecordPatterns]:
        """The records checked so far. Those without a pattern or a problem share one empty entry."""
        self._checked.read()
        return self._checked.entries

    def watch(self) -> None:
        """Makes the memo that is being worked out go whenever all patterns are checked anew."""
        self._checked.read()

    def check(self, record: Record) -> RecordPatterns:
        """Never raises: even a bug of ours costs this record alone."""
        checked = self.checked.get(record)
        if checked is not None:
            return checked
        if not any(record.derives(name) for name in SUBJECTS):
            return _NOTHING
        self._checked.depend_on(self._context)
        outer = self._context.enter()
        try:
            return self._checked.put(record, self._check(record))
        finally:
            self._context.leave(outer)

    def check_whole(self) -> list[Diagnostic]:
        """Returns the problems that depend on which Pat comes first. All records must have been checked."""
        return self._flags.get().whole_problems() if self.checked else []

    def trace(self, record: Record) -> Resolution:
        """Resolves an Instruction or a Pattern again, keeping each step of inference on the nodes."""
        self._context.read()
        outer = self._context.enter()
        try:
            return self._run(record, not record.derives("Pattern"), True)
        finally:
            self._context.leave(outer)

    def all_patterns(self, keeps_modes: bool = False) -> list[SelectionPattern]:
        """Returns the patterns of the whole table, in the order in which llvm-tblgen collects them.

        Unless it `keeps_modes`, one whose types depend on the HwMode becomes a copy for each.
        """
        for base in SUBJECTS:
            for record in self.program.derived(base):
                self.check(record)
        checked = self.checked_for_table()
        expansion.number_scopes(self.context, checked)
        return expansion.expand(self.context, checked, keeps_modes)

    def checked_for_table(self) -> dict[Record, RecordPatterns]:
        """Like `checked`, without what an extension adds: `-gen-dag-isel` never reads that."""
        is_in_extension = self.program.is_in_extension
        entries = self.checked.items()
        return {
            record: entry for record, entry in entries if entry is not _NOTHING and not is_in_extension(record.unit)
        }

    def expand(self, records: list[Record], keeps_modes: bool = False) -> list[SelectionPattern]:
        """Returns what the table would hold if these were the only records with patterns."""
        checked = {record: self.check(record) for record in records}
        has_any = any(each.patterns for each in checked.values())
        return expansion.expand(self.context, checked, keeps_modes) if has_any else []

    def flags(self, instruction: Record) -> Flags:
        """Of the Pats, only those checked so far count."""
        return self._flags.get().flags(instruction)

    def selecting(self, instruction: Record) -> list[Record]:
        """Returns the Pats, of those checked so far, that have the instruction in their result."""
        try:
            return self._flags.get().selecting(instruction)
        except Fault:
            return []

    def _make_context(self) -> PatternContext:
        return PatternContext(self.target)

    def _check(self, record: Record) -> RecordPatterns:
        """What it reads of the whole target goes to the context's account, since patterns share their fragments."""
        self.resolutions += 1
        checked = self._checked.put(record, RecordPatterns())
        try:
            if not self.context.has_integers:
                # Then even LLVM's own fragments contradict themselves. The target's check names the cause.
                checked.is_faulty = True
            elif record.derives("Instruction") or record.derives("Pattern"):
                checked = self._checked.put(record, self._resolve(record))
                checked.diagnostics += self._flags.get().add(record, checked)
            else:
                checked.diagnostics += self.context.fragments.problems(record)
        except Exception as error:
            checked.fail(record, error)
        if checked.diagnostics:
            checked.finish(record, self.release.patterns)
        elif not (checked.patterns or checked.is_faulty or checked.dropped or checked.scopes):
            return _NOTHING
        return checked

    def _resolve(self, record: Record) -> RecordPatterns:
        is_instruction = record.derives("Instruction")
        checked = self._run(record, is_instruction, False).checked
        if is_instruction and record.derives("Pattern"):
            checked.include(self._run(record, False, False).checked)
        return checked

    def _run(self, record: Record, is_own: bool, is_logging: bool) -> Resolution:
        resolution = Resolution(self.context, self._conditions, record, is_own, is_logging)
        checked = resolution.checked
        try:
            resolution.run()
        except Unexplained:
            return self._run(record, is_own, True)
        except Fault as failure:
            checked.fail(record, failure)
        checked.is_faulty = checked.is_faulty or any(each.level is Severity.ERROR for each in checked.diagnostics)
        return resolution
