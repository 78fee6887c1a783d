"""The editor's workspace folders and settings."""

import asyncio
import contextlib
import os
from pathlib import Path
from typing import Final

from pygls.exceptions import JsonRpcException

from td_lsp.lsp.params import optional, required
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.hub import Hub
from td_lsp.workspace.settings.reader import from_editor

_SECTION: Final = "td-lsp"


class Configuration:
    """Settings come with `initialize`, are pushed, or are asked for by folder. Those of a folder win."""

    def __init__(self, hub: Hub, initialize_params: Json) -> None:
        self._hub = hub
        self._client = hub.client
        self._pull: asyncio.Task[None] | None = None
        self._initial = optional(initialize_params, "initializationOptions", object)
        for uri in _initial_folders(initialize_params):
            self._client.folders[self._client.path(uri)] = uri
        hub.roots.discovery.set_folders(self._client.folders)
        self._apply(self._initial, None)

    def change_folders(self, params: Json) -> None:
        for folder in required(params, "event.removed", list):
            self._client.folders.pop(self._client.path(required(folder, "uri", str)), None)
        for folder in required(params, "event.added", list):
            self._client.folders[self._client.path(required(folder, "uri", str))] = folder["uri"]
        self._hub.roots.discovery.set_folders(self._client.folders)
        self._hub.roots.reassign()
        self.pull()

    def change_settings(self, params: Json) -> None:
        pushed = optional(params, f"settings.{_SECTION}", dict)
        if pushed is not None:
            self._apply({**self._initial, **pushed} if isinstance(self._initial, dict) else pushed, None)
            self._hub.roots.reassign()
        self.pull()

    def pull(self) -> None:
        if self._client.supports("workspace.configuration"):
            if self._pull is not None:
                self._pull.cancel()
            self._pull = asyncio.create_task(self._ask_editor())

    async def wait_until_known(self) -> None:
        while self._pull is not None and not self._pull.done():
            await asyncio.wait([self._pull])

    async def _ask_editor(self) -> None:
        folders: list[str | None] = [*self._client.folders] or [None]
        scopes = [{"scopeUri": self._client.folders[folder]} if folder else {} for folder in folders]
        items = [{"section": _SECTION, **scope} for scope in scopes]
        with contextlib.suppress(JsonRpcException):
            answers = await self._hub.editor.send_request_async("workspace/configuration", {"items": items})
            for folder, options in zip(folders, answers if isinstance(answers, list) else [], strict=False):
                if options or folder:
                    self._apply(options, folder)
            self._hub.roots.reassign()

    def _apply(self, options: object, folder: str | None) -> None:
        base = folder or next(iter(self._client.folders), os.curdir)
        settings, complaints = from_editor(options or {}, base)
        self._hub.roots.discovery.configure(settings, folder)
        for complaint in complaints:
            self._hub.publisher.say_once(complaint)


def _initial_folders(params: Json) -> list[str]:
    if folders := optional(params, "workspaceFolders", list):
        return [required(folder, "uri", str) for folder in folders]
    path = optional(params, "rootPath", str)
    uri = optional(params, "rootUri", str) or (path and Path(path).absolute().as_uri())
    return [uri] if uri else []
