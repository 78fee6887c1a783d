"""`td-lsp check`"""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import Final

from td_lsp.base.diagnostics import Severity
from td_lsp.cli.formats.focus import named_files_first
from td_lsp.cli.formats.machine import format_github, format_json, format_sarif
from td_lsp.cli.formats.text import format_text
from td_lsp.cli.options import Invocation, add_project_options, open_builds
from td_lsp.cli.output import print_notice, uses_colour, write_output
from td_lsp.cli.progress import Progress
from td_lsp.cli.versions import open_version
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.findings import Finding, distinct, has_errors
from td_lsp.workspace.checking.novelty import new_findings
from td_lsp.workspace.project import Project
from td_lsp.workspace.settings.reader import SettingError, backend_flags
from td_lsp.workspace.storage.other_versions import SwitchedFiles

_FORMATS: Final[dict[str, Callable[[Sequence[Finding]], str]]] = {
    "text": lambda findings: format_text(findings, uses_colour(sys.stdout)),
    "json": format_json,
    "sarif": format_sarif,
    "github": format_github,
}
_FORMATS_FOR_PEOPLE: Final = ("text", "github")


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
    parser.add_argument(
        "--since", metavar="REV", help="leave out the warnings and hints that this git revision, or folder, has too"
    )
    parser.add_argument("--all", action="store_true", help="also print the warnings and hints of other files")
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
    earlier: list[Finding] = []
    findings: list[Finding] = []
    for invocation in invocations:
        before, now = _check(invocation, arguments.since)
        earlier += before
        findings += now
    findings = distinct(findings)  # Roots share headers, and a fault there is printed once.
    shown = findings
    if arguments.since is not None:
        shown = new_findings(distinct(earlier), findings)
        print_notice(_old_errors(findings, shown, arguments.since))
        if arguments.format in _FORMATS_FOR_PEOPLE:
            shown = distinct(shown + [each for each in findings if each.severity is Severity.ERROR])
    write_output(None, _formatted(shown, arguments))
    return int(has_errors(findings))


def _check(invocation: Invocation, since: str | None) -> tuple[list[Finding], list[Finding]]:
    """Returns the findings at that revision, if any is given, and today's. What the two share is checked once."""
    earlier: list[Finding] = []
    if since is None:
        checker = Checker(invocation.project, invocation.files, invocation.cache, exact=True)
    else:
        files = SwitchedFiles(invocation.files)
        files.other = open_version(invocation, since)
        checker = Checker(invocation.project, files, invocation.cache)
        _finish(checker)
        earlier = invocation.findings(checker.outline, checker.diagnostics(shows_fixes=False))
        files.other = None
        checker.update()
    _finish(checker)
    print_notice(_what_was_checked(invocation.project, checker.backends()))
    for pause in checker.pauses():
        print_notice(pause)
    return earlier, invocation.findings(checker.outline, checker.diagnostics())


def _finish(checker: Checker) -> None:
    with Progress() as progress:
        while checker.step():
            if progress.is_due():
                progress.update(*checker.progress())


def _old_errors(findings: list[Finding], new: list[Finding], since: str) -> str | None:
    all_errors, new_errors = (sum(each.severity is Severity.ERROR for each in some) for some in (findings, new))
    count = all_errors - new_errors
    errors = "1 error was" if count == 1 else f"{count} errors were"
    return f"{errors} there at {since} already, so the build fails even without new ones" if count else None


def _formatted(findings: list[Finding], arguments: argparse.Namespace) -> str:
    write = _FORMATS[arguments.format]
    if arguments.format not in _FORMATS_FOR_PEOPLE:
        return write(findings)
    shown, rest = named_files_first(findings, arguments.files, arguments.all or arguments.since is not None)
    return write(shown) + (f"{rest}\n" if rest else "")


def _what_was_checked(project: Project, backends: list[str]) -> str | None:
    if not backends:
        return None
    roots = [project.root, project.extension.root] if project.extension else [project.root]
    checked = f"checked {' and '.join(map(os.path.basename, roots))} for {', '.join(backends)}"
    return checked if project.backends else f"{checked} alone, since no CMakeLists.txt beside it lists its back ends"
