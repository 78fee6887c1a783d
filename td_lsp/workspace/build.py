"""From a root file to its whole matcher."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Change, Program
from td_lsp.analysis.program.unit import Unit
from td_lsp.backends.dag_isel import DAG_ISEL
from td_lsp.backends.shared.extensions import UNKNOWN_EXTENSION
from td_lsp.backends.shared.patterns import MACHINE_CHECKS
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.base.storage import Cache, Files
from td_lsp.base.text import encode
from td_lsp.checks.batch import Batch
from td_lsp.checks.protocol import Backend, Run
from td_lsp.isel.matcher.include_file import include_file
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.isel.matcher.pipeline import build_table
from td_lsp.isel.matcher.table import Table
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.machine.target import Target
from td_lsp.releases.profile import EXACT
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.checking.second_core import Job, SharedChecks
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.atomic_file import replacing

Progress = Callable[[str, float], None]
"""Hears the stage and the fraction of the whole that is done. It may raise to cancel."""

_DEFAULTS: Final = MatcherOptions()
_STEPS_PER_REPORT: Final = 200
_FEWEST_RECORDS_FOR_A_HELPER: Final = 5_000


class Refusal(Exception):
    """No matcher can be built, for a cause that has no place in a file."""


@dataclass(frozen=True)
class BuildStage:
    name: str
    start: float
    end: float

    def reporter(self, progress: Progress | None) -> Callable[[float], None]:
        def report(fraction: float) -> None:
            if progress is not None:
                progress(self.name, self.start + fraction * (self.end - self.start))

        return report


_RECORDS: Final = BuildStage("Making records", 0.0, 0.25)
_MACHINE: Final = BuildStage("Checking the machine", 0.25, 0.35)
_PATTERNS: Final = BuildStage("Checking patterns", 0.35, 0.6)
_TABLE: Final = BuildStage("Building the matcher", 0.6, 0.8)
_FIELDS: Final = BuildStage("Checking fields", 0.8, 0.9)
_TEXT: Final = BuildStage("Writing the matcher", 0.9, 1.0)


@dataclass(frozen=True)
class Build:
    outline: Outline
    program: Program
    target: Target
    patterns: PatternChecker
    diagnostics: list[Diagnostic]
    """As found, without the outline's own."""
    table: Table | None
    """None if there are errors. Turning a rule off hides its errors, but does not make the matcher right."""

    @property
    def has_errors(self) -> bool:
        return self.table is None

    def text(self, progress: Progress | None = None, spellings: Mapping[str, str] | None = None) -> Iterator[str]:
        """Yields the `.inc` file in chunks."""
        if self.table is None:
            raise Refusal("The target has errors, so it has no matcher.")
        return include_file(self.table, spellings, _TEXT.reporter(progress))

    def write(self, path: str, progress: Progress | None = None) -> None:
        """Replaces a file with the matcher. If that fails or is cancelled, the file stays as it was."""
        chunks = self.text(progress)
        with replacing(path) as output:
            for chunk in chunks:
                output.write(encode(chunk))


