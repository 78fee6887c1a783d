"""Holds the matcher against llvm-tblgen's, with LLVM's real headers."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from td_lsp.cli.main import run as run_command
from td_lsp.releases.profile import DEFAULT, EXACT
from tests.support.marked import REPOSITORY
from tests.support.matchers import meaning_of
from tests.support.reference import reference_include_dirs, reference_tblgen

KITE = REPOSITORY / "targets" / "Kite"
RARE = Path(__file__).parent / "data" / "Rare.td"
MODES = RARE.with_name("Modes.td")


@dataclass
class Llvm:
    version: int
    tblgen: Path
    includes: list[str]

    def run(self, root, *options):
        subprocess.run([self.tblgen, "-gen-dag-isel", root, *self.includes, *options], check=True, capture_output=True)

    def run_ours(self, root, *options):
        assert run_command(["matcher", str(root), *self.includes, "--llvm-version", str(self.version), *options]) == 0

    def compare(self, root, *options):
        self.run(root, "-o", "theirs.inc", *options)
        self.run_ours(root, "-o", "ours.inc", *options)
        assert meaning_of(Path("ours.inc").read_text()) == meaning_of(Path("theirs.inc").read_text())


@pytest.fixture
def llvm(request, tmp_path, monkeypatch):
    version = getattr(request, "param", DEFAULT.version)
    kite, *headers = reference_include_dirs(version)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path / "cache"))
    # Folders are spelt in several ways, since dependency files and coverage tables repeat the spelling.
    includes = [*(f"-I{folder}/" for folder in headers), "-I", os.path.relpath(kite)]
    return Llvm(version, reference_tblgen(version), includes)


every_release = pytest.mark.parametrize("llvm", sorted(EXACT), indirect=True)


def test_example_target(llvm):
    llvm.compare(KITE / "Kite.td")


@every_release
def test_rare_opcodes_and_corners(llvm):
    llvm.compare(RARE)


@pytest.mark.parametrize(
    ("llvm", "macros"),
    [(22, ""), (23, "SUBREG_TO_REG_HAS_TWO_OPERANDS"), (24, "SUBREG_TO_REG_HAS_TWO_OPERANDS ATOMICS_TRUNCATE")],
    indirect=["llvm"],
)
def test_types_by_mode_and_what_else_is_new(llvm, macros):
    llvm.compare(MODES, *[f"-D{macro}" for macro in macros.split()])


@pytest.mark.parametrize("llvm", [min(EXACT), max(EXACT)], indirect=True)
def test_instrument_coverage(llvm):
    llvm.compare(RARE, "--instrument-coverage")


def test_coverage_names_files_as_the_command_line_does(llvm):
    llvm.compare(os.path.relpath(KITE / "Kite.td"), "--instrument-coverage")
    assert f'"{os.path.relpath(KITE / "KiteInstructions.td")}:' in Path("ours.inc").read_text()


def test_omit_comments(llvm):
    llvm.compare(KITE / "Kite.td", "--omit-comments")
    assert "Src:" not in Path("ours.inc").read_text()


def test_dependency_file(llvm):
    llvm.run(KITE / "Kite.td", "-o", "out.inc", "-d", "theirs.d")
    llvm.run_ours(KITE / "Kite.td", "-o", "out.inc", "-d", "ours.d")
    assert Path("ours.d").read_text() == Path("theirs.d").read_text()


@pytest.mark.parametrize("tool", [Llvm.run, Llvm.run_ours])
def test_write_if_changed(llvm, tool):
    output, rule = Path("out.inc"), Path("out.d")
    options = ["-o", output.name, "-d", rule.name, "--write-if-changed"]
    output.write_text("stale")
    tool(llvm, KITE / "Kite.td", *options)
    assert "MatcherTable" in output.read_text()
    for path in (output, rule):
        os.utime(path, (1, 1))
    tool(llvm, KITE / "Kite.td", *options)
    assert output.stat().st_mtime == 1
    assert rule.stat().st_mtime != 1
