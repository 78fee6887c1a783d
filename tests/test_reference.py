"""The helpers that compare with llvm-tblgen must not pass what they should fail."""

import os
import subprocess
import sys

import pytest

from td_lsp.releases.profile import EXACT
from tests.support import reference
from tests.support.marked import KITE, REPOSITORY
from tests.support.matchers import meaning_of
from tests.support.reference import Verdict, run_tblgen

SELECTOR = """/*   12*/ OPC_CheckInteger, 3, // three
  // Src: (add GPR:$a, 3)
  llvm_unreachable("No such predicate");
"""


@pytest.mark.parametrize("version", EXACT)
def test_each_release_is_found_with_its_headers(version):
    assert run_tblgen('include "llvm/Target/Target.td"', version=version).verdict is Verdict.ACCEPTED


def test_a_back_end_gives_its_own_verdict():
    text = KITE + "def : Pat<(bswap GPR:$a), (ADDrr $a, $nowhere)>;"
    assert run_tblgen(text).verdict is Verdict.ACCEPTED
    assert run_tblgen(text, "-gen-dag-isel").verdict is Verdict.REJECTED


@pytest.mark.platforms("linux", "darwin")
@pytest.mark.parametrize("ending", ["kill -KILL $$", "exit 134", "echo 'LLVM ERROR: out of memory' >&2; exit 1"])
def test_a_crash_is_no_rejection(tmp_path, monkeypatch, ending):
    tool = tmp_path / "llvm-tblgen"
    tool.write_text(f"#!/bin/sh\necho 'error: first' >&2\n{ending}\n")
    tool.chmod(0o755)
    monkeypatch.setattr(reference, "reference_tblgen", lambda version: tool)
    assert run_tblgen("").verdict is Verdict.CRASHED


@pytest.mark.parametrize("flag", ["-gen-nothing", "-asmwriternum=one"])
def test_a_misspelt_flag_is_no_rejection(flag):
    with pytest.raises(AssertionError):
        run_tblgen("", flag)


def test_a_missing_release_fails_a_strict_run():
    test = f"{__file__}::test_a_back_end_gives_its_own_verdict"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--forbid-skips", test]
    done = subprocess.run(command, cwd=REPOSITORY, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert (done.returncode, "1 skipped" in done.stdout) == (pytest.ExitCode.TESTS_FAILED, True)


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [("12", "13", True), (", 3,", ", 4,", True), ("add", "sub", True), ("three", "3", False), ("No such", "A", False)],
)
def test_what_matters_in_a_matcher(old, new, matters):
    assert (meaning_of(SELECTOR.replace(old, new)) != meaning_of(SELECTOR)) is matters
