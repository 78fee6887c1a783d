"""Finds and runs the real llvm-tblgen. `make test-tools` installs it; a test that lacks its release is skipped."""

import atexit
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path

import pytest

from tests.support.marked import REPOSITORY

# Naming the frames of a crash takes longer than a hundred small runs.
_ENVIRONMENT = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
_WRONG_USAGE = re.compile(r"Unknown command line argument|: for the -\S+ option: ")


class Verdict(Enum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    CRASHED = "crashed"


@dataclass(frozen=True)
class TblgenRun:
    verdict: Verdict
    output: str
    messages: str

    def defs(self):
        """Returns the defs that a run with no back end printed."""
        assert self.verdict is Verdict.ACCEPTED, self.messages
        return self.output.partition(" Defs -----------------\n")[2]


@cache
def _find(version):
    for name in (f"llvm-tblgen-{version}", "llvm-tblgen"):
        tool = shutil.which(name)
        if tool and f"LLVM version {version}." in subprocess.check_output([tool, "--version"], text=True):
            return Path(tool)
    return None


def reference_tblgen(version=22):
    """Returns `llvm-tblgen-N` on PATH, or else an `llvm-tblgen` of that release."""
    return _find(version) or pytest.skip(f"needs llvm-tblgen-{version} on PATH")


@cache
def reference_include_dirs(version=22):
    """Returns the folders in which Kite and that release's real headers are found."""
    headers = reference_tblgen(version).resolve().parents[1] / "include"
    if not (headers / "llvm" / "Target" / "Target.td").exists():
        pytest.skip(f"needs LLVM's headers in {headers}")
    # The intrinsics of other targets are most of the headers, and only cost time. Empty files hide them.
    shadows = Path(tempfile.mkdtemp(prefix="td-lsp-headers-"))
    atexit.register(shutil.rmtree, shadows)
    (shadows / "llvm" / "IR").mkdir(parents=True)
    for path in (headers / "llvm" / "IR").glob("Intrinsics?*.td"):
        (shadows / "llvm" / "IR" / path.name).touch()
    return (REPOSITORY / "targets" / "Kite", shadows, headers)


def run_tblgen(text, *flags, version=22, cpu_seconds=20):
    """Runs llvm-tblgen on a text, which may include `Kite.td` and LLVM's headers. An endless loop is a crash."""
    includes = [f"-I{folder}" for folder in reference_include_dirs(version)] if "include" in text else []
    command = ["sh", "-c", f'ulimit -t {cpu_seconds}; exec "$@"', "sh", reference_tblgen(version), *flags, *includes]
    done = subprocess.run(
        command, input=text, env=_ENVIRONMENT, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert not _WRONG_USAGE.search(done.stderr), done.stderr
    return TblgenRun(_verdict(done), done.stdout, done.stderr)


def _verdict(done):
    if done.returncode == 0:
        return Verdict.ACCEPTED
    # LLVM's own fatal errors may also exit with 1, but they judge nothing.
    return Verdict.REJECTED if done.returncode == 1 and "LLVM ERROR:" not in done.stderr else Verdict.CRASHED
