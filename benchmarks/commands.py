"""Times td-lsp's commands on a target, and llvm-tblgen's."""

import json
import re
import shlex
from pathlib import Path

from benchmarks.measuring import TD_LSP, Cost, StepFailed, run
from benchmarks.places import Place
from td_lsp.base.limits import Limits
from td_lsp.base.text import SourceText
from td_lsp.releases.profile import DEFAULT
from td_lsp.syntax.outline import OutlineReader
from td_lsp.workspace.discovery.build_list import BUILD_LIST_NAME, read_build_list
from td_lsp.workspace.storage.files import DiskFiles

# The tests' comparison takes a Python step for each token, which is too slow for the largest matchers.
_PROSE = re.compile(rb"//[^\n]*|/\*.*?\*/|#error[^\n]*|llvm_unreachable\([^;]*;|static_assert\([^;]*;", re.DOTALL)


class Commands:
    """Nothing is written into the checkout. An edit is saved in a copy of the target's folder."""

    def __init__(self, checkout: Path, root: Path, tblgen: str, scratch: Path) -> None:
        self.root = root
        self._tblgen = tblgen
        self.scratch = scratch
        self._copy = scratch / "edited"
        self._shared_dirs = [checkout / "llvm" / "include", root.parents[1]]
        include_dirs = [str(folder) for folder in (root.parent, *self._shared_dirs)]
        self.outline = OutlineReader(str(root), include_dirs, (), DiskFiles(), None, Limits(), DEFAULT).read()

    def save_copy(self, place: Place, text: str) -> None:
        for path in map(Path, self.outline.sources):
            if self.root.parent in path.parents:
                copy = self._copy / path.relative_to(self.root.parent)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(place.with_text(text).encode() if path == place.path else path.read_bytes())

    def reference(self) -> Cost:
        """Runs on the copy, so that one run gives both the unit of all figures and the matcher to expect."""
        return run([self._tblgen, "-gen-dag-isel", *self._arguments(self._copy / self.root.name, "expected.inc")])

    def check_is_expected(self, matcher: Path) -> None:
        if _code_of(matcher) != _code_of(self.scratch / "expected.inc"):
            raise StepFailed("the matcher differs from llvm-tblgen's")

    def matcher(self) -> Cost:
        return run([*TD_LSP, "matcher", *self._arguments(self.root, "whole.inc")])

    def diff(self, cache: Path) -> Cost:
        output = self.scratch / "diff.json"
        cost = run([*TD_LSP, "diff", str(self.root), "--against", str(self._copy), "--format", "json"], cache, output)
        if not json.loads(output.read_bytes())["patterns"]:
            raise StepFailed("it found no changed pattern")
        return cost

    def whole_build(self, backends: list[str]) -> tuple[float, float]:
        """Returns the seconds of the build's runs of those back ends, one after another, and of `td-lsp check`."""
        path = self.root.with_name(BUILD_LIST_NAME)
        runs = read_build_list(SourceText(str(path), path.read_text())).runs if path.exists() else {}
        if not runs:
            raise StepFailed(f"{path} lists no runs")
        seconds = 0.0
        for root, listed in runs.items():
            for each in listed:
                flags = [*shlex.split(each.flags), *(f"-D{name}" for name in each.defines)]
                flags += [f"-I{folder}" for folder in each.include_dirs]
                if not set(backends).isdisjoint(flags):
                    seconds += run([self._tblgen, *flags, *self._arguments(Path(root), "run.inc")]).seconds
        return seconds, run([*TD_LSP, "check", *runs]).seconds

    def _arguments(self, root: Path, output: str) -> list[str]:
        includes = [f"-I{folder}" for folder in (root.parent, *self._shared_dirs)]
        return [str(root), *includes, "-o", str(self.scratch / output)]


def _code_of(matcher: Path) -> bytes:
    return _PROSE.sub(b"", matcher.read_bytes()).translate(None, b" \t\r\n")
