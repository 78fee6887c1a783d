"""Choosing, configuring and restarting roots, and the status that tells of it."""

import os

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.links import try_link
from tests.support.lsp import Editor
from tests.support.marked import INCLUDE_DIRS

STATUS = "td-lsp/status"


def last_status(editor, document):
    document.wait()
    return [status for status in editor.received(STATUS) if status["uri"] == document.uri][-1]


@pytest.fixture(scope="module")
def own_editor(tmp_path_factory):
    """Its folder has a space and an accent, and is reached through a link. Its cache cannot be written."""
    top = tmp_path_factory.mktemp("roots")
    (top / "real").mkdir()
    if not try_link(top / "my répertoire", top / "real"):
        (top / "my répertoire").mkdir()
    (top / "file").write_text("")
    environment = {"TD_LSP_CACHE_DIR": str(top / "file" / "cache")}
    with Editor(top / "my répertoire", options={"defines": ["INITIAL"]}, environment=environment) as editor:
        yield editor


def test_a_file_with_two_roots_follows_the_choice(own_editor):
    editor = own_editor
    first = editor.save("First.td", 'class Base;\ninclude "Shared.td"\n').resolve()
    second = editor.save("Second.td", 'include "Shared.td"\ndef Broken : Absent;\n')
    document = editor.show("def Shared : Base;\n", "Shared.td")
    assert document.command("td-lsp.listRoots") == {"current": str(first), "roots": [str(first), str(second.resolve())]}
    assert document.diagnostics() == []

    workers = editor.workers()
    document.command("td-lsp.chooseRoot", root=second.as_uri())
    expected = {"uri": document.uri, "root": str(second.resolve()), "release": 22, "state": "idle", "message": ""}
    headers = {"path": str(INCLUDE_DIRS[1]), "release": 22, "installed": False}
    expected |= {"backends": [], "headers": headers, "warnings": [], "notes": []}
    assert last_status(editor, document) == expected
    assert len(document.diagnostics()) == len(editor.diagnostics[second.as_uri()]) == 1
    assert not all(worker.is_running() for worker in workers), "the first root has no file left"

    with pytest.raises(JsonRpcException, match="does not include"):
        document.command("td-lsp.chooseRoot", root=str(editor.save("Third.td", "")))
    assert document.wait() == expected

    # Neither the choice nor the restart is given time to finish.
    document.command("td-lsp.chooseRoot", root=str(first))
    editor.command("td-lsp.restart")
    assert last_status(editor, document) == expected | {"root": str(first)}
    assert document.diagnostics() == editor.diagnostics[second.as_uri()] == []
    editor.close("Shared.td")


def test_settings_come_with_initialize_or_are_asked_for(own_editor):
    editor = own_editor
    document = editor.show('#ifdef INITIAL\ndump "initial";\n#endif\n#ifdef LATER\ndump "later";\n#endif\n')
    assert ["initial" in found["message"] for found in document.diagnostics()] == [True]
    editor.client.set_configuration({"defines": ["LATER"], "llvmVersion": 20, "limits": 3}, section="td-lsp")
    editor.notify("workspace/didChangeConfiguration", {"settings": None})
    assert "later" in document.diagnostics()[-1]["message"]
    assert last_status(editor, document)["release"] == 20
    assert ["limits" in params["message"] for params in editor.received("window/showMessage")] == [True]
    editor.client.set_configuration(None, section="td-lsp")
    editor.notify("workspace/didChangeConfiguration", {"settings": None})
    assert last_status(editor, document)["release"] == 22


def test_a_killed_worker_is_replaced_with_unsaved_text_intact(own_editor):
    editor = own_editor
    document = editor.show("def Unsaved : Missing;\n")
    for worker in editor.workers():
        worker.kill()
    document.replace("Missing", "Absent")
    assert ["Absent" in found["message"] for found in document.diagnostics()] == [True]
    assert last_status(editor, document)["state"] == "idle"


def test_nothing_is_written_to_the_workspace_or_run_from_it(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    for module in ("td_lsp", "pickle", "lark", "sitecustomize"):
        (tmp_path / f"{module}.py").write_text(trap)
    with Editor(tmp_path) as editor:
        editor.save("Main.td", "")
        before = sorted(os.listdir(tmp_path))
        assert editor.show("def A;\n").diagnostics() == []
    assert sorted(os.listdir(tmp_path)) == before


def test_a_header_is_served_by_the_root_that_includes_it(editor):
    main = editor.show('include "llvm/Target/Target.td"\n')
    header = editor.open(INCLUDE_DIRS[1] / "llvm" / "Target" / "Target.td")
    assert header.wait()["root"] == main.wait()["root"]
    assert header.diagnostics() == []


def test_references_come_from_every_running_root_that_shares_the_file(editor):
    editor.save("Other.td", 'include "Shared.td"\ndef Second : Base;\n')
    main = editor.show('include "Shared.td"\ndef First : Base;\n', Shared="class Base;\n")
    other = editor.show(None, "Other.td")
    shared = editor.open("Shared.td", "class |Base;\n")
    found = shared.request("references", context={"includeDeclaration": True})
    assert sorted(each["uri"] for each in found) == [main.uri, other.uri, shared.uri]


def test_an_open_file_is_checked_in_each_root_of_its_build(tmp_path):
    with Editor(tmp_path) as editor:
        editor.save("First.td", 'class Base;\ninclude "Shared.td"\n')
        editor.save("Second.td", 'class Other;\nclass More;\ninclude "Shared.td"\n')
        runs = "set(LLVM_TARGET_DEFINITIONS {}.td)\ntablegen(LLVM Out.inc -gen-toy-tables)\n"
        editor.save("CMakeLists.txt", runs.format("First"))
        document = editor.show("def Shared : Base;\n", "Shared.td")
        assert document.diagnostics() == []
        editor.save("CMakeLists.txt", runs.format("First") + runs.format("Second"))
        document.wait()
        assert len(document.diagnostics()) == 1
