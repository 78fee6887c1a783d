"""What the commands that read a DAG log share."""

import argparse
import sys

from td_lsp.base.text import SourceText, decode
from td_lsp.cli.errors import CommandError, UsageError
from td_lsp.cli.output import print_findings, write_output
from td_lsp.isel.debugger.dag import Dag
from td_lsp.isel.debugger.drawing import GraphvizFailed, to_svg
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.logs.origin import Origin
from td_lsp.isel.debugger.logs.reader import read_log
from td_lsp.isel.debugger.logs.stages import STAGES
from td_lsp.workspace.checking.findings import Finding


def add_log_options(parser: argparse.ArgumentParser) -> None:
    stage_help = f"one of {', '.join(STAGES)}; by default, the last before selection"
    parser.add_argument("--stage", choices=STAGES, metavar="STAGE", help=stage_help)
    parser.add_argument("--block", metavar="TEXT", help="only the blocks whose heading has TEXT, such as %%bb.1")


def open_log(path: str) -> SourceText:
    if path == "-":
        return decode("<stdin>", sys.stdin.buffer.read())
    try:
        with open(path, "rb") as stream:
            return decode(path, stream.read())
    except OSError as error:
        raise UsageError(f"cannot read '{path}': {error.strerror}") from error


def read_dags(path: str, arguments: argparse.Namespace) -> tuple[list[Dag], Origin]:
    """Prints the lines that can't be read, and returns the DAGs that the options pick, and what made them."""
    log = read_log(open_log(path))
    print_findings([Finding(each.rule, each.level, each.span.locate(), each.message) for each in log.problems])
    if not log.dags:
        raise CommandError(f"no DAG can be read from '{path}'")
    try:
        return log.pick(arguments.stage, arguments.block), log.origin
    except BadQuestion as error:
        raise CommandError(str(error)) from error


def write_drawing(path: str | None, dot: str) -> None:
    """Writes SVG if the path ends in `.svg`, and DOT otherwise."""
    try:
        drawing = to_svg(dot) if path and path.lower().endswith(".svg") else dot
    except GraphvizFailed as error:
        raise CommandError(str(error)) from error
    if drawing is None:
        raise CommandError("SVG needs Graphviz's `dot` on PATH: install it, or write a .dot file")
    write_output(path, drawing)
