"""Builds a root's whole matcher for a command."""

from collections.abc import Sequence

from td_lsp.base.diagnostics import Rule
from td_lsp.changes.fixes import with_safe_fixes
from td_lsp.cli.errors import CommandError
from td_lsp.cli.options import Invocation
from td_lsp.cli.output import print_findings
from td_lsp.cli.progress import Progress
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.workspace.build import Build, MatcherBuilder, Refusal
from td_lsp.workspace.checking.findings import has_errors
from td_lsp.workspace.checking.surroundings import surroundings_of


def build_matcher(
    invocation: Invocation, options: MatcherOptions | None = None, unsaid: Sequence[Rule] = ()
) -> Build | None:
    """Prints the errors, and returns None if there are any.

    Without options the table is only looked at, so fields that it does not need stay unread, and warnings unsaid.
    """
    project, is_for_reading = invocation.project, options is None
    try:
        with Progress() as progress:
            builder = MatcherBuilder(project, invocation.files, invocation.cache)
            built = builder.build(progress.update, is_for_reading, options or MatcherOptions())
    except Refusal as refusal:
        raise CommandError(str(refusal)) from refusal
    diagnostics = [diagnostic for diagnostic in built.diagnostics if diagnostic.rule not in unsaid]
    diagnostics = with_safe_fixes(built.program, built.outline, surroundings_of(project, built.outline), diagnostics)
    findings = invocation.findings(built.outline, diagnostics, keep_errors=True)
    has_failed = built.has_errors or has_errors(findings)
    if has_failed or not is_for_reading:
        print_findings(findings)
    return None if has_failed else built
