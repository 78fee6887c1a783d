"""Builds a root's whole matcher for a command."""

from td_lsp.cli.errors import CommandError
from td_lsp.cli.options import Invocation
from td_lsp.cli.output import print_findings
from td_lsp.cli.progress import Progress
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.workspace.build import Build, Refusal, build
from td_lsp.workspace.findings import has_errors
from td_lsp.workspace.report import Reporter


def build_matcher(
    invocation: Invocation, options: MatcherOptions | None = None, shows_warnings: bool = False
) -> Build | None:
    """Prints the errors, and returns None if there are any."""
    project = invocation.project
    try:
        with Progress() as progress:
            built = build(
                project, invocation.files, invocation.cache, progress.update, options=options or MatcherOptions()
            )
    except Refusal as refusal:
        raise CommandError(str(refusal)) from refusal
    diagnostics = [*invocation.discovery.problems(), *built.diagnostics]
    findings = Reporter(project.rules, project.include_dirs, keep_errors=True).report(built.outline, diagnostics)
    has_failed = built.has_errors or has_errors(findings)
    if has_failed or shows_warnings:
        print_findings(findings)
    return None if has_failed else built
