"""Set-ups that could lead to the wrong headers, the wrong release or a flood of errors."""

import json
import shutil

import pytest

from tests.support.marked import INCLUDE_DIRS
from tests.support.trees import checkout, hide_installed_llvm, install, target, write_tree

HEADERS = 'include-dirs = ["../far/llvm/include"]\n'
DATABASE = "tablegen_compile_commands.yml"


@pytest.fixture
def top(td_lsp, tmp_path, monkeypatch):
    """The current folder holds a target. Its own headers are far away, and LLVM 14 is installed."""
    top = tmp_path.resolve()
    write_tree(top, checkout("far/", 21) | install("usr/llvm-14", 14) | {"work/Foo.td": target("Foo")})
    hide_installed_llvm(monkeypatch, top / "usr" / "llvm*")
    monkeypatch.chdir(top / "work")
    return top


def findings(done):
    return {(each["code"], each["line"]): each for each in json.loads(done.stdout)}


def test_installed_headers_are_named_until_a_setting_names_them(td_lsp, top):
    for command in ("check", "records", "matcher"):
        said = td_lsp(command, "Foo.td", "--llvm-version=22").stderr
        assert f"installed LLVM 14, in {top / 'usr/llvm-14/include'}" in said and "include-dirs" in said
    write_tree(top, {"work/td-lsp.toml": 'include-dirs = ["../usr/llvm-14/include"]'})
    assert "installed" not in td_lsp("records", "Foo.td").stderr


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("td-lsp.toml", 'include-dirs = [\n"../far/llvm",\n"../far/lvm/include"]', 3, "there is no folder"),
        ("td-lsp.toml", 'include-dirs = ["Foo.td"]', 1, "there is no folder"),
        ("td-lsp.toml", HEADERS.replace("dirs", "dir"), 1, "did you mean 'include-dirs'"),
        ("td-lsp.toml", HEADERS.replace("]", ""), 1, "Invalid TOML"),
        ("td-lsp.toml", '\ncompile-commands = "../far"', 2, DATABASE),
        (DATABASE, '--- !FileInfo:\nfilepath: "Foo.td"\nincludes: ""', 3, "Foo.td has an empty 'includes'"),
        (DATABASE, '--- !FileInfo:\nincludes: "../far/llvm/include"', 2, "has no 'filepath'"),
        (DATABASE, '--- !FileInfo:\nfilepath: "Foo.td"\nincludes: "moved"', 3, "Foo.td: there is no folder"),
    ],
)
def test_a_fault_that_hides_the_headers_is_located_and_no_others_are_taken(td_lsp, top, name, text, line, words):
    write_tree(top, {f"work/{name}": text})
    found = findings(td_lsp("check", "Foo.td", "--format=json"))
    assert found.keys() == {("invalid-settings", line), ("missing-headers", 1)}
    assert words in found["invalid-settings", line]["message"]
    assert words in td_lsp("matcher", "Foo.td").stderr


def test_a_folder_that_the_build_has_yet_to_make_is_no_fault_of_its_database(td_lsp, top):
    write_tree(top, {f"work/{DATABASE}": 'filepath: "Foo.td"\nincludes: "made;../far/llvm/include"'})
    assert td_lsp("records", "Foo.td").stderr == ""


def test_a_settings_file_that_cannot_be_read_is_named(td_lsp, top):
    (top / "work/td-lsp.toml").mkdir()
    assert findings(td_lsp("check", "Foo.td", "--format=json")).keys() == {
        ("invalid-settings", 1),
        ("missing-headers", 1),
    }


def test_a_missing_root_is_located(td_lsp, top):
    write_tree(top, {"work/td-lsp.toml": HEADERS + 'roots = ["lib/Gone.td"]'})
    assert "td-lsp.toml:2:11" in td_lsp("records", "Foo.td").stderr


def test_an_option_that_names_no_folder_gets_a_warning(td_lsp, top):
    done = td_lsp("records", "Foo.td", "-I../far/llvm/include", "-Igone")
    assert (done.status, done.stderr) == (0, "td-lsp: warning: Option -I: there is no folder gone\n")


