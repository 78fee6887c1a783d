"""From a root file to its whole matcher."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.backends.dag_isel import DAG_ISEL
from td_lsp.backends.shared.extensions import UNKNOWN_EXTENSION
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
from td_lsp.workspace.checking.second_core import SharedChecks
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.atomic_file import replacing

Progress = Callable[[str, float], None]
"""Hears the stage and the fraction of the whole that is done. It may raise to cancel."""

_DEFAULTS: Final = MatcherOptions()
_STEPS_PER_REPORT: Final = 200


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
_PATTERNS: Final = BuildStage("Checking patterns", 0.25, 0.6)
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


def build(
    project: Project,
    files: Files,
    cache: Cache | None,
    progress: Progress | None = None,
    language_checked: bool = False,
    options: MatcherOptions = _DEFAULTS,
) -> Build:
    """Makes the records, checks them, and builds the table.

    `language_checked` says that these very files are known to pass the checks that read every field.
    """
    if project.release_doubt:
        raise Refusal(f"{project.release_doubt} To build its matcher anyway, name a release with --llvm-version.")
    if project.llvm_version not in EXACT:
        raise Refusal(
            f"td-lsp checks LLVM {project.llvm_version}, but has matchers only for {EXACT[0]} to {EXACT[-1]}."
        )
    outline = project.outline_reader(files, cache).read()
    program = make_records(project, outline, _RECORDS.reporter(progress), True)
    if reason := program.why_incomplete():
        raise Refusal(f"{reason} So it builds no matcher.")
    target = Target(program, project.release)
    patterns = target.model(PatternChecker)
    table = None
    with SharedChecks([] if language_checked else list(program.units)) as language_checks:
        found = run_checks(target, DAG_ISEL, _PATTERNS.reporter(progress))
        known = [*outline.diagnostics, *found, *(each for unit in program.units for each in unit.diagnostics)]
        if unknown := next((each for each in found if each.rule is UNKNOWN_EXTENSION), None):
            raise Refusal(f"{unknown.message}. The matcher may depend on it, so td-lsp builds none.")
        if target.exists() and not any_error(known):
            try:
                matchable = target.model(MatchablePatterns).all_patterns()
                table = build_table(matchable, patterns, options, _TABLE.reporter(progress))
            except Fault as fault:
                found.append(fault.diagnostic)
        found = language_checks.finish(_FIELDS.reporter(progress)) + found
    if any_error(known) or any_error(found):
        table = None
    elif table is None:
        raise Refusal(f"No 'Target' subclasses defined: {project.root} describes no target, so it has no matcher.")
    return Build(outline, program, target, patterns, found, table)


def make_records(project: Project, outline: Outline, report: Callable[[float], None], exact: bool) -> Program:
    program = Program(project.release, project.limits, exact)
    program.update(outline.pieces)
    done = 0
    while program.step():
        if done % _STEPS_PER_REPORT == 0:
            report(min(done / len(outline.pieces), 1.0))
        done += 1
    return program


def run_checks(target: Target, backend: Backend, report: Callable[[float], None]) -> list[Diagnostic]:
    batch = Batch(target)
    batch.add_run(Run(backend, {}), [])
    units = batch.take(target.program.take_change())
    for position, unit in enumerate(units):
        while not batch.is_checked(unit):
            report(position / len(units))
            batch.check_some(unit)
    while batch.has_whole_left():
        batch.step_whole()
    return batch.diagnostics()


def any_error(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.level is Severity.ERROR for diagnostic in diagnostics)
