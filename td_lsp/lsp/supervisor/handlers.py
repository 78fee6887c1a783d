"""The life of a server: what it does for each message from the editor."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from td_lsp.lsp.client import Client
from td_lsp.lsp.errors import INVALID_PARAMS, RequestError
from td_lsp.lsp.merging import merge
from td_lsp.lsp.messages import Greeting
from td_lsp.lsp.params import optional, required
from td_lsp.lsp.routes import COMMAND_PREFIX, REFERENCES, RENAME, STEP_PREFIX
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.commands import RootCommands
from td_lsp.lsp.supervisor.configuration import Configuration
from td_lsp.lsp.supervisor.fitting import fit_answer, fit_capabilities
from td_lsp.lsp.supervisor.hub import Hub
from td_lsp.lsp.supervisor.includers import find_references, rename
from td_lsp.lsp.supervisor.process import WorkerProcess
from td_lsp.lsp.supervisor.protocol import Phase, Server
from td_lsp.version import VERSION_AND_ENGINE

_ENCODINGS: Final = ("utf-8", "utf-16", "utf-32")
_TICK_SECONDS: Final = 1.0
_ACROSS_ROOTS: Final = {REFERENCES: find_references, RENAME: rename}


class Handlers:
    def __init__(self, server: Server, spare: WorkerProcess, greeting: Greeting) -> None:
        self._protocol = server.protocol
        self._greeting = greeting
        self._client = Client()
        self._hub = Hub(server.protocol, self._client, spare)
        self._editor_process: int | None = None
        self.has_exited = asyncio.Event()
        # Requests go into one of pygls's tables and notifications into the other, so neither is taken for the other.
        requests, notifications = self._protocol.fm.features, self._protocol.fm.builtin_features
        requests[types.INITIALIZE] = self._initialize
        requests[types.SHUTDOWN] = self._shut_down
        requests[types.WORKSPACE_EXECUTE_COMMAND] = partial(_answer, self._execute)
        for method in greeting.routes:
            if not method.startswith((COMMAND_PREFIX, STEP_PREFIX)):
                requests[method] = partial(_answer, partial(self._forward, method))
        notifications[types.EXIT] = lambda _: self.has_exited.set()

    async def tick_while_editor_lives(self) -> None:
        while self._editor_process is None or _is_alive(self._editor_process):
            await asyncio.sleep(_TICK_SECONDS)
            asyncio.get_running_loop().call_soon(self._hub.roots.tick)  # A fault in one tick must not end the rest.

    def stop(self) -> None:
        self._hub.stop()

    def _initialize(self, params: Json) -> Json:
        try:
            self._client.capabilities = required(params, "capabilities", dict)
            offered = optional(params, "capabilities.general.positionEncodings", list) or []
            self._client.encoding = next((encoding for encoding in offered if encoding in _ENCODINGS), "utf-16")
            self._watch(optional(params, "processId", int))
            configuration = Configuration(self._hub, params)
        except RequestError as error:
            raise JsonRpcException(str(error), error.code) from None
        self._commands = RootCommands(self._hub, configuration).by_name
        self._protocol.fm.builtin_features.update(self._notifications(configuration))
        self._protocol.phase = Phase.SERVING
        return {"capabilities": self._capabilities(), "serverInfo": {"name": "td-lsp", "version": VERSION_AND_ENGINE}}

    def _watch(self, process: int | None) -> None:
        # An editor outside our container has an id that means nothing here. On Windows, asking would end it.
        if process is not None and process > 0 and os.name == "posix" and _is_alive(process):
            self._editor_process = process

    def _capabilities(self) -> Json:
        commands = [method for method in self._greeting.routes if method.startswith(COMMAND_PREFIX)]
        own = {
            "positionEncoding": self._client.encoding,
            "textDocumentSync": {"openClose": True, "change": types.TextDocumentSyncKind.Incremental, "save": True},
            "executeCommandProvider": {"commands": [*commands, *self._commands]},
            "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
        }
        return fit_capabilities(self._client, merge(own, self._greeting.capabilities))

    def _notifications(self, configuration: Configuration) -> dict[str, Callable[[Json], None]]:
        return {
            types.INITIALIZED: lambda _: configuration.pull(),
            types.TEXT_DOCUMENT_DID_OPEN: self._open,
            types.TEXT_DOCUMENT_DID_CHANGE: self._change,
            types.TEXT_DOCUMENT_DID_CLOSE: lambda params: self._hub.sync(self._hub.documents.close(_uri(params))),
            types.TEXT_DOCUMENT_DID_SAVE: lambda _: self._hub.roots.look_at_disk(),
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda _: self._hub.roots.look_at_disk(),
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: configuration.change_settings,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: configuration.change_folders,
            types.WINDOW_WORK_DONE_PROGRESS_CANCEL: lambda params: self._hub.cancel_build(
                required(params, "token", object)
            ),
        }

    def _open(self, params: Json) -> None:
        version, text = required(params, "textDocument.version", int), required(params, "textDocument.text", str)
        self._hub.sync(self._hub.documents.open(_uri(params), version, text))

    def _change(self, params: Json) -> None:
        version, changes = required(params, "textDocument.version", int), required(params, "contentChanges", list)
        self._hub.sync(self._hub.documents.change(_uri(params), version, changes))

    async def _forward(self, method: str, params: Json) -> Json:
        route = self._greeting.routes[method]
        if method in _ACROSS_ROOTS:
            return await _ACROSS_ROOTS[method](self._hub, route, params)
        return fit_answer(self._client, method, await self._hub.forward(method, route, params))

    async def _execute(self, params: Json) -> Json:
        command = required(params, "command", str)
        argument = next(iter(optional(params, "arguments", list) or []), None)
        if command in self._commands:
            return await self._commands[command](argument)
        if command.startswith(COMMAND_PREFIX) and command in self._greeting.routes:
            return await self._forward(command, argument)
        raise RequestError(f"Unknown command '{command}'", INVALID_PARAMS)

    def _shut_down(self, _params: Json) -> None:
        self._protocol.phase = Phase.SHUT_DOWN
        self.stop()


async def run(spare: WorkerProcess, greeting: Greeting) -> int:
    """Serves on stdio until the editor says `exit`, closes the pipe or dies. Returns the exit status."""
    server = Server()
    handlers = Handlers(server, spare, greeting)
    reading = server.read_until_end(sys.stdin.buffer, sys.stdout.buffer)
    endings = [
        asyncio.create_task(end) for end in (reading, handlers.tick_while_editor_lives(), handlers.has_exited.wait())
    ]
    try:
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    finally:
        handlers.stop()
    return 0 if server.protocol.phase is Phase.SHUT_DOWN else 1


async def _answer(handler: Callable[[Json], Awaitable[Json]], params: Json) -> Json:
    try:
        return await handler(params)
    except RequestError as error:
        raise JsonRpcException(str(error), error.code) from None


def _uri(params: Json) -> str:
    return required(params, "textDocument.uri", str)


def _is_alive(process: int) -> bool:
    try:
        with contextlib.suppress(PermissionError):
            os.kill(process, 0)
    except (ProcessLookupError, OverflowError):
        return False
    return True
