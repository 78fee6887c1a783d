"""Editors that can do less than VS Code, or that spell things another way."""

import asyncio
import os
from types import SimpleNamespace

import pytest

from td_lsp.base.markup import markdown_block, markdown_code, markdown_text
from td_lsp.lsp.client import Client
from td_lsp.lsp.supervisor.plain_text import plain_text
from td_lsp.lsp.supervisor.progress import Progress
from tests.support.lsp import COMMAND, server_environment
from tests.support.wire import Wire

TEXT = "// Holds *a_b* [x](y).\nclass Base<int n> { int m = n; }\ndeftype Count = int;\ndef A : Base<1>;\ndef A;\n"
USE = {"line": 3, "character": 9}
PLAIN = {"textDocument": {"hover": {"contentFormat": ["plaintext", "markdown"]}}}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    with Wire(COMMAND, server_environment()) as wire:
        capabilities = wire.initialize(folder, capabilities=PLAIN)["result"]["capabilities"]
        wire.open(folder / "Main.td", TEXT)
        published = wire.receive_until(lambda message: message.get("params", {}).get("diagnostics"))

        def ask(method, **params):
            document = {"uri": (folder / "Main.td").as_uri()}
            return wire.request(f"textDocument/{method}", {"textDocument": document, **params})["result"]

        yield SimpleNamespace(wire=wire, ask=ask, capabilities=capabilities, found=published["params"]["diagnostics"])


def test_documentation_comes_as_plain_text(plain):
    [item] = [item for item in plain.ask("completion", position=USE)["items"] if item["label"] == "Base"]
    hover = plain.ask("hover", position=USE)["contents"]
    resolved = plain.wire.request("completionItem/resolve", item)["result"]["documentation"]
    [signature] = plain.ask("signatureHelp", position={"line": 3, "character": 13})["signatures"]
    for markup in (hover, resolved, signature["documentation"]):
        assert markup["kind"] == "plaintext"
        assert "Holds *a_b* [x](y)." in markup["value"] and "`" not in markup["value"]


def test_only_the_first_kinds_are_sent(plain):
    assert [(symbol["name"], symbol["kind"]) for symbol in plain.ask("documentSymbol")][2] == ("Count", 13)


def test_providers_have_no_options(plain):
    assert plain.capabilities["renameProvider"] is plain.capabilities["codeActionProvider"] is True


def test_related_places_go_into_the_message(plain):
    [diagnostic] = plain.found
    assert "\nMain.td:4: " in diagnostic["message"] and not diagnostic["relatedInformation"]


@pytest.mark.parametrize("applies_edits", [True, False])
def test_without_literals_a_fix_is_a_command(tmp_path, applies_edits):
    with Wire(COMMAND, server_environment()) as wire:
        wire.initialize(tmp_path, capabilities={"workspace": {"applyEdit": applies_edits}})
        wire.open(tmp_path / "Main.td", "class Base;\ndef A : Bsae;\n")
        wire.receive_until(lambda message: message.get("params", {}).get("diagnostics"))
        uri, place = (tmp_path / "Main.td").as_uri(), {"line": 1, "character": 8}
        asked = {"textDocument": {"uri": uri}, "range": {"start": place, "end": place}, "context": {"diagnostics": []}}
        commands = wire.request("textDocument/codeAction", asked)["result"]
        assert [("command" in each, "edit" in each) for each in commands] == [(applies_edits, not applies_edits)]
        for reply in [{"applied": True}, {"applied": False, "failureReason": "It is stale"}] * applies_edits:
            wire.send(id="fix", method="workspace/executeCommand", params=commands[0])
            request = wire.receive_until(lambda message: message.get("method") == "workspace/applyEdit")
            assert [edit["newText"] for edit in request["params"]["edit"]["changes"][uri]] == ["Base"]
            wire.send(id=request["id"], result=reply)
            answer = wire.receive_until(lambda message: message.get("id") == "fix")
            assert answer.get("error", {}).get("message") == reply.get("failureReason")


def test_plain_text_undoes_each_kind_of_markdown():
    rough = "a_b * `c` <d> &amp; \\"
    parts = [f"**Bold** {markdown_text(rough)}", markdown_block(rough), f"- {markdown_code(rough)}\n- two", "---"]
    table = "| a | b |\n|---|---|\n| 1 | 2 |"
    assert (
        plain_text("\n\n".join([*parts, table])) == f"Bold {rough}\n\n{rough}\n\n- {rough}\n- two\n\n---\n\na  b\n1  2"
    )


async def test_a_token_is_ended_even_if_the_work_ends_before_it_is_granted():
    grant, asked, kinds = asyncio.Future(), asyncio.Event(), asyncio.Queue()
    editor = SimpleNamespace(
        send_request_async=lambda *_: asked.set() or grant,
        notify=lambda _, params: kinds.put_nowait(params["value"]["kind"]),
    )
    progress = Progress(editor, Client(capabilities={"window": {"workDoneProgress": True}}), "Work", True)
    await asked.wait()
    progress.end()
    grant.set_result(None)
    assert [await kinds.get(), await kinds.get()] == ["begin", "end"]


@pytest.mark.parametrize(
    ("name", "host"),
    [
        (b"plain", "localhost"),
        ("café; #1 100%".encode(), ""),
        pytest.param(b"caf\xe9", "", marks=pytest.mark.platforms("linux")),
        pytest.param(b"what?", "", marks=pytest.mark.platforms("linux", "darwin")),
    ],
)
def test_any_spelling_of_a_folder_finds_its_files(tmp_path, name, host):
    folder = tmp_path / os.fsdecode(name)
    folder.mkdir()
    (folder / "Base.td").write_text("class Base;")
    (folder / "Main.td").write_text("")
    uri = (folder / "Main.td").as_uri().replace("file://", f"file://{host}")
    with Wire(COMMAND, server_environment()) as wire:
        wire.initialize(tmp_path)
        document = {"uri": uri, "languageId": "tablegen", "version": 1, "text": 'include "Base.td"\ndef A : Base;'}
        wire.send(method="textDocument/didOpen", params={"textDocument": document})
        place = {"textDocument": {"uri": uri}, "position": {"line": 1, "character": 9}}
        [found] = wire.request("textDocument/definition", place)["result"]
    assert Client().path(found["uri"]) == str(folder / "Base.td")
