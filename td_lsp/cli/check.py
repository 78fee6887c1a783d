"""`td-lsp check`"""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Final

from td_lsp.cli.formats.machine import format_github, format_json, format_sarif
from td_lsp.cli.formats.text import format_text
from td_lsp.cli.options import Invocation, add_project_options, open_projects
from td_lsp.cli.output import print_notice, uses_colour, write_output
from td_lsp.cli.progress import Progress
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.findings import Finding, has_errors

_FORMATS: Final[dict[str, Callable[[Sequence[Finding]], str]]] = {
    "text": lambda findings: format_text(findings, uses_colour(sys.stdout)),
    "json": format_json,
    "sarif": format_sarif,
    "github": format_github,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", help="a root, or a file that one includes")
    add_project_options(parser)
    parser.add_argument(
        "--backend",
        dest="backends",
        metavar="FLAGS",
        action="append",
        help="check this run of llvm-tblgen, as in --backend='-gen-asm-writer -asmwriternum=1'; may be repeated",
    )
    parser.add_argument("--format", choices=list(_FORMATS), default="text", help="how to print (default: text)")


def run(arguments: argparse.Namespace) -> int:
    invocations = open_projects(arguments, arguments.files)
    if backends := tuple(arguments.backends or ()):
        invocations = [replace(each, project=replace(each.project, backends=backends)) for each in invocations]
    for notice in dict.fromkeys(invocation.project.release_doubt for invocation in invocations):
        print_notice(notice)
    # Roots share headers, and a fault there is printed once.
    distinct: dict[object, Finding] = {}
    for invocation in invocations:
        for finding in _check(invocation):
            distinct.setdefault(finding.order(), finding)
    findings = sorted(distinct.values(), key=Finding.order)
    write_output(None, _FORMATS[arguments.format](findings))
    return int(has_errors(findings))


def _check(invocation: Invocation) -> list[Finding]:
    checker = Checker(invocation.project, invocation.files, invocation.cache, exact=True)
    with Progress() as progress:
        while checker.step():
            if progress.is_due():
                progress.update(*checker.progress())
    return invocation.findings(checker.outline, checker.diagnostics())
