"""Keeps the warnings that llvm-tblgen lacks up to date, a record at a time."""

from dataclasses import replace

from td_lsp.analysis.faults import Fault, unexpected
from td_lsp.analysis.program.program import Change
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.base.spans import Span
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.isel.patterns.trees.pattern import Checked
from td_lsp.lints.dropping import dropped
from td_lsp.lints.shadowing import Shadowing
from td_lsp.lints.source_operands import constants_for_immargs, untested_predicates
from td_lsp.lints.subregisters import SubregisterLint
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target


class Linter:
    def __init__(self, target: Target, checker: PatternChecker) -> None:
        self._target = target
        self._checker = checker
        self._reset()

    def _reset(self) -> None:
        self._subregisters = SubregisterLint(self._target)
        self._shadowing = Shadowing(self._target, self._checker)
        self._linted: set[Record] = set()
        self._instances: dict[Span, int] = {}
        """How many of the linted records each `def` statement made."""
        self._findings: dict[Record, list[Diagnostic]] = {}

    def add(self, record: Record) -> None:
        checked = self._checker.check(record)
        if checked.is_faulty or not (checked.patterns or checked.dropped) or record in self._linted:
            return
        self._linted.add(record)
        self._instances[record.span] = self._instances.get(record.span, 0) + 1
        self._shadowing.add(record, [pattern for pattern in checked.patterns if pattern.fits])
        try:
            found = self._lint(checked)
        except Fault:
            return  # Some register is faulty, and says so itself.
        except Exception as error:
            found = [unexpected(record.span, error)]
        if found:
            self._findings[record] = found

    def apply(self, change: Change, everything: bool) -> None:
        """Forgets the removed records, or all of them if every pattern has to be checked again."""
        if everything:
            self._reset()
            return
        if any(record.derives("RegisterBank") for unit in (*change.removed, *change.added) for record in unit.records):
            self._shadowing.reconsider()
        for unit in change.removed:
            for record in unit.records:
                if record in self._linted:
                    self._linted.remove(record)
                    self._instances[record.span] -= 1
                    if not self._instances[record.span]:
                        del self._instances[record.span]
                    self._findings.pop(record, None)
                    self._shadowing.remove(record)

    def step(self) -> bool:
        """Does a short piece of the search across patterns. Returns False once it is up to date."""
        return self._shadowing.step()

    def diagnostics(self) -> list[Diagnostic]:
        found = [(record, each) for record, findings in self._findings.items() for each in findings]
        found += self._shadowing.findings.items()
        found.sort(key=_record_order)
        affected: dict[tuple[Span, Rule], set[Record]] = {}
        for record, each in found:
            affected.setdefault((record.span, each.rule), set()).add(record)
        # Generic code is often instantiated for a few cases that it does not suit, and nobody minds.
        diagnostics: list[Diagnostic] = []
        for record, each in found:
            in_every_instance = len(affected[record.span, each.rule]) == self._instances[record.span]
            diagnostics.append(found_in(record, each if in_every_instance else _as_hint(each)))
        return diagnostics

    def _lint(self, checked: Checked) -> list[Diagnostic]:
        found = dropped(self._checker.context, checked)
        constants: list[list[Diagnostic]] = []
        for pattern in checked.patterns:
            nodes = pattern.source.preorder()
            constants.append(constants_for_immargs(pattern, nodes))
            found += untested_predicates(pattern, nodes) + self._subregisters.check(pattern)
        # A fragment may offer `imm` and `timm` as alternatives on purpose.
        if constants and all(constants):
            found += constants[0]
        return list({(each.rule, each.span): each for each in found}.values()) if found else found


def _record_order(finding: tuple[Record, Diagnostic]) -> tuple[int, int]:
    return finding[0].order()


def _as_hint(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, severity=Severity.HINT) if diagnostic.level is Severity.WARNING else diagnostic
