"""`td-lsp graph`"""

import argparse

from td_lsp.cli.logs import add_log_options, read_dags, write_drawing
from td_lsp.cli.output import print_notice
from td_lsp.isel.debugger.drawing import dag_to_dot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="what llc printed, or - for stdin")
    add_log_options(parser)
    parser.add_argument("-o", dest="output", metavar="PATH", help="write there instead of to stdout; SVG for *.svg")


def run(arguments: argparse.Namespace) -> int:
    (first, *others), _ = read_dags(arguments.log, arguments)
    if others:
        print_notice(f"drawing `{first.title}`, the first of {len(others) + 1} DAGs; --block picks another")
    write_drawing(arguments.output, dag_to_dot(first))
    return 0
