"""The patterns of one target: checked a record at a time, and remembered until an edit replaces the record."""

from typing import Final

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.program.memos import Once, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.isel.patterns.checks.flag_inference import FlagInference
from td_lsp.isel.patterns.checks.flags import Flags
from td_lsp.isel.patterns.checks.type_checks import type_checks
from td_lsp.isel.patterns.context import PatternContext
from td_lsp.isel.patterns.expanding import expansion
from td_lsp.isel.patterns.resolving import Resolution
from td_lsp.isel.patterns.trees.conditions import Conditions
from td_lsp.isel.patterns.trees.pattern import Checked, SelectionPattern
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.isel.patterns.types.inference import Unexplained
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

SUBJECTS: Final = ("PatFrags", "OperandWithDefaultOps", "Instruction", "Pattern")
_NOTHING: Final = Checked()


class PatternChecker:
    """Get it by `Target.model`."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.program = program = target.program
        self.release = target.release
        self.limits = program.limits
        self.resolutions = 0
        """How many records were worked on, so that tests can tell what an edit cost."""
        self._conditions = Conditions(program, target)
        self._context: Once[PatternContext] = Once(program, self._make_context)
        self._flags: Once[FlagInference] = Once(program, lambda: FlagInference(self.context, self.check))
        self._checked: RecordMap[Checked] = RecordMap(program)

    @property
    def context(self) -> PatternContext:
        """Raises Fault if the target's types can't be had."""
        return self._context.get()

    @property
    def checked(self) -> dict[Record, Checked]:
        """The records checked so far. Those without a pattern or a problem share one empty entry."""
        self._checked.read()
        return self._checked.entries

    def watch(self) -> None:
        """Makes the memo that is being worked out go whenever all patterns are checked anew."""
        self._checked.read()

    def check(self, record: Record) -> Checked:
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

    def all_patterns(self) -> list[SelectionPattern]:
        """Returns the patterns of the whole table, in the order in which llvm-tblgen collects them."""
        for base in SUBJECTS:
            for record in self.program.derived(base):
                self.check(record)
        expansion.number_scopes(self.context, self.checked)
        return expansion.expand(self.context, self.checked)

    def expand(self, records: list[Record]) -> list[SelectionPattern]:
        """Returns what the table would hold if these were the only records with patterns."""
        checked = {record: self.check(record) for record in records}
        return expansion.expand(self.context, checked) if any(each.patterns for each in checked.values()) else []

    def flags(self, instruction: Record) -> Flags:
        """Of the Pats, only those checked so far count."""
        return self._flags.get().flags(instruction)

    def selecting(self, instruction: Record) -> list[Record]:
        """Returns the Pats, of those checked so far, that have the instruction in their result."""
        try:
            return self._flags.get().selecting(instruction)
        except Fault:
            return []

    def type_checks(self, source: PatternNode) -> list[int]:
        return type_checks(self.context, source)

    def _make_context(self) -> PatternContext:
        return PatternContext(self.program, self.target, self.release.patterns, self.limits)

    def _check(self, record: Record) -> Checked:
        """What it reads of the whole target goes to the context's account, since patterns share their fragments."""
        self.resolutions += 1
        checked = self._checked.put(record, Checked())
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
            _fail(checked, record, error)
        if checked.diagnostics:
            checked.diagnostics = _distinct([found_in(record, each) for each in checked.diagnostics])
        elif not (checked.patterns or checked.is_faulty or checked.dropped or checked.scopes):
            return _NOTHING
        return checked

    def _resolve(self, record: Record) -> Checked:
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
            _fail(checked, record, failure)
        checked.is_faulty = checked.is_faulty or any(each.level is Severity.ERROR for each in checked.diagnostics)
        return resolution


def _fail(checked: Checked, record: Record, error: Exception) -> None:
    checked.is_faulty = True
    checked.patterns = []
    if not isinstance(error, Fault):
        checked.diagnostics.append(unexpected(record.span, error))
    elif not error.reported:
        checked.diagnostics.append(error.diagnostic)


def _distinct(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """The alternatives of a pattern often share a fault."""
    return list({(each.span, each.message): each for each in diagnostics}.values())