class MatcherBuilder:
    """Makes the records, checks them, and builds the table. If it `is_edited`, it can do so again for new text."""

    def __init__(self, project: Project, files: Files, cache: Cache | None, is_edited: bool = False) -> None:
        if project.release_doubt:
            raise Refusal(f"{project.release_doubt} To build its matcher anyway, name a release with --llvm-version.")
        if project.llvm_version not in EXACT:
            raise Refusal(
                f"td-lsp checks LLVM {project.llvm_version}, but has matchers only for {EXACT[0]} to {EXACT[-1]}."
            )
        self._project = project
        self._reader = project.outline_reader(files, cache)
        self._program = Program(project.release, project.limits, True, is_edited)
        self._target = Target(self._program, project.release)
        self._machine_checks = batch_for(self._target, Backend(DAG_ISEL.flag, MACHINE_CHECKS))
        self._pattern_checks = Batch(self._target)
        self._pattern_checks.add_run(Run(DAG_ISEL, {}), [self._machine_checks])
        self._unchecked: list[Unit] = []
        """Those that are not known to pass the checks of the language."""

    def build(
        self, progress: Progress | None = None, language_checked: bool = False, options: MatcherOptions = _DEFAULTS
    ) -> Build:
        """`language_checked` says that these very files are known to pass the checks that read every field."""
        program, target = self._program, self._target
        outline = self._reader.read()
        run_statements(program, outline, _RECORDS.reporter(progress))
        if reason := program.why_incomplete():
            raise Refusal(f"{reason} So it builds no matcher.")
        change = program.take_change()
        unchecked = [] if language_checked else self._to_be_checked(change)
        machine = self._machine_job(change, progress)
        use_helper = sum(len(unit.records) for unit in unchecked) >= _FEWEST_RECORDS_FOR_A_HELPER
        with SharedChecks([machine, *(unit.check for unit in unchecked)], use_helper) as shared:
            found = run_checks(self._pattern_checks, change, _PATTERNS.reporter(progress))
            found = shared.result(0) + found
            if unknown := next((each for each in found if each.rule is UNKNOWN_EXTENSION), None):
                raise Refusal(f"{unknown.message}. The matcher may depend on it, so td-lsp builds none.")
            deque(change.free_the_dead(), 0)
            known = [*outline.diagnostics, *(each for unit in program.units for each in unit.diagnostics)]
            table = None if any_error(known) or any_error(found) else self._table(options, progress, found)
            results = shared.results(1, _FIELDS.reporter(progress))
        self._unchecked = [unit for unit, result in zip(unchecked, results, strict=True) if result]
        found = [each for result in results for each in result] + found
        if any_error(known) or any_error(found):
            table = None
            self._unchecked = unchecked  # One error may have silenced others.
        elif table is None:
            root = self._project.root
            raise Refusal(f"No 'Target' subclasses defined: {root} describes no target, so it has no matcher.")
        return Build(outline, program, target, target.model(PatternChecker), found, table)

    def _machine_job(self, change: Change, progress: Progress | None) -> Job:
        if self._program.is_edited:
            # What the helper works out is lost, and the next build needs these checks as they stand.
            return run_checks(self._machine_checks, change, _MACHINE.reporter(progress)).copy
        # The checks of the language come next, and read the same fields.
        return partial(run_checks, self._machine_checks, change, _MACHINE.reporter(None), forgets=False)

    def _to_be_checked(self, change: Change) -> list[Unit]:
        """Another process may have checked a unit, and then nobody knows which names its unread fields look up."""
        if any(_has_names(unit) for unit in [*change.added, *change.removed]):
            return list(self._program.units)
        return sorted((unit for unit in self._unchecked + change.added if unit.alive), key=lambda unit: unit.position)

    def _table(self, options: MatcherOptions, progress: Progress | None, found: list[Diagnostic]) -> Table | None:
        if not self._target.exists():
            return None
        try:
            matchable = self._target.model(MatchablePatterns).all_patterns()
            return build_table(matchable, self._target.model(PatternChecker), options, _TABLE.reporter(progress))
        except Fault as fault:
            found.append(fault.diagnostic)
            return None


def _has_names(unit: Unit) -> bool:
    return bool(unit.definitions) or not all(record.is_anonymous for record in unit.records)


def run_statements(program: Program, outline: Outline, report: Callable[[float], None]) -> None:
    program.update(outline.pieces)
    done = 0
    while program.step():
        if done % _STEPS_PER_REPORT == 0:
            report(program.progress())
        done += 1


def batch_for(target: Target, backend: Backend) -> Batch:
    batch = Batch(target)
    batch.add_run(Run(backend, {}), [])
    return batch


def run_checks(batch: Batch, change: Change, report: Callable[[float], None], forgets: bool = True) -> list[Diagnostic]:
    units = batch.take(change)
    for position, unit in enumerate(units):
        while not batch.is_checked(unit):
            report(position / len(units))
            batch.check_some(unit)
        if forgets:
            unit.forget()
    while batch.has_whole_left():
        batch.step_whole()
    return batch.diagnostics()


def any_error(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.level is Severity.ERROR for diagnostic in diagnostics)
