"""`diff` and `check --since`, in real repositories."""

import json
import shutil
import subprocess

import pytest

BASE = "class C<int n> { int x = n; }\n"
UNUSED = "class %s<int unused>;\n"


def git(folder, *words):
    identity = ("-c", "user.name=none", "-c", "user.email=none", "-c", "commit.gpgsign=false")
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def commit(tmp_path):
    def write(**files):
        for name, text in files.items():
            (tmp_path / "src").mkdir(exist_ok=True)
            (tmp_path / "src" / f"{name}.td").write_text(text)
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "next"]):
            git(tmp_path, *words)
        return tmp_path / "src"

    return write


def test_diff_reads_the_revision_and_touches_nothing(td_lsp, commit, tmp_path):
    folder = commit(Root='include "Base.td"\ndef a : C<1>;\n', Base=BASE)
    (folder / "Base.td").write_text("\n" + BASE.replace("= n", "= !add(n, 1)"))
    state = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in tmp_path.rglob("*") if path.is_file()}
    done = td_lsp("diff", "src/Base.td", "--against", "HEAD", "--format", "json")
    [record] = json.loads(done.stdout)["records"]
    assert (done.status, record["name"], record["change"], record["line"]) == (0, "a", "changed", 2)
    assert [(each["name"], each["old"], each["new"]) for each in record["fields"]] == [("x", "1", "2")]
    assert record["cause"]["file"] == str(folder / "Base.td")
    assert state == {
        path: (path.stat().st_mtime_ns, path.read_bytes()) for path in tmp_path.rglob("*") if path.is_file()
    }
    assert td_lsp("diff", "src/Root.td", "--exit-code").status == 1


def test_files_may_come_go_and_change_their_line_ends(td_lsp, commit):
    code = "def b { code c = [{\n}]; }\n"
    folder = commit(Root=f'include "Old.td"\ndef a : C<1>;\n{code}', Old=BASE)
    (folder / "Old.td").rename(folder / "New.td")
    (folder / "Root.td").write_text(f'include "New.td"\ndef a : C<1>;\n{code}', newline="\r\n")
    done = td_lsp("diff", "src/Root.td", "--exit-code")
    assert (done.status, done.stdout) == (0, b"No change in meaning.\n")
    (folder / "Fresh.td").write_text("def fresh;")
    assert td_lsp("diff", "src/Fresh.td").stdout.startswith(b"Records: 1 added.\n\n")


def test_a_folder_can_stand_for_the_root_s_or_for_one_above(td_lsp, tmp_path):
    (tmp_path / "new" / "src").mkdir(parents=True)
    (tmp_path / "new" / "src" / "Root.td").write_text("def a;")
    shutil.copytree(tmp_path / "new", tmp_path / "old")
    (tmp_path / "new" / "src" / "Root.td").write_text("def b;")
    for folder in ("old", "old/src"):
        assert b"1 added, 1 removed" in td_lsp("diff", "new/src/Root.td", "--against", folder).stdout


def test_markdown_keeps_the_user_s_text_inside_its_block(td_lsp, commit):
    folder = commit(Root='def a { string s = "x"; }')
    (folder / "Root.td").write_text('def a { string s = "```\\n::error::<img>"; }')
    text = td_lsp("diff", "src/Root.td", "--format", "markdown").stdout.decode()
    assert text.startswith("**Records: 1 changed.**\n\n`src/Root.td:1`\n\n````diff\n")
    assert "\n::" not in text and text.endswith("\n````\n")


@pytest.mark.parametrize(
    ("against", "complaint"),
    [("nowhere", "neither a folder nor a revision"), ("--help", "neither"), (".git", "no copy")],
)
def test_a_version_that_does_not_exist_is_wrong_usage(td_lsp, commit, against, complaint):
    commit(Root="def a;")
    for words in (["diff", f"--against={against}"], ["check", f"--since={against}"]):
        done = td_lsp(*words, "src/Root.td")
        assert done.status == 2 and complaint in done.stderr


def test_since_shows_only_what_is_new(td_lsp, commit):
    folder = commit(Root=UNUSED % "A" + "def a : Missing;\n")
    (folder / "Root.td").write_text(UNUSED % "B" + "\ndef a  : Missing;\n" + UNUSED % "A")
    done = td_lsp("check", "src/Root.td", "--since", "HEAD", "--format", "json")
    assert [each["line"] for each in json.loads(done.stdout)] == [1]
    assert done.status == 1 and "1 error was there at HEAD already" in done.stderr
    done = td_lsp("check", "src/Root.td", "--since", "HEAD")
    assert done.status == 1 and b"Missing" in done.stdout
    assert b"B:unused" in done.stdout and b"A:unused" not in done.stdout
    (folder / "Root.td").write_text("def b : Missing;\ndef a : Missing;\n")
    done = td_lsp("check", "src/Root.td", "--since", "HEAD", "--format", "json")
    assert (done.status, [each["line"] for each in json.loads(done.stdout)]) == (1, [1])


@pytest.mark.parametrize("form", ["text", "github"])
def test_the_named_file_comes_first_and_other_warnings_are_counted(td_lsp, tmp_path, form):
    (tmp_path / "Root.td").write_text('include "Zed.td"\n' + UNUSED % "A" + UNUSED % "B" + "def a : Missing;\n")
    (tmp_path / "Zed.td").write_text(UNUSED % "Z")
    text = td_lsp("check", "Zed.td", "--format", form).stdout.decode()
    assert text.index("Zed.td") < text.index("Missing") and "A:unused" not in text
    assert text.endswith("\nNot shown: 2 warnings in 1 other file. --all prints them.\n")
    assert b"A:unused" in td_lsp("check", "Zed.td", "--format", form, "--all").stdout
