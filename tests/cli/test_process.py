"""The command as a process of its own: its streams, signals and the flags of LLVM's build."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.marked import REPOSITORY

KITE = REPOSITORY / "targets" / "Kite" / "Kite.td"
STOPPED_WHILE_WRITING = """
import os, signal, sys
from td_lsp.cli import main, records

def printed(*_):
    yield "half"
    number = int(os.environ["SIGNAL"])
    signal.raise_signal(number) if os.name == "nt" else os.kill(os.getpid(), number)
    while True:
        yield ""

records._printed = printed
main.main()
"""


@pytest.fixture
def run_python(tmp_path, cache_folder):
    (tmp_path / "a.td").write_text("def A : Missing;")
    (tmp_path / "b.td").write_text("def B;")

    def run(*words, redirection="", **variables):
        environment = {**os.environ, "TD_LSP_CACHE_DIR": str(cache_folder), "PYTHONPATH": str(REPOSITORY), **variables}
        shell = ["sh", "-c", f'exec "$@" {redirection}', "sh"] if redirection else []
        command = [*shell, sys.executable, *words]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=environment)

    return run


@pytest.mark.platforms("linux")
@pytest.mark.parametrize(
    ("words", "redirection", "cause"),
    [("records b.td", ">/dev/full", "No space left on device"), ("check a.td", ">&-", "Bad file descriptor")],
)
def test_a_result_that_cannot_be_written_is_an_error(run_python, words, redirection, cause):
    done = run_python("-m", "td_lsp", *words.split(), redirection=redirection)
    assert (done.returncode, done.stderr) == (1, f"td-lsp: error: cannot write to stdout: {cause}\n")


@pytest.mark.platforms("linux")
@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_a_note_that_cannot_be_written_leaves_the_result_alone(run_python, redirection):
    done = run_python("-m", "td_lsp", "check", "b.td", "-Inowhere", "--format=json", redirection=redirection)
    assert (done.returncode, done.stdout) == (0, "[]\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_half_written_file(run_python, tmp_path, number):
    restore = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # A background job ignores it.
    done = run_python("-c", restore + STOPPED_WHILE_WRITING, "records", "b.td", "-o", "out", SIGNAL=str(int(number)))
    assert (done.returncode, done.stderr) == (128 + number, "")
    assert sorted(os.listdir(tmp_path)) == ["a.td", "b.td"]


@pytest.mark.parametrize("flag", ["-dump-json", "-optimize-match-table", "-gen-instr-info"])
def test_an_unknown_flag_with_one_dash_is_no_path(td_lsp, tmp_path, flag):
    done = td_lsp("matcher", KITE, "-o", "out", flag)
    assert done.status == 2 and flag in done.stderr
    assert os.listdir(tmp_path) == []


def test_matcher_takes_the_command_line_of_llvms_build(td_lsp, tmp_path):
    (tmp_path / "Top.td").write_text(f'include "{KITE.name}"\nclass Unused<int count>;')
    includes = ["-I", KITE.parent, f"-I{KITE.parents[1] / 'stand-in'}"]
    assert "unused-template-argument" in td_lsp("matcher", *includes, "Top.td", "-o", "plain.inc").stderr
    flags = ["-no-warn-on-unused-template-args", "--long-string-literals=0", "--write-if-changed"]
    done = td_lsp("matcher", "-gen-dag-isel", *includes, *flags, "Top.td", "-o", "built.inc", "-d", "built.inc.d")
    assert (done.status, done.stderr) == (0, "")
    assert (tmp_path / "built.inc").read_bytes() == (tmp_path / "plain.inc").read_bytes()
