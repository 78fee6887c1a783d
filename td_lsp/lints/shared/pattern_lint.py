"""The base of the lints that look at typed patterns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.memos import Groups, Once, RecordMap
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.base.spans import Span
from td_lsp.checks.protocol import Check, Options
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import RecordPatterns
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target

SOME_INSTANCES: Final = " Where only some instances of a multiclass or loop have the fault, it is a hint."


class _SoundInstances:
    """The records with sound patterns that each `def` statement made."""

    def __init__(self, target: Target) -> None:
        self._patterns = target.model(PatternChecker)
        self.by_statement: Once[Groups[Span]] = Once(target.program, self._start)

    def _start(self) -> Groups[Span]:
        self._patterns.watch()
        return Groups(self._patterns.program)


class PatternLint(Check):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "Pattern")
    needs_backend: ClassVar[str] = "-gen-dag-isel"

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(target, options)
        self.patterns = target.model(PatternChecker)
        self._instances = target.model(_SoundInstances).by_statement
        self._found: RecordMap[list[Diagnostic]] = RecordMap(self.program)

    def lint(self, record: Record, checked: RecordPatterns) -> list[Diagnostic]:
        """Is given each record whose patterns have no error."""
        raise NotImplementedError

    def check_record(self, record: Record) -> list[Diagnostic]:
        """Keeps its findings back, since their severity depends on the record's siblings."""
        self._found.entries.pop(record, None)
        checked = self.target.model(MatchablePatterns).check(record)
        if checked.is_faulty or not (checked.patterns or checked.dropped):
            return []
        self._instances.get().file(record, [record.span])
        try:
            found = self.lint(record, checked)
        except Fault:
            return []  # Some register or instruction is faulty, and says so itself.
        if found:
            self._found.put(record, list({each.span: each for each in found}.values()))
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        yield self.graded(self._found.entries)

    def graded(self, findings: dict[Record, list[Diagnostic]]) -> list[Diagnostic]:
        """Generic code is often instantiated for a few cases that it does not suit, and nobody minds."""
        affected: dict[Span, int] = {}
        for record in findings:
            affected[record.span] = affected.get(record.span, 0) + 1
        diagnostics: list[Diagnostic] = []
        for record in sorted(findings, key=Record.order):
            in_every_instance = affected[record.span] == self._instances.get().size(record.span)
            diagnostics += [
                found_in(record, each if in_every_instance else _as_hint(each)) for each in findings[record]
            ]
        return diagnostics


def _as_hint(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, severity=Severity.HINT) if diagnostic.level is Severity.WARNING else diagnostic
