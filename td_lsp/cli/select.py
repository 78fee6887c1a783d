"""`td-lsp select`"""

import argparse
import json
import os
from collections.abc import Iterable

from td_lsp.analysis.records.record import Record
from td_lsp.base.markup import log_text
from td_lsp.cli.building import build_matcher
from td_lsp.cli.errors import UsageError
from td_lsp.cli.logs import add_log_options, read_dags, write_drawing
from td_lsp.cli.options import add_project_options, open_project
from td_lsp.cli.output import write_output
from td_lsp.ide.views import debugger_report as report
from td_lsp.ide.views.debugger_patterns import records_at
from td_lsp.isel.debugger.cover import Questions
from td_lsp.isel.debugger.debugger import Debugger
from td_lsp.isel.debugger.drawing import dag_to_dot
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.workspace.build import Build
from td_lsp.workspace.storage.paths import canonical


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a root, or a file that one includes")
    add_project_options(parser)
    parser.add_argument("--dag", required=True, metavar="LOG", help="what llc printed, or - for stdin")
    add_log_options(parser)
    parser.add_argument("--features", metavar="+A,+B", help="these are on, with those they imply, and all others off")
    parser.add_argument("--mcpu", metavar="NAME", help="the processor, in place of the one that the log names")
    parser.add_argument("--node", metavar="ID", help="explain only this node")
    why_not = "say why this pattern is not chosen: the name of a def, or FILE:LINE"
    parser.add_argument("--why-not", metavar="PATTERN", help=why_not)
    parser.add_argument("--trace", action="store_true", help="print the walk as -debug-only=isel does")
    parser.add_argument("--graph", metavar="PATH", help="draw the first DAG, shaded by pattern; SVG for *.svg")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(arguments: argparse.Namespace) -> int:
    invocation = open_project(arguments, arguments.file)
    dags, origin = read_dags(arguments.dag, arguments)
    built = build_matcher(invocation)
    if built is None or built.table is None:
        return 1
    debugger = Debugger(built.table)
    try:
        patterns = debugger.variants_of(_named_records(built, arguments.why_not)) if arguments.why_not else []
        questions = Questions(arguments.node, arguments.trace, patterns, arguments.features, arguments.mcpu)
        selection = debugger.select(dags, origin, questions)
    except BadQuestion as error:
        raise UsageError(str(error)) from error
    if arguments.format == "json":
        write_output(None, json.dumps(report.replay_json(selection), indent=2) + "\n")
    else:
        write_output(None, log_text((report.answers_text if patterns else report.replay_text)(selection).text))
    if arguments.graph:
        write_drawing(arguments.graph, dag_to_dot(selection.replays[0].dag, selection.replays[0].groups))
    return 0


def _named_records(built: Build, name: str) -> Iterable[Record]:
    file, _, line = name.rpartition(":")
    if not file or not line.isdecimal():
        record = built.program.find_record(name)
        if record is None:
            raise BadQuestion(f"no def is named `{name}`")
        return [record, *built.patterns.selecting(record)] if record.derives("Instruction") else [record]
    # Reports name a file without its folder.
    sources = built.outline.sources
    path = next((each for each in sources if each == canonical(file) or os.path.basename(each) == file), None)
    if path is None:
        raise BadQuestion(f"the target does not include '{file}'")
    text = sources[path].line_text(int(line) - 1) if 0 < int(line) <= len(sources[path].line_starts()) else ""
    offset = sources[path].offset(int(line) - 1, len(text) - len(text.lstrip()))
    return records_at(built.outline, built.program, path, offset)
