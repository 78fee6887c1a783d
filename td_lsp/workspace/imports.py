"""From a root file to GlobalISel's verdicts on all its patterns."""

from dataclasses import dataclass, replace
from typing import Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.program.program import Program
from td_lsp.backends.global_isel import BEFORE_IMPORT, GLOBAL_ISEL
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.changes.fixes import with_safe_fixes
from td_lsp.checks.protocol import Options, Run
from td_lsp.isel.imports.importer import Importer, distinct
from td_lsp.isel.imports.verdict import Verdict
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.machine.rejection import found_in
from td_lsp.machine.target import Target
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.build import BuildStage, Progress, Refusal, any_error, batch_for, run_checks, run_statements
from td_lsp.workspace.checking.runs import Runs
from td_lsp.workspace.checking.surroundings import surroundings_of
from td_lsp.workspace.project import Project

_RECORDS: Final = BuildStage("Making records", 0.0, 0.3)
_PATTERNS: Final = BuildStage("Checking patterns", 0.3, 0.9)


@dataclass(frozen=True)
class Survey:
    diagnostics: list[Diagnostic]
    """With only their safe fixes, and without the outline's own."""
    verdicts: list[Verdict] | None
    """None if there are errors."""


def global_isel_run(project: Project) -> Run | None:
    return next((run for run in Runs(project).known if run.backend is GLOBAL_ISEL), None)


def as_global_isel_reads(project: Project) -> Project:
    """Returns the project with the root that `-gen-global-isel` is given."""
    extension = project.extension
    if extension is None:
        return project
    return replace(project, root=extension.root, backends=extension.backends, extension=None)


def survey(project: Project, outline: Outline, progress: Progress | None = None) -> Survey:
    """Fields that no pattern needs stay unread, unless something is wrong."""
    program = Program(project.release, project.limits, False)
    run_statements(program, outline, _RECORDS.reporter(progress))
    if reason := program.why_incomplete():
        raise Refusal(f"{reason} So it can't tell what GlobalISel imports.")
    target = Target(program, project.release)
    found = run_checks(batch_for(target, BEFORE_IMPORT), program.take_change(), _PATTERNS.reporter(progress))
    known = [*outline.diagnostics, *found, *(each for unit in program.units for each in unit.diagnostics)]
    if not any_error(known) and not target.exists():
        raise Refusal(f"No 'Target' subclasses defined: {project.root} describes no target, so it has no patterns.")
    run = global_isel_run(project)
    verdicts = None if any_error(known) else _verdicts(target, {} if run is None else run.options)
    if verdicts is None:
        found = [each for unit in program.units for each in unit.check()] + found
    else:
        found = distinct([found_in(verdict.pattern.record, error) for verdict in verdicts for error in verdict.errors])
    return Survey(
        with_safe_fixes(program, outline, surroundings_of(project, outline), found), None if found else verdicts
    )


def _verdicts(target: Target, options: Options) -> list[Verdict] | None:
    """Returns None if a pattern needs a field that has an error."""
    checked = target.model(PatternChecker).checked
    if any(entry.is_faulty for entry in checked.values()):
        return None
    try:
        return target.model(Importer).verdicts([record for record, entry in checked.items() if entry.patterns], options)
    except Fault:
        return None
