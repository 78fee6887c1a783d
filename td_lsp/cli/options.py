"""The options of the commands that read `.td` files, and the project that they name."""

import argparse
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.cli.errors import UsageError as UsageError
from td_lsp.cli.output import print_notice
from td_lsp.releases.profile import RELEASES
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.checking.report import Reporter
from td_lsp.workspace.discovery.roots import Discovery
from td_lsp.workspace.project import Project
from td_lsp.workspace.settings.model import Settings
from td_lsp.workspace.storage.cache import DiskCache
from td_lsp.workspace.storage.files import DiskFiles
from td_lsp.workspace.storage.paths import canonical

_MACRO_NAME: Final = re.compile(r"[A-Za-z_]\w*", re.ASCII)


@dataclass(frozen=True)
class Invocation:
    project: Project
    files: DiskFiles
    cache: DiskCache
    setup_problems: list[Diagnostic]

    def findings(self, outline: Outline, diagnostics: Iterable[Diagnostic], keep_errors: bool = False) -> list[Finding]:
        reporter = Reporter.of(self.project, self.files, self.cache, keep_errors)
        return reporter.report(outline, [*self.setup_problems, *diagnostics])

    def read_outline(self) -> Outline:
        return self.project.outline_reader(self.files, self.cache).read()


def add_project_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-I",
        dest="include_dirs",
        metavar="DIR",
        action="append",
        default=[],
        help="search DIR for includes; with any -I, FILE is the root and nothing is discovered",
    )
    parser.add_argument(
        "-D", dest="defines", metavar="NAME", action="append", default=[], type=_macro_name, help="define a macro"
    )
    parser.add_argument(
        "--llvm-version",
        metavar="N",
        type=int,
        choices=sorted(RELEASES),
        help=f"follow this release ({min(RELEASES)} to {max(RELEASES)}), not that of the tree",
    )


def _macro_name(word: str) -> str:
    if not _MACRO_NAME.fullmatch(word):
        raise argparse.ArgumentTypeError(f"invalid macro name {word!r}")
    return word


def open_project(arguments: argparse.Namespace, file: str) -> Invocation:
    return _open(arguments, [file], None)[0]


def open_builds(arguments: argparse.Namespace, paths: list[str], backends: Sequence[str] = ()) -> list[Invocation]:
    """Takes in every root of the files' builds, with its runs of llvm-tblgen."""
    return _open(arguments, paths, tuple(backends))


def _open(arguments: argparse.Namespace, paths: list[str], backends: tuple[str, ...] | None) -> list[Invocation]:
    """Returns one invocation for each root that the files belong to, and prints what is unusual about its set-up."""
    for path in paths:
        if not os.path.isfile(path):
            raise UsageError(f"cannot read '{path}': {'not a file' if os.path.exists(path) else 'no such file'}")
    settings = Settings(defines=tuple(arguments.defines), llvm_version=arguments.llvm_version, backends=backends or ())
    here = canonical(os.getcwd())
    discovery = Discovery(DiskFiles(), [here], settings)
    is_explicit = bool(arguments.include_dirs)
    if is_explicit:
        # llvm-tblgen tries the current folder before any -I.
        projects = [discovery.explicit(path, [here, *arguments.include_dirs]) for path in paths]
        if backends is not None:
            projects = [each for project in projects for each in discovery.with_runs(project)]
    elif backends is None:
        projects = [discovery.project_for(path) for path in paths]
    else:
        projects = [project for path in paths for project in discovery.checked_projects(path)]
    for fault in dict.fromkeys(fault for project in projects for fault in project.setup_faults):
        print_notice(fault, "warning")
    for note in dict.fromkeys(note for project in projects for note in project.notes):
        print_notice(note)
    cache = DiskCache()
    return [
        Invocation(project, DiskFiles(project.limits), cache, discovery.problems(project.root, is_explicit))
        for project in dict.fromkeys(projects)
    ]
