"""The commands that need no worker."""

from collections.abc import Awaitable, Callable

from td_lsp.isel.debugger.logs.origin import read_origin
from td_lsp.lsp import shapes
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.params import optional, required
from td_lsp.lsp.routes import APPLY_FIX
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.configuration import Configuration
from td_lsp.lsp.supervisor.hub import Hub
from td_lsp.lsp.supervisor.log_targets import root_of_log


class RootCommands:
    def __init__(self, hub: Hub, configuration: Configuration) -> None:
        self._hub = hub
        self._roots = hub.roots
        self._configuration = configuration
        self.by_name: dict[str, Callable[[Json], Awaitable[Json]]] = {
            "td-lsp.listRoots": self._list_roots,
            "td-lsp.chooseRoot": self._choose_root,
            "td-lsp.targetOfLog": self._target_of_log,
            "td-lsp.status": self._status,
            "td-lsp.restart": self._restart,
            APPLY_FIX: self._apply_fix,
        }

    async def _list_roots(self, params: Json) -> shapes.RootList:
        self._roots.rediscover()
        path = self._path(params)
        roots = self._roots.discovery.roots_of(path)
        current = self._roots.owners[path].project.root if path in self._roots.owners else roots[0]
        return {"current": current, "roots": list(dict.fromkeys([current, *roots]))}

    async def _choose_root(self, params: Json) -> None:
        self._roots.choose(self._path(params), self._hub.client.path_or_uri(required(params, "root", str)))

    async def _target_of_log(self, params: Json) -> Json:
        client = self._hub.client
        self._roots.rediscover()
        uris = [uri for uri in optional(params, "uris", list) or [] if isinstance(uri, str)]
        roots = [self._roots.discovery.roots_of(client.path(uri))[0] for uri in uris]
        root = root_of_log(read_origin(required(params, "log", str)), roots, client.folders)
        if root is None or root in roots:
            return {"uri": uris[roots.index(root)] if root else next(iter(uris), None)}
        return {"uri": client.uri(root)}

    async def _status(self, params: Json) -> shapes.Status:
        path = self._path(params)
        if optional(params, "wait", bool):
            await self._configuration.wait_until_known()
            self._roots.look_at_disk()
            await self._hub.wait_until_idle(path)
        return self._hub.publisher.status(path, self._roots.root_of(path))

    async def _restart(self, _params: Json) -> None:
        self._roots.restart()

    async def _apply_fix(self, params: Json) -> None:
        request = {"label": required(params, "label", str), "edit": required(params, "edit", dict)}
        if not self._hub.client.supports("workspace.applyEdit"):
            raise RequestError("The editor has not said that it can apply an edit")
        reply = await self._hub.editor.send_request_async("workspace/applyEdit", request)
        if not optional(reply, "applied", bool):
            raise RequestError(optional(reply, "failureReason", str) or "The editor did not apply the fix")

    def _path(self, params: Json) -> str:
        return self._hub.client.path(required(params, "uri", str))
