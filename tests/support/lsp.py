"""Drives the real server process through pytest-lsp's client, which checks each message against the protocol.

Tests see plain JSON and need no `await`. Nothing here waits for a time: `td-lsp.status` says when the server is done.
"""

import asyncio
import json
import os
import shutil
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path

import psutil
from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import client_capabilities, make_test_lsp_client

from td_lsp.base.text import SourceText
from tests.support.marked import INCLUDE_DIRS, REPOSITORY, unmark

COMMAND = (sys.executable, "-P", "-m", "td_lsp", "--stdio")
SETTINGS = f"include-dirs = {json.dumps(['.', *map(Path.as_posix, INCLUDE_DIRS)])}\n"
SETTINGS += 'rules.wrong-result = "off"\n'  # Kite has few instructions, so most tests select a node with any of them.
PATIENCE = 600
"""Seconds until a test that would hang fails."""

_converter = cache(default_converter)


@cache
def _shared_cache():
    return tempfile.TemporaryDirectory(prefix="td-lsp-tests-")


def server_environment(**more):
    # Without bytecode, each worker would compile the whole package anew.
    own = {"PYTHONPATH": str(REPOSITORY), "PYTHONDONTWRITEBYTECODE": "", "TD_LSP_CACHE_DIR": _shared_cache().name}
    return {**os.environ, **own, **more}


def freeze(process):
    """Makes a process as good as hung. Its threads run on until one of them is scheduled and takes the signal."""
    process.suspend()
    while os.name == "posix" and process.status() != psutil.STATUS_STOPPED:
        os.sched_yield()


class Editor:
    """One server on one folder. Unless that has a `td-lsp.toml`, it gets one that finds the example target."""

    def __init__(self, folder, encoding="utf-16", options=None, environment=None):
        self.folder = folder
        self.encoding = encoding
        self.documents = {}
        self.notifications = []
        """Each method with its parameters, in the order of arrival."""
        self.diagnostics = {}
        """The last that were published, by URI."""
        self._arrival = threading.Condition()
        if not (folder / "td-lsp.toml").exists():
            (folder / "td-lsp.toml").write_text(SETTINGS)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.capabilities = self._run(self._start(options, server_environment(**environment or {})))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def show(self, marked, name="Main.td", **others):
        """Opens a file with this unsaved text, and waits for its diagnostics. `Other="..."` saves `Other.td` first."""
        for other, text in others.items():
            self.save(f"{other}.td", unmark(text)[0])
        if others:
            self.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"changes": []})
        document = self.open(name, marked)
        document.wait()
        return document

    def open(self, name, marked=None):
        """Opens a file, or replaces its text, without waiting. The name may be an absolute path."""
        path = self.folder / name
        if not path.exists():
            self.save(name, "")
        text, offsets = (path.read_text(), []) if marked is None else unmark(marked)
        if name in self.documents:
            self.documents[name].change(text)
        else:
            self.documents[name] = Document(self, path, text)
        self.documents[name].offsets = offsets
        return self.documents[name]

    def close(self, name):
        self.notify(types.TEXT_DOCUMENT_DID_CLOSE, {"textDocument": {"uri": self.documents.pop(name).uri}})

    def save(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def reset(self):
        """Undoes a test. `Main.td` stays open, so that its worker and what it knows of the example are kept."""
        for name in self.documents.keys() - {"Main.td"}:
            self.close(name)
        for path in self.folder.iterdir():
            if path.name not in ("Main.td", "td-lsp.toml"):
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        if (self.folder / "td-lsp.toml").read_text() != SETTINGS:
            self.save("td-lsp.toml", SETTINGS)
        self.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"changes": []})
        # The answer shows that the server has seen these files go, before the next test brings any of them back.
        self.command("td-lsp.listRoots", uri=(self.folder / "Main.td").as_uri())
        self.notifications.clear()

    def request(self, method, params):
        """Returns the result, or raises pygls's `JsonRpcException`."""
        return self.start_request(method, params).result(PATIENCE)

    def start_request(self, method, params, identifier=None):
        async def ask():
            result = await self.client.protocol.send_request_async(method, _typed(method, params), identifier)
            return json.loads(json.dumps(result, default=_converter().unstructure))

        return asyncio.run_coroutine_threadsafe(ask(), self._loop)

    def command(self, name, **argument):
        return self.request(types.WORKSPACE_EXECUTE_COMMAND, {"command": name, "arguments": [argument]})

    def notify(self, method, params):
        async def tell():
            self.client.protocol.notify(method, _typed(method, params))

        self._run(tell())

    def wait_for(self, method, wanted, since=0):
        """Returns the parameters of the first such notification, which may have arrived already."""

        def find():
            return next(
                (params for name, params in self.notifications[since:] if name == method and wanted(params)), None
            )

        with self._arrival:
            found = self._arrival.wait_for(find, PATIENCE)
        assert found is not None, f"{method} never came"
        return found

    def received(self, method):
        return [params for name, params in self.notifications if name == method]

    def workers(self):
        return psutil.Process(self.client._server.pid).children()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    async def _start(self, options, environment):
        self.client = make_test_lsp_client()
        structure = self.client.protocol.structure_message

        def listen(message):
            if "jsonrpc" in message and "method" in message:
                self._note(message["method"], json.loads(json.dumps(message.get("params"))))
            return structure(message)

        self.client.protocol.structure_message = listen
        self.client.feature("td-lsp/status")(lambda _: None)
        self.client.feature("td-lsp/refresh")(lambda _: None)
        for feature in ("codeLens", "inlayHint", "semanticTokens"):
            self.client.feature(f"workspace/{feature}/refresh")(lambda _: None)
        await self.client.start_io(*COMMAND, env=environment, cwd=self.folder)
        capabilities = client_capabilities("visual-studio-code")
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[self.encoding])
        capabilities.experimental = {"tdLspStatus": True}
        folders = [types.WorkspaceFolder(self.folder.as_uri(), self.folder.name)]
        params = types.InitializeParams(capabilities, workspace_folders=folders, initialization_options=options)
        return _converter().unstructure((await self.client.initialize_session(params)).capabilities)

    async def _stop(self):
        await self.client.shutdown_session()
        await self.client.stop()

    def _note(self, method, params):
        with self._arrival:
            self.notifications.append((method, params))
            if method == types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS:
                self.diagnostics[params["uri"]] = params["diagnostics"]
            self._arrival.notify_all()


