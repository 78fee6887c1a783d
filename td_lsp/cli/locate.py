"""`td-lsp locate`"""

import argparse

from td_lsp.base.markup import log_text
from td_lsp.cli.building import build_matcher
from td_lsp.cli.errors import CommandError, UsageError
from td_lsp.cli.logs import open_log
from td_lsp.cli.options import add_project_options, open_project
from td_lsp.cli.output import print_notice, write_output
from td_lsp.ide.views.debugger_report import annotated_text, spots_text
from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.isel.debugger.indexes import Locator, mismatch_warning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a root, or a file that one includes")
    indexes = parser.add_argument("indexes", metavar="INDEX", type=int, nargs="+", default=[], help="as in llc's trace")
    # With `nargs="*"`, argparse would reject indexes that follow an option.
    indexes.required = False
    add_project_options(parser)
    parser.add_argument("--log", metavar="LOG", help="annotate every index in this trace, or in stdin for -")


def run(arguments: argparse.Namespace) -> int:
    if bool(arguments.indexes) == bool(arguments.log):
        raise UsageError("give either indexes or --log")
    invocation = open_project(arguments, arguments.file)
    log = open_log(arguments.log) if arguments.log else None
    built = build_matcher(invocation)
    if built is None or built.table is None:
        return 1
    locator = Locator(built.table)
    if log is not None:
        annotations = locator.annotate(log)
        write_output(None, log_text(annotated_text(annotations).text))
        print_notice(mismatch_warning(annotations))
        return 0
    for index in arguments.indexes:
        try:
            spot = locator.locate(index)
        except BadQuestion as error:
            raise CommandError(f"{error}, so the log can't be from this table") from error
        write_output(None, log_text(spots_text([spot]).text))
        if spot.start != index:
            print_notice(f"no step begins at {index}, so a log that names it can't be from this table")
    return 0
