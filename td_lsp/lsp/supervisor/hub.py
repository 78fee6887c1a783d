"""The server's state, apart from the wire: open files, running roots, and what the editor has been told."""

import asyncio
import os

from td_lsp.lsp.client import Client
from td_lsp.lsp.merging import merge_answers
from td_lsp.lsp.messages import Question, State, Sync
from td_lsp.lsp.params import document_uri, missing
from td_lsp.lsp.routes import Need, Reach, Route
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.documents import Documents
from td_lsp.lsp.supervisor.editor import Editor
from td_lsp.lsp.supervisor.process import WorkerProcess
from td_lsp.lsp.supervisor.progress import Progress
from td_lsp.lsp.supervisor.publisher import Publisher
from td_lsp.lsp.supervisor.root import Root
from td_lsp.lsp.supervisor.roots import RootEndedError, Roots


class Hub:
    def __init__(self, editor: Editor, client: Client, spare: WorkerProcess | None = None) -> None:
        self.editor = editor
        self.client = client
        self.documents = Documents(client)
        self.roots = Roots(self.documents, spare, self._announce)
        self.publisher = Publisher(editor, client, self.documents, self.roots)
        self._changed = asyncio.Event()
        self._builds: dict[str, asyncio.Task[Json]] = {}

    def sync(self, sync: Sync | None) -> None:
        if sync is not None:
            self.roots.sync(sync)

    async def forward(self, method: str, route: Route, params: Json) -> Json:
        """Has a request answered by the workers that it concerns."""
        uri = document_uri(params)
        path = None if uri is None else self.client.path(uri)
        if path is None and route.reach is Reach.ROOT:
            raise missing("uri")
        while True:
            roots = self._roots_reached(path, route.reach)
            try:
                if route.need is Need.BUILD:
                    return await self._build(roots[0], method, route, params)
                # The first is the file's own root. The others answer only if they include it.
                asked = (
                    root.ask(Question(method, params, if_included=path if root is not roots[0] else None))
                    for root in roots
                )
                return merge_answers(method, await asyncio.gather(*asked))
            except RootEndedError:
                continue

    async def wait_until_idle(self, path: str) -> None:
        while any(root.is_working for root in [self.roots.root_of(path), *self.roots.fellows.get(path, [])]):
            self._changed.clear()
            await self._changed.wait()

    def cancel_build(self, token: object) -> None:
        if isinstance(token, str) and token in self._builds:
            self._builds.pop(token).cancel()

    def stop(self) -> None:
        self.roots.stop()
        self._changed.set()

    def _announce(self) -> None:
        self.publisher.publish()
        self._changed.set()

    def _roots_reached(self, path: str | None, reach: Reach) -> list[Root]:
        own = [] if path is None else [self.roots.root_of(path)]
        if reach is Reach.ROOT:
            return own
        others = [root for root in self.roots.running.values() if root not in own and not root.failure]
        # A root that has not yet said which files it includes may turn out to include this one.
        return own + [
            root for root in others if path is None or path in root.findings.files or root.state is State.LOADING
        ]

    async def _build(self, root: Root, method: str, route: Route, params: Json) -> Json:
        title = route.title or f"Building the matcher of {os.path.basename(root.project.root)}"
        progress = Progress(self.editor, self.client, title, is_cancellable=True)
        question = Question(method, params, sound_sources=root.report.sound_sources)
        self._builds[progress.token] = asyncio.create_task(root.builder.ask(question, progress.advance))
        try:
            return await self._builds[progress.token]
        finally:
            self._builds.pop(progress.token, None)
            progress.end()
