"""`td-lsp matcher`"""

import argparse
import os

from td_lsp.base.rules.language import UNUSED_TEMPLATE_ARGUMENT
from td_lsp.cli.building import build_matcher
from td_lsp.cli.errors import UsageError
from td_lsp.cli.options import add_project_options, open_project
from td_lsp.cli.output import protect_inputs, write_output
from td_lsp.cli.progress import Progress
from td_lsp.isel.matcher.options import MatcherOptions
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.storage.paths import canonical


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a root, or a file that one includes")
    add_project_options(parser)
    parser.add_argument("-o", dest="output", metavar="PATH", help="write there instead of to stdout")
    parser.add_argument("-d", dest="depfile", metavar="PATH", help="write a Make rule that lists the included files")
    switches = {
        "write-if-changed": "leave the output and its time stamp alone if it would stay the same",
        "omit-comments": "write no comments in the table",
        "instrument-coverage": "make the selector print each pattern that it uses",
        "no-warn-on-unused-template-args": "leave out the warnings of unused template arguments",
    }
    for name, summary in switches.items():
        parser.add_argument(f"--{name}", action="store_true", help=summary)
    # LLVM's build passes these, which make no difference to the matcher.
    long_strings = [f"--long-string-literals{value}" for value in ("", "=0", "=1", "=false", "=true")]
    parser.add_argument("--gen-dag-isel", *long_strings, action="store_true", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    if arguments.depfile and arguments.output in (None, "-"):
        raise UsageError("the option -d must be used together with -o")
    invocation = open_project(arguments, arguments.file)
    options = MatcherOptions(comments=not arguments.omit_comments, coverage=arguments.instrument_coverage)
    unsaid = [UNUSED_TEMPLATE_ARGUMENT] if arguments.no_warn_on_unused_template_args else []
    built = build_matcher(invocation, options, unsaid)
    if built is None:
        return 1
    protect_inputs([arguments.output, arguments.depfile], built.outline.sources)
    includes = _spell_includes(built.outline, arguments.include_dirs)
    spellings = {canonical(arguments.file): arguments.file} | {path: spelt for spelt, path in includes.items()}
    with Progress() as progress:
        chunks = built.text(progress.update if arguments.output else None, spellings)
        write_output(arguments.output, chunks, arguments.write_if_changed)
    if arguments.depfile:
        # A discovered root is as much an input as its includes.
        root = {invocation.project.root} - {canonical(arguments.file)}
        write_output(arguments.depfile, " ".join([f"{arguments.output}:", *sorted({*includes, *root})]) + "\n")
    return 0


def _spell_includes(outline: Outline, include_dirs: list[str]) -> dict[str, str]:
    """Maps each included file, as llvm-tblgen would name it, to its path. It keeps the spelling of the `-I` folder."""
    paths: dict[str, str] = {}
    for link in outline.includes:
        if link.target is not None:
            spellings = (os.path.join(folder, link.name) for folder in ["", *include_dirs])
            paths[next((each for each in spellings if canonical(each) == canonical(link.target)), link.target)] = (
                link.target
            )
    return paths
