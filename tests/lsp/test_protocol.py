import json
import os
import subprocess
import sys

import psutil
import pytest

from tests.support.lsp import COMMAND, freeze, server_environment
from tests.support.wire import Wire

PUBLISH = "textDocument/publishDiagnostics"


def start():
    return Wire(COMMAND, server_environment())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("wire")


@pytest.fixture(scope="module")
def wire(folder):
    with start() as wire:
        wire.initialize(folder)
        yield wire


def next_error(wire):
    response = wire.receive_until(lambda message: "error" in message)
    return response["id"], response["error"]["code"]


def diagnostics_of(wire, uri, version=1):
    def is_wanted(message):
        return message.get("method") == PUBLISH and (message["params"]["uri"], message["params"].get("version")) == (
            uri,
            version,
        )

    return wire.receive_until(is_wanted)["params"]["diagnostics"]


def wait_until_gone(processes):
    """An orphan stays a zombie where nothing reaps it, as in a container, so `wait` will not do."""
    for process in processes:
        try:
            while process.status() != psutil.STATUS_ZOMBIE:
                psutil.wait_procs([process], timeout=0.05)
        except psutil.NoSuchProcess:
            pass


def test_messages_out_of_order_get_the_protocols_errors(folder):
    with start() as wire:
        wire.open(folder / "Early.td", "def Early : Missing;")
        assert wire.request("textDocument/hover", {})["error"]["code"] == -32002
        assert wire.request("initialize", {"capabilities": 1})["error"]["code"] == -32602
        assert "capabilities" in wire.initialize(folder)["result"]
        assert wire.initialize(folder)["error"]["code"] == -32600
        workers = psutil.Process(wire.process.pid).children()
        assert wire.request("shutdown") == {"jsonrpc": "2.0", "id": 5, "result": None}
        assert wire.request("textDocument/hover", {})["error"]["code"] == -32600
        wire.send(method="exit")
        assert wire.process.wait() == 0
        assert workers and not any(worker.is_running() for worker in workers)


@pytest.mark.parametrize(
    ("body", "error"),
    [
        (b"{not json", (None, -32700)),
        (b'"\xff"', (None, -32700)),
        (b"[" * 100_000, (None, -32700)),
        (b"[]", (None, -32600)),
        (b'{"id": "a", "method": "shutdown"}', ("a", -32600)),
        (b'{"jsonrpc": "2.0", "id": "b", "method": 7}', ("b", -32600)),
        (b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}', (None, -32600)),
        (b'{"jsonrpc": "2.0", "id": "c", "method": "no/such"}', ("c", -32601)),
        (b'{"jsonrpc": "2.0", "id": "d", "method": "textDocument/didOpen"}', ("d", -32601)),
        (b'{"jsonrpc": "2.0", "id": "e", "method": "textDocument/codeAction"}', ("e", -32602)),
        (b'{"jsonrpc": "2.0", "id": "f", "method": "workspace/executeCommand", "params": []}', ("f", -32602)),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_malformed_message_gets_the_protocols_error(wire, body, error):
    wire.write(body)
    assert next_error(wire) == error


def test_faulty_arguments_are_named(wire, folder):
    assert "td-lsp.nothing" in wire.command("td-lsp.nothing")["error"]["message"]
    assert wire.command("td-lsp.status", uri=3)["error"] == {
        "code": -32602,
        "message": "Parameter 'uri' has the wrong type",
    }


def test_stray_notifications_and_responses_lose_nothing(wire, folder):
    path = folder / "Main.td"
    wire.open(path, "def A : Missing;")
    document = {"uri": path.as_uri(), "version": 2}
    half_valid = [{"text": ""}, {"range": {"start": {}}, "text": ""}]
    for method, params in (
        ("no/such", {}),
        ("shutdown", None),
        ("$/cancelRequest", {"id": 999}),
        ("$/cancelRequest", None),
        ("textDocument/didOpen", None),
        ("textDocument/didChange", {"textDocument": document, "contentChanges": half_valid}),
        ("textDocument/didChange", {"textDocument": {"uri": "file:///never", "version": 2}, "contentChanges": []}),
        ("textDocument/didClose", {"textDocument": {"uri": "file:///never"}}),
    ):
        wire.send(method=method, params=params)
    wire.send(id=999, result=None)
    beyond = {"line": 99, "character": 99}
    changes = [{"range": {"start": beyond, "end": beyond}, "text": "def B : Absent;"}]
    wire.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes})
    found = []
    while len(found) < 2:
        found = diagnostics_of(wire, path.as_uri(), 2)
    assert "Missing" in found[0]["message"] and "Absent" in found[1]["message"]
    wrong = wire.request("textDocument/codeAction", {"textDocument": document, "range": {"start": 1}})
    assert wrong["error"]["code"] == -32602


def test_a_buffer_that_is_no_file_is_checked_and_half_a_surrogate_pair_never_reaches_the_editor(wire):
    text = 'dump "\udc80 \\\\udc80 \U0001f600";'
    document = {"uri": "untitled:Untitled-1", "languageId": "tablegen", "version": 1, "text": text}
    wire.send(method="textDocument/didOpen", params={"textDocument": document})
    [found] = diagnostics_of(wire, document["uri"])
    assert json.dumps("\ufffd \\udc80 \U0001f600")[1:-1] in json.dumps(found["message"])
    wire.send(method="textDocument/didClose", params={"textDocument": document})
    assert diagnostics_of(wire, document["uri"], None) == []


@pytest.mark.parametrize("ending", ["exit without shutdown", "input closed", "server killed", "editor died"])
def test_no_process_is_left_behind(folder, ending):
    if ending == "editor died" and os.name != "posix":
        pytest.skip("only the end of the pipe tells of that here")
    editor = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with editor, start() as wire:
        wire.initialize(folder, processId=editor.pid)
        [worker] = psutil.Process(wire.process.pid).children()
        if sys.platform == "linux":
            freeze(worker)  # It cannot notice anything by itself.
        if ending == "exit without shutdown":
            wire.send(method="exit")
        elif ending == "input closed":
            wire.process.stdin.close()
        elif ending == "server killed":
            wire.process.kill()
        else:
            editor.kill()
            editor.wait()
        assert wire.process.wait() != 0
        wait_until_gone([worker])


def test_a_request_that_is_pending_at_shutdown_starts_no_new_worker(folder):
    with start() as wire:
        wire.initialize(folder)
        server = psutil.Process(wire.process.pid)
        freeze(server.children()[0])
        wire.open(folder / "Pending.td", "")
        document = {"uri": (folder / "Pending.td").as_uri()}
        wire.send(id="pending", method="textDocument/codeAction", params={"textDocument": document})
        wire.send(id="shutdown", method="shutdown")
        assert next_error(wire) == ("pending", -32803)
        assert server.children() == []