def test_a_misspelt_rule_keeps_the_include_folders(td_lsp, top):
    write_tree(top, {"work/td-lsp.toml": HEADERS + '[rules]\nmissing-header = "off"'})
    done = td_lsp("records", "Foo.td")
    assert done.status == 0 and "td-lsp.toml:3:1" in done.stderr and "installed" not in done.stderr


def test_turning_off_missing_headers_does_not_pass_the_file(td_lsp, top):
    write_tree(top, {"work/td-lsp.toml": 'include-dirs = ["gone"]\n[rules]\nmissing-headers = "off"'})
    assert td_lsp("check", "Foo.td").status == 1


@pytest.mark.parametrize("config", ["llvm-config-x86_64.h", "llvm-config-64.h"])
def test_the_newest_install_wins_whatever_its_name_and_layout(td_lsp, top, config):
    write_tree(top, install("usr/llvm", 21, config) | install("usr/llvm@19", 19))
    assert f"installed LLVM 21, in {top / 'usr/llvm/include'}" in td_lsp("records", "Foo.td").stderr


def test_the_current_folder_can_hold_the_headers_that_state_the_release(td_lsp, top, monkeypatch):
    monkeypatch.chdir(top / "usr/llvm-14/include")
    assert "LLVM 14" in td_lsp("records", top / "work/Foo.td", "-I", top / "work").stderr


def test_matcher_refuses_headers_of_an_unknown_release(td_lsp, top):
    shutil.copytree(INCLUDE_DIRS[1], top / "copy", ignore=shutil.ignore_patterns("Config"))
    words = ["matcher", INCLUDE_DIRS[0] / "Kite.td", "-I", INCLUDE_DIRS[0], "-I", top / "copy"]
    refused = td_lsp(*words)
    assert (refused.status, refused.stdout) == (1, b"") and "--llvm-version" in refused.stderr
    assert td_lsp(*words, "--llvm-version=22").status == 0


def test_a_new_file_gets_one_error_and_its_syntax_errors(td_lsp, top):
    write_tree(top, {"work/td-lsp.toml": HEADERS, "work/New.td": "def A : Schedule;\ndef B : Schedule;\ndef C : ;"})
    done = td_lsp("check", "New.td", "--format=json")
    assert (done.status, findings(done).keys()) == (1, {("not-included", 1), ("syntax-error", 3)})
    assert "Foo.td does not include New.td" in td_lsp("matcher", "New.td").stderr


def test_a_new_operator_in_a_newer_tree_is_no_error_but_stops_the_output(td_lsp, top):
    write_tree(top, checkout("far/", 25) | {"work/td-lsp.toml": HEADERS})
    write_tree(top, {"work/Foo.td": target("Foo") + "\ndef A { int a = !novel(1); int b = !novel(2); }"})
    checked = td_lsp("check", "Foo.td", "--format=json")
    assert [each["severity"] for each in json.loads(checked.stdout) if "operator" in each["code"]] == ["information"]
    for command, words in [
        (["records"], "can't work out the values of !novel"),
        (["matcher"], "name a release with --llvm-version"),
        (["matcher", "--llvm-version=24"], "values of !novel. So it builds no matcher"),
    ]:
        refused = td_lsp(*command, "Foo.td")
        assert (refused.status, refused.stdout) == (1, b"") and words in refused.stderr


@pytest.mark.parametrize(("opcodes", "severity"), [(283, "error"), (284, "information")])
def test_a_later_main_is_told_by_its_opcodes(td_lsp, top, opcodes, severity):
    header = "".join(f"def G_{number};\n" for number in range(opcodes))
    write_tree(top, checkout("far/", 24) | {"far/llvm/include/llvm/Target/GenericOpcodes.td": header})
    write_tree(top, {"work/td-lsp.toml": HEADERS, "work/Foo.td": target("Foo") + "\ndef A { int a = !novel(1); }"})
    checked = td_lsp("check", "Foo.td", "--format=json")
    assert [each["severity"] for each in json.loads(checked.stdout) if "operator" in each["code"]] == [severity]
