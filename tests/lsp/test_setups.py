"""What an editor hears of set-ups that could lead to the wrong headers or a flood of errors."""

import pytest

from tests.support.lsp import Editor
from tests.support.trees import checkout, install, target, write_tree

HEADERS = 'include-dirs = ["../far/llvm/include"]\n'
DATABASE = "tablegen_compile_commands.yml"
ROOT = target("Foo").replace("def Foo : Target { }", "def Foo;")


@pytest.fixture(scope="module")
def own_editor(tmp_path_factory):
    """The project's own headers are far away, and LLVM 20 is installed as on Fedora."""
    top = tmp_path_factory.mktemp("setups").resolve()
    work = {"work/Foo.td": ROOT, "work/td-lsp.toml": ""}
    write_tree(top, checkout("far/", 21) | install("usr", 20, "llvm-config-x86_64.h") | work)
    with Editor(top / "work", environment={"LLVM_DIR": str(top / "usr")}) as editor:
        yield editor


def set_up(editor, settings="", database=""):
    editor.save("td-lsp.toml", settings)
    editor.save(DATABASE, database)
    return editor.show(ROOT, "Foo.td")


def places(editor, name):
    return [
        (each["code"], each["range"]["start"]["line"]) for each in editor.diagnostics[(editor.folder / name).as_uri()]
    ]


def messages(editor):
    return [params["message"] for params in editor.received("window/showMessage")]


def test_installed_headers_are_named(own_editor):
    status = set_up(own_editor).wait()
    path = str(own_editor.folder.parent / "usr" / "include")
    assert (status["release"], status["headers"]) == (20, {"path": path, "release": 20, "installed": True})
    [note] = status["notes"]
    assert f"LLVM 20, in {path}" in note and "includeDirs" in note and note in messages(own_editor)


def test_a_folder_that_does_not_exist_is_located_until_it_does(own_editor):
    document = set_up(own_editor, '\ninclude-dirs = ["made"]')
    assert document.codes() == ["missing-headers"] and places(own_editor, "td-lsp.toml") == [("invalid-settings", 1)]
    [warning] = document.wait()["warnings"]
    assert warning.startswith("td-lsp.toml:2: Setting 'include-dirs': there is no folder")
    (own_editor.folder / "made").mkdir()
    assert document.wait()["warnings"] == document.codes() == places(own_editor, "td-lsp.toml") == []


def test_an_editor_setting_that_names_no_folder_is_named(own_editor):
    document = set_up(own_editor)
    own_editor.client.set_configuration({"includeDirs": ["gone"]}, section="td-lsp")
    own_editor.notify("workspace/didChangeConfiguration", {"settings": None})
    warnings, codes = document.wait()["warnings"], document.codes()
    own_editor.client.set_configuration(None, section="td-lsp")
    own_editor.notify("workspace/didChangeConfiguration", {"settings": None})
    assert warnings == [f"Setting 'includeDirs': there is no folder {own_editor.folder / 'gone'}"]
    assert warnings[0] in messages(own_editor) and codes == ["missing-headers"]


def test_a_misspelt_rule_keeps_the_include_folders(own_editor):
    status = set_up(own_editor, HEADERS + '[rules]\nmissing-header = "off"').wait()
    assert (status["release"], status["notes"]) == (21, [])
    assert places(own_editor, "td-lsp.toml") == [("invalid-settings", 2)]


def test_a_database_entry_without_folders_is_named(own_editor):
    [warning] = set_up(own_editor, database='--- !FileInfo:\nfilepath: "Foo.td"\nincludes: ""').wait()["warnings"]
    assert "entry for Foo.td" in warning and places(own_editor, DATABASE) == [("invalid-settings", 2)]


def test_the_fix_for_a_new_file_makes_it_part_of_the_target(own_editor):
    root = set_up(own_editor, HEADERS)
    new = own_editor.show("def A : Schedule;\ndef B : Schedule;\n", "New.td")
    assert new.codes() == ["not-included"]
    root.apply(new.quick_fixes()["Include New.td in Foo.td"]["edit"])
    assert (new.codes(), new.wait()["root"]) == ([], str(root.path))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_log_in_utf_16_that_the_editor_took_for_utf_8_is_read(own_editor, encoding):
    log = "t1: i32 = Constant<7>\n".encode(encoding).decode()
    assert "Constant" in set_up(own_editor, HEADERS).command("td-lsp.drawDag", log=log)["dot"]
