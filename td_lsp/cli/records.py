"""`td-lsp records`"""

import argparse
import re
from collections.abc import Iterator

from td_lsp.analysis.program.program import Program
from td_lsp.analysis.records.printing import show_record
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.text import encode
from td_lsp.changes.fixes import with_safe_fixes
from td_lsp.cli.errors import CommandError
from td_lsp.cli.options import add_project_options, open_project
from td_lsp.cli.output import print_findings, print_notice, protect_inputs, write_output
from td_lsp.cli.progress import Progress
from td_lsp.workspace.checking.findings import has_errors
from td_lsp.workspace.checking.surroundings import surroundings_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a root, or a file that one includes")
    add_project_options(parser)
    parser.add_argument("-o", dest="output", metavar="PATH", help="write there instead of to stdout")
    parser.add_argument("--name", metavar="REGEX", type=_regex, help="write only the defs whose name has a match")


def _regex(word: str) -> re.Pattern[str]:
    try:
        return re.compile(word)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"invalid regular expression: {error}") from error


def run(arguments: argparse.Namespace) -> int:
    invocation = open_project(arguments, arguments.file)
    project = invocation.project
    print_notice(project.release_doubt)
    outline = invocation.read_outline()
    protect_inputs([arguments.output], outline.sources)
    program = Program(project.release, project.limits, True)
    program.update(outline.pieces)
    with Progress() as progress:
        diagnostics = _evaluate(program, len(outline.pieces), progress)
    findings = invocation.findings(
        outline, with_safe_fixes(program, outline, surroundings_of(project, outline), diagnostics), keep_errors=True
    )
    print_findings(findings)
    if has_errors(findings):
        return 1
    if reason := program.why_incomplete():
        raise CommandError(reason)
    chosen = [record for record in program.records() if arguments.name is None or arguments.name.search(record.name)]
    chosen.sort(key=lambda record: encode(record.name))
    with Progress() as progress:
        write_output(arguments.output, _printed(chosen, progress if arguments.output else None))
    return 0


def _evaluate(program: Program, count: int, progress: Progress) -> list[Diagnostic]:
    done = 0
    while program.step():
        done += 1
        progress.update("Listing records", done, count)
    diagnostics: list[Diagnostic] = []
    for done, unit in enumerate(program.units):
        diagnostics += unit.check()
        progress.update("Reading fields", done, count)
    return diagnostics


def _printed(records: list[Record], progress: Progress | None) -> Iterator[str]:
    yield "------------- Defs -----------------\n"
    for done, record in enumerate(records):
        yield f"def {show_record(record)}"
        if progress is not None:
            progress.update("Writing records", done, len(records))
