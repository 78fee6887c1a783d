"""`td-lsp find`"""

import argparse
import json

from td_lsp.analysis.program.program import Program
from td_lsp.base.markup import log_text, terminal_line
from td_lsp.changes.fixes import with_safe_fixes
from td_lsp.cli.errors import CommandError, UsageError
from td_lsp.cli.options import Invocation, add_project_options, open_project
from td_lsp.cli.output import print_findings, print_notice, write_output
from td_lsp.cli.progress import Progress
from td_lsp.ide.search.queries import KINDS, find
from td_lsp.ide.search.results import BadQuery, hits_text
from td_lsp.machine.target import Target
from td_lsp.workspace.checking.findings import Finding, has_errors
from td_lsp.workspace.checking.surroundings import surroundings_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a root, or a file that one includes")
    add_project_options(parser)
    query = parser.add_mutually_exclusive_group(required=True)
    query.add_argument("--encoding", metavar="WORD", help="the instructions that this word, or these bytes, may be")
    query.add_argument("--mnemonic", metavar="NAME", help="the instructions and aliases so spelt; * is a wildcard")
    query.add_argument("--dag", metavar="DAG", help="the patterns that select a dag, as in '(add x, (shl y, c))'")
    query.add_argument("--unselected", action="store_const", const="", help="the instructions that no pattern selects")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(arguments: argparse.Namespace) -> int:
    invocation = open_project(arguments, arguments.file)
    print_notice(invocation.project.release_doubt)
    target, findings = load_target(invocation)
    print_findings(findings)
    if not target.exists():
        raise CommandError(f"{invocation.project.root} describes no target, so it has no instructions")
    kind = next(kind for kind in KINDS if getattr(arguments, kind) is not None)
    try:
        with Progress() as progress:
            text, cache = getattr(arguments, kind), invocation.cache
            answer = find(target, kind, text, cache, lambda done: progress.update("Checking patterns", done))
    except BadQuery as error:
        raise UsageError(str(error)) from error
    if arguments.format == "json":
        write_output(None, json.dumps([hit.as_json() for hit in answer.hits], indent=2) + "\n")
    else:
        write_output(None, [log_text(terminal_line(line)) + "\n" for line in hits_text(answer.hits).lines])
        print_notice(None if answer.hits else "nothing found")
    print_notice(answer.warning, "warning")
    return int(bool(findings or answer.warning))


def load_target(invocation: Invocation) -> tuple[Target, list[Finding]]:
    """Makes the records, but reads no field. Also returns the errors that this met."""
    project = invocation.project
    outline = invocation.read_outline()
    program = Program(project.release, project.limits, False)
    program.update(outline.pieces)
    with Progress() as progress:
        done = 0
        while program.step():
            done += 1
            progress.update("Listing records", done, len(outline.pieces))
    diagnostics = with_safe_fixes(
        program,
        outline,
        surroundings_of(project, outline),
        [each for unit in program.units for each in unit.diagnostics],
    )
    findings = invocation.findings(outline, diagnostics, keep_errors=True)
    return Target(program, project.release), [finding for finding in findings if has_errors([finding])]