class Document:
    def __init__(self, editor, path, text):
        self.editor = editor
        self.path = path
        self.uri = path.as_uri()
        self.text = text
        self.version = 1
        self.offsets = []
        item = {"uri": self.uri, "languageId": "tablegen", "version": self.version, "text": text}
        editor.notify(types.TEXT_DOCUMENT_DID_OPEN, {"textDocument": item})

    def wait(self):
        """Waits until the root is idle, and returns the status."""
        return self.editor.command("td-lsp.status", uri=self.uri, wait=True)

    def diagnostics(self):
        self.wait()
        return self.editor.diagnostics[self.uri]

    def codes(self):
        return [diagnostic["code"] for diagnostic in self.diagnostics()]

    def position(self, mark=0):
        return self.position_of(self.offsets[mark])

    def position_of(self, offset):
        line, character = SourceText("", self.text).position(offset, self.editor.encoding)
        return {"line": line, "character": character}

    def whole_range(self):
        return {"start": self.position_of(0), "end": self.position_of(len(self.text))}

    def text_of(self, range_):
        start, end = self._offsets_of(range_)
        return self.text[start:end]

    def request(self, method, mark=0, **params):
        """Sends `textDocument/METHOD`, with the position of a mark if the text has any."""
        place = {"position": self.position(mark)} if self.offsets else {}
        return self.editor.request(f"textDocument/{method}", {"textDocument": {"uri": self.uri}, **place, **params})

    def command(self, name, mark=0, **argument):
        place = {"position": self.position(mark)} if self.offsets else {}
        return self.editor.command(name, **{"uri": self.uri, **place, **argument})

    def hover(self, mark=0):
        """Returns the Markdown, or None."""
        hover = self.request("hover", mark)
        return hover and hover["contents"]["value"]

    def quick_fixes(self):
        """Returns all that the file has, by title."""
        context = {"diagnostics": self.diagnostics()}
        return {fix["title"]: fix for fix in self.request("codeAction", range=self.whole_range(), context=context)}

    def change(self, text):
        self._send([{"text": text}], text)

    def replace(self, old, new):
        """Types over the first occurrence of some text. Marks do not move."""
        start = self.text.index(old)
        self.edit({"start": self.position_of(start), "end": self.position_of(start + len(old))}, new)

    def edit(self, range_, new):
        start, end = self._offsets_of(range_)
        self._send([{"range": range_, "text": new}], self.text[:start] + new + self.text[end:])

    def apply(self, workspace_edit):
        """Makes the edits that concern this file."""
        [own] = [each for each in workspace_edit["documentChanges"] if each["textDocument"]["uri"] == self.uri]
        assert own["textDocument"]["version"] == self.version
        for edit in sorted(own["edits"], key=lambda edit: self._offsets_of(edit["range"]))[::-1]:
            self.edit(edit["range"], edit["newText"])

    def _offsets_of(self, range_):
        source = SourceText("", self.text)
        ends = (range_["start"], range_["end"])
        return [source.offset(end["line"], end["character"], self.editor.encoding) for end in ends]

    def _send(self, changes, text):
        self.text = text
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.editor.notify(types.TEXT_DOCUMENT_DID_CHANGE, {"textDocument": document, "contentChanges": changes})


def _typed(method, params):
    kind = types.METHOD_TO_TYPES[method][2]
    return params if kind is None else _converter().structure(params, kind)
