import subprocess

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.lsp import COMMAND, Editor, freeze, server_environment
from tests.support.marked import KITE

UNSAVED = KITE + "def : Pat<(sra GPR:$left, (XLenVT GPR:$right)), (SUBrr GPR:$left, GPR:$right)>;\n"
EXECUTE = "workspace/executeCommand"


@pytest.fixture(scope="module")
def shared_editor(tmp_path_factory):
    """With one root only, the youngest worker is the builder."""
    with Editor(tmp_path_factory.mktemp("generation")) as editor:
        yield editor


def test_it_writes_what_the_command_line_does_with_unsaved_text_included(editor):
    document = editor.show(UNSAVED)
    output = editor.folder / "matcher.inc"
    result = document.command("td-lsp.generateMatcher", output=output.as_uri())
    assert result["output"] == str(output.resolve()) and result["patterns"] > 20
    editor.save("Main.td", UNSAVED)
    command = [*COMMAND[:-1], "matcher", str(document.path)]
    expected = subprocess.run(command, env=server_environment(), capture_output=True, check=True).stdout
    editor.save("Main.td", "")
    assert b"ISD::SRA" in expected and output.read_bytes() == expected
    # The second time round, the builder's first result must not be taken for current.
    document.replace("sra", "rotl")
    document.command("td-lsp.generateMatcher", output="matcher.inc")
    assert b"ISD::ROTL" in output.read_bytes() and b"ISD::SRA" not in output.read_bytes()


def test_it_refuses_with_the_cause_and_writes_nothing(editor):
    document = editor.show(KITE + 'def Unread { int size = 1; assert !eq(size, 2), "too small"; }\n')
    refusals = {"matcher.inc": r"Main\.td:2: .*too small", "Main.td": "sources", "no/x.inc": "no such folder"}
    for output, cause in refusals.items():
        with pytest.raises(JsonRpcException, match=cause):
            document.command("td-lsp.generateMatcher", output=output)
    assert sorted(path.name for path in editor.folder.iterdir()) == ["Main.td", "td-lsp.toml"]


@pytest.mark.parametrize("way", ["request", "progress"])
def test_it_shows_progress_leaves_the_server_answering_and_can_be_cancelled(editor, way):
    document = editor.show(UNSAVED)
    document.command("td-lsp.generateMatcher", output="first.inc")
    # A builder that is stopped cannot finish before it is cancelled.
    builder = max(editor.workers(), key=lambda worker: worker.create_time())
    freeze(builder)
    since = len(editor.notifications)
    params = {"command": "td-lsp.generateMatcher", "arguments": [{"uri": document.uri, "output": "second.inc"}]}
    reply = editor.start_request(EXECUTE, params, "generate")
    begin = editor.wait_for("$/progress", lambda params: params["value"].get("cancellable"), since)
    assert document.quick_fixes() == {}
    if way == "request":
        editor.notify("$/cancelRequest", {"id": "generate"})
    else:
        editor.notify("window/workDoneProgress/cancel", {"token": begin["token"]})
    assert reply.exception().code == -32800
    editor.wait_for("$/progress", lambda params: params == {"token": begin["token"], "value": {"kind": "end"}})
    builder.wait()
    assert not (editor.folder / "second.inc").exists()
