"""`td-lsp check`"""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import Final

from td_lsp.cli.formats.machine import format_github, format_json, format_sarif
from td_lsp.cli.formats.text import format_text
from td_lsp.cli.options import Invocation, add_project_options, open_builds
from td_lsp.cli.output import print_notice, uses_colour, write_output
from td_lsp.cli.progress import Progress
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.findings import Finding, has_errors
from td_lsp.workspace.project import Project
from td_lsp.workspace.settings.reader import SettingError, backend_flags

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
        default=[],
        type=_flags,
        help="check this run of llvm-tblgen, as in --backend='-gen-asm-writer -asmwriternum=1'; may be repeated",
    )
    parser.add_argument("--format", choices=list(_FORMATS), default="text", help="how to print (default: text)")


def _flags(line: str) -> str:
    try:
        return backend_flags(line)
    except SettingError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(arguments: argparse.Namespace) -> int:
    invocations = open_builds(arguments, arguments.files, arguments.backends)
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
    print_notice(_what_was_checked(invocation.project, checker.backends()))
    for pause in checker.pauses():
        print_notice(pause)
    return invocation.findings(checker.outline, checker.diagnostics())


def _what_was_checked(project: Project, backends: list[str]) -> str | None:
    if not backends:
        return None
    roots = [project.root, project.extension.root] if project.extension else [project.root]
    checked = f"checked {' and '.join(map(os.path.basename, roots))} for {', '.join(backends)}"
    return checked if project.backends else f"{checked} alone, since no CMakeLists.txt beside it lists its back ends"
