import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from td_lsp.cli import check
from tests.support.marked import INCLUDE_DIRS, KITE, REPOSITORY


def codes(done):
    return [entry["code"] for entry in json.loads(done.stdout)]


@pytest.mark.parametrize(
    ("text", "status", "found"),
    [("def A;", 0, []), ("class C<int a>;", 0, ["unused-template-argument"]), ("def A : B;", 1, ["undefined-name"])],
)
def test_only_errors_fail_a_check(td_lsp, text, status, found):
    Path("a.td").write_text(text)
    done = td_lsp("check", "--format", "json", "a.td")
    assert (done.status, codes(done), done.stderr) == (status, found, "")


@pytest.mark.parametrize(
    "words",
    [
        "frobnicate",
        "check",
        "check none.td",
        "check .",
        "check a.td -D 1x",
        "check a.td --llvm-version 3",
        "records a.td --name (",
    ],
)
def test_wrong_usage(td_lsp, words):
    Path("a.td").write_text("def A;")
    done = td_lsp(*words.split())
    assert (done.status, done.stdout) == (2, b"")
    assert "error:" in done.stderr


def test_files_of_one_root_are_checked_once_through_it(td_lsp):
    Path("root.td").write_text('class C;\ninclude "part.td"')
    Path("part.td").write_text("def A : C;\ndef B : D;")
    assert codes(td_lsp("check", "--format=json", "part.td", "root.td")) == ["undefined-name"]


def test_with_an_include_option_the_search_starts_in_the_current_folder(td_lsp):
    Path("sub").mkdir()
    Path("sub/root.td").write_text('include "a.td"\ninclude "b.td"\n#ifdef ON\ndef On;\n#endif\n')
    for path, name in [("a.td", "Here"), ("sub/a.td", "There"), ("sub/b.td", "B")]:
        Path(path).write_text(f"def {name};")
    printed = td_lsp("records", "sub/root.td", "-Isub", "-DON").stdout.decode()
    assert [line for line in printed.splitlines() if line.startswith("def")] == ["def B {", "def Here {", "def On {"]


def test_records_picks_by_name_and_keeps_bytes(td_lsp):
    Path("a.td").write_bytes(b'def Kept { string s = "\xe9\xff"; }\ndef Other;')
    assert td_lsp("records", "a.td", "--name", "^K").stdout.endswith(b'-\ndef Kept {\n  string s = "\xe9\xff";\n}\n')


def test_records_never_replaces_its_input(td_lsp):
    Path("a.td").write_text("def A;")
    assert (td_lsp("records", "a.td", "-o", "a.td").status, Path("a.td").read_text()) == (2, "def A;")


def test_records_writes_nothing_after_an_error_even_if_it_is_turned_off(td_lsp):
    Path("a.td").write_text("def A : B; // td-lsp: ignore[undefined-name]")
    Path("out").write_text("old")
    assert td_lsp("check", "a.td").status == 0
    done = td_lsp("records", "a.td", "-o", "out")
    assert (done.status, Path("out").read_text()) == (1, "old")
    assert "undefined-name" in done.stderr


def test_output_that_cannot_be_written_is_an_error(td_lsp):
    Path("a.td").write_text("def A;")
    done = td_lsp("records", "a.td", "-o", "none/out")
    assert done.status == 1
    assert done.stderr.startswith("td-lsp: error: cannot write 'none/out'")


def test_a_bug_gives_one_line_and_no_traceback(td_lsp, monkeypatch):
    monkeypatch.delenv("TD_LSP_DEBUG", raising=False)
    monkeypatch.setattr(check, "run", lambda arguments: 1 // 0)
    done = td_lsp("check", "a.td")
    assert (done.status, done.stderr.count("\n")) == (1, 1)
    assert "internal error: ZeroDivisionError" in done.stderr


def test_the_process_ends_quietly_when_nobody_reads_its_output(tmp_path, cache_folder):
    (tmp_path / "a.td").write_text("def A;")
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "td_lsp", "records", tmp_path / "a.td"]
    environment = {**os.environ, "TD_LSP_CACHE_DIR": str(cache_folder)}
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=REPOSITORY, env=environment)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_error_is_not_lost_to_a_warning_with_its_place_and_words(td_lsp):
    loop = "def loop : PatFrag<(ops node:$a), (ctpop (loop node:$a))>;"
    Path("a.td").write_text(f"{KITE}{loop}def : Pat<(XLenVT (loop GPR:$a)), (COPY $a)>;")
    done = td_lsp("check", "--format", "json", "a.td", *(f"-I{folder}" for folder in INCLUDE_DIRS))
    assert (done.status, codes(done)) == (1, ["fragment-cycle"])
