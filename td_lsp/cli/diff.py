"""`td-lsp diff`"""

import argparse
from typing import Final

from td_lsp.cli.formats.changes import changes_as_json, changes_as_markdown, changes_as_text
from td_lsp.cli.options import add_project_options, open_project
from td_lsp.cli.output import print_notice, write_output
from td_lsp.cli.progress import Progress
from td_lsp.cli.versions import open_version
from td_lsp.workspace.comparing import changes_since

_FORMATS: Final = {"text": changes_as_text, "json": changes_as_json, "markdown": changes_as_markdown}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a root, or a file that one includes")
    add_project_options(parser)
    parser.add_argument(
        "--against", metavar="REV", default="HEAD", help="a git revision, or a folder with a copy (default: HEAD)"
    )
    parser.add_argument("--format", choices=list(_FORMATS), default="text", help="how to print (default: text)")
    parser.add_argument("--exit-code", action="store_true", help="exit with 1 unless there is no change in meaning")


def run(arguments: argparse.Namespace) -> int:
    invocation = open_project(arguments, arguments.file)
    print_notice(invocation.project.release_doubt)
    earlier = open_version(invocation, arguments.against)
    with Progress() as progress:
        comparison = changes_since(invocation.project, invocation.files, earlier, invocation.cache, progress.update)
    write_output(None, _FORMATS[arguments.format](comparison))
    return int(arguments.exit_code and not comparison.is_same)
