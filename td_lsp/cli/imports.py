"""`td-lsp imports`"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Final

from td_lsp.base.markup import log_text, terminal_line, valid_unicode
from td_lsp.base.spans import Location, Span
from td_lsp.cli.errors import CommandError
from td_lsp.cli.formats.paths import shown_path
from td_lsp.cli.options import add_project_options, open_builds
from td_lsp.cli.output import print_findings, print_notice, write_output
from td_lsp.cli.progress import Progress
from td_lsp.ide.views.work_list import stopped_at, work_list
from td_lsp.isel.imports.verdict import Verdict
from td_lsp.workspace.build import Refusal
from td_lsp.workspace.checking.findings import has_errors
from td_lsp.workspace.imports import as_global_isel_reads, global_isel_run, survey

_MOST_PLACES: Final = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a root, or a file that one includes")
    add_project_options(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text", help="text is a work list, by cause")
    parser.add_argument("--all", action="store_true", help=f"list every place of a cause, not the first {_MOST_PLACES}")


def run(arguments: argparse.Namespace) -> int:
    builds = open_builds(arguments, [arguments.file])
    chosen = next((each for each in builds if global_isel_run(each.project)), builds[0])
    invocation = replace(chosen, project=as_global_isel_reads(chosen.project))
    print_notice(invocation.project.release_doubt, "warning")
    outline = invocation.read_outline()
    try:
        with Progress() as progress:
            surveyed = survey(invocation.project, outline, progress.update)
    except Refusal as refusal:
        raise CommandError(str(refusal)) from refusal
    findings = invocation.findings(outline, surveyed.diagnostics, keep_errors=True)
    if surveyed.verdicts is None or has_errors(findings):
        print_findings(findings)
        return 1
    if arguments.format == "json":
        write_output(None, _json(surveyed.verdicts))
    else:
        listed = work_list(surveyed.verdicts, _name_place, None if arguments.all else _MOST_PLACES)
        write_output(None, log_text("".join(f"{terminal_line(line)}\n" for line in listed.lines)))
    return 0


def _name_place(location: Location) -> str:
    return f"{shown_path(location.path)}:{location.line}:{_column(location)}"


def _column(location: Location) -> int:
    return location.source.position(location.start)[1] + 1


def _json(verdicts: list[Verdict]) -> Iterator[str]:
    """One item a line. Thousands of patterns share a place or a cause, so each of those is encoded once."""
    place, text = cache(_encode_place), cache(_encode_text)
    yield "["
    for position, verdict in enumerate(verdicts):
        record, obstacle = verdict.pattern.record, verdict.obstacle
        item = f'{place(record.span)}, "record": {text(record.label)}, "status": "{verdict.status.value}", "reason": '
        if obstacle is None:
            item += "null"
        else:
            item += f'{text(obstacle.cause)}, "remedy": {text(obstacle.remedy)}, "at": {{{place(stopped_at(verdict))}}}'
        yield f"{',' if position else ''}\n{{{item}}}"
    yield "\n]\n"


def _encode_place(span: Span) -> str:
    location = span.locate()
    return f'"file": {_encode_text(location.path)}, "line": {location.line}, "column": {_column(location)}'


def _encode_text(text: str) -> str:
    return json.dumps(valid_unicode(text))
