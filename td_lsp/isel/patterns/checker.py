"""The patterns of one target: checked a record at a time, and remembered until an edit replaces the record."""

from typing import Final

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.program.program import Change, Program
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.base.limits import Limits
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
from td_lsp.releases.profile import Release

_SUBJECTS: Final = ("PatFrags", "OperandWithDefaultOps", "Instruction", "Pattern")
_NOTHING: Final = Checked()


class PatternChecker:
    def __init__(self, program: Program, target: Target, release: Release, limits: Limits) -> None:
        self.program = program
        self.target = target
        self.release = release
        self.limits = limits
        self.checked: dict[Record, Checked] = {}
        """The records checked so far. Those without a pattern or a problem share one empty entry."""
        self.resolutions = 0
        """How many records were worked on, so that tests can tell what an edit cost."""
        self._conditions = Conditions(program, target)
        self._context: PatternContext | None = None
        self._flags: FlagInference | None = None

    @property
    def context(self) -> PatternContext:
        """Raises Fault if the target's types can't be had."""
        if self._context is None:
            self._context = PatternContext(self.program, self.target, self.release.patterns, self.limits)
        return self._context

    def apply(self, change: Change, target_changed: bool) -> bool:
        """Returns whether all records must be checked again, and not just those that the change added."""
        removed = [record for unit in change.removed for record in unit.records]
        added = [record for unit in change.added for record in unit.records]
        self._conditions.forget_dead()
        context = self._context
        if target_changed or (context is not None and any(context.looks_up(record) for record in removed + added)):
            self.checked = {}
            self._context = None
            self._flags = None
            return True
        for record in removed:
            self.checked.pop(record, None)
        if context is not None:
            context.forget(removed)
        if self._flags is not None:
            self._flags.forget(removed)
        return False

    def check(self, record: Record) -> Checked:
        """Never raises: even a bug of ours costs this record alone."""
        checked = self.checked.get(record)
        if checked is not None:
            return checked
        has_pattern = record.derives("Instruction") or record.derives("Pattern")
        if not (has_pattern or record.derives("PatFrags") or record.derives("OperandWithDefaultOps")):
            return _NOTHING
        self.resolutions += 1
        checked = self.checked[record] = Checked()
        try:
            if not self.context.has_integers:
                # Then even LLVM's own fragments contradict themselves. The target's check names the cause.
                checked.is_faulty = True
            elif has_pattern:
                checked = self.checked[record] = self._resolve(record)
                checked.diagnostics += self._flag_inference().add(record, checked)
            else:
                checked.diagnostics += self.context.fragments.problems(record)
        except Exception as error:
            _fail(checked, record, error)
        if checked.diagnostics:
            checked.diagnostics = _distinct([found_in(record, each) for each in checked.diagnostics])
        elif not (checked.patterns or checked.is_faulty or checked.dropped or checked.scopes):
            checked = self.checked[record] = _NOTHING
        return checked

    def check_whole(self) -> list[Diagnostic]:
        """Returns the problems that depend on which Pat comes first. All records must have been checked."""
        return [] if self._flags is None else self._flags.whole_problems()

    def trace(self, record: Record) -> Resolution:
        """Resolves an Instruction or a Pattern again, keeping each step of inference on the nodes."""
        return self._run(record, not record.derives("Pattern"), True)

    def all_patterns(self) -> list[SelectionPattern]:
        """Returns the patterns of the whole table, in the order in which llvm-tblgen collects them."""
        for base in _SUBJECTS:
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
        return self._flag_inference().flags(instruction)

    def selecting(self, instruction: Record) -> list[Record]:
        """Returns the Pats, of those checked so far, that have the instruction in their result."""
        return [] if self._flags is None else self._flags.selecting(instruction)

    def type_checks(self, source: PatternNode) -> list[int]:
        return type_checks(self.context, source)

    def _flag_inference(self) -> FlagInference:
        if self._flags is None:
            self._flags = FlagInference(self.context, self.check)
        return self._flags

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
