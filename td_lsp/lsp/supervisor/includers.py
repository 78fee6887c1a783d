"""References and rename, which concern every root that includes a declaration, running or not."""

import asyncio
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Final

from td_lsp.lsp.errors import CONTENT_MODIFIED, RequestError
from td_lsp.lsp.merging import merge_answers
from td_lsp.lsp.messages import Question
from td_lsp.lsp.params import optional, required
from td_lsp.lsp.routes import (
    PLAN_RENAME,
    REFERENCES,
    RENAME,
    SOUGHT,
    START_RENAME,
    TRY_RENAME,
    USES,
    Need,
    Reach,
    Route,
)
from td_lsp.lsp.shapes import Json
from td_lsp.lsp.supervisor.builder import Builder
from td_lsp.lsp.supervisor.hub import Hub
from td_lsp.lsp.supervisor.progress import Progress
from td_lsp.workspace.project import Project

_OWN_ROOT: Final = Route(Need.RECORDS, Reach.ROOT, "")
_MOST_VISITORS: Final = 2

Place = tuple[str, int]


class _Tour:
    """Asks roots one at a time. One that is not running gets a process that checks nothing, and does not last."""

    def __init__(self, hub: Hub, path: str, title: str) -> None:
        self._hub = hub
        self._path = path
        self._progress = Progress(hub.editor, hub.client, title)
        self._visitors: dict[Project, Builder] = {}
        self.own = hub.roots.root_of(path).project

    def projects(self, paths: Collection[str], words: Collection[str] | None) -> list[Project]:
        """Returns the own root, then those that include one of the files and may have one of the words."""
        running = [root.project for root in self._hub.roots.running.values() if root.findings.files & set(paths)]
        found = self._hub.roots.discovery.includers(paths, self._path, self.own, words)
        by_input: dict[object, Project] = {}
        for project in (self.own, *running, *found):
            by_input.setdefault((project.root, project.defines), project)
        return list(by_input.values())

    async def ask(self, project: Project, method: str, params: Json, share: tuple[int, int]) -> Json:
        """`share` is how many questions are done, and how many there are."""
        done, count = share

        def advance(stage: str, fraction: float | None) -> None:
            self._progress.advance(f"{os.path.basename(project.root)}: {stage}", (done + (fraction or 0)) / count)

        advance("Looking for the name", 0)
        if root := self._hub.roots.running.get(project):
            return await root.ask(Question(method, params), advance)
        if project not in self._visitors:
            self._let_go(keeping=_MOST_VISITORS - 1)
            self._visitors[project] = Builder(project, self._hub.documents)
        return await self._visitors[project].ask(Question(method, params), advance)

    def end(self) -> None:
        self._let_go(keeping=0)
        self._progress.end()

    def _let_go(self, keeping: int) -> None:
        for project in list(self._visitors)[: max(0, len(self._visitors) - keeping)]:
            self._visitors.pop(project).stop(RequestError("The request has ended"))


@contextmanager
def _touring(hub: Hub, params: Json, title: str) -> Iterator[_Tour]:
    tour = _Tour(hub, hub.client.path(required(params, "textDocument.uri", str)), title)
    try:
        yield tour
    finally:
        tour.end()


async def find_references(hub: Hub, route: Route, params: Json) -> Json:
    near, sought = await asyncio.gather(hub.forward(REFERENCES, route, params), hub.forward(SOUGHT, _OWN_ROOT, params))
    if sought is None:
        return near
    answers = [near]
    with _touring(hub, params, "Finding references") as tour:
        others = tour.projects([required(sought, "path", str)], required(sought, "names", list))[1:]
        for done, project in enumerate(others):
            answers.append(await tour.ask(project, USES, sought, (done, len(others))))
    return merge_answers(REFERENCES, answers)


async def rename(hub: Hub, route: Route, params: Json) -> Json:
    new_name = required(params, "newName", str).removeprefix("$")
    documents = dict(hub.documents.by_path)
    hub.roots.look_at_disk()
    start = await hub.forward(START_RENAME, _OWN_ROOT, params)
    assert isinstance(start, dict) and isinstance(params, dict)
    if start["name"] == new_name:
        return None
    names = {"name": start["name"], "newName": new_name}
    with _touring(hub, params, f"Renaming {start['name']}") as tour:
        projects, plan = await _plan(tour, names, set(start["places"]))
        for done, project in enumerate(projects):
            await tour.ask(project, TRY_RENAME, names | plan, (done, len(projects)))
    edit = await hub.forward(RENAME, route, params | names | plan)
    if documents != hub.documents.by_path:
        raise RequestError("A file was edited while the rename was being tried: try again", CONTENT_MODIFIED)
    return edit


async def _plan(tour: _Tour, names: dict[str, str], places: set[Place]) -> tuple[list[Project], dict[str, Json]]:
    """What one root renames may be tied to more in another, so each is asked until it has seen all places."""
    kinds: set[str] = set()
    seen: dict[Project, int] = {}
    projects, changes_records = [tour.own], False
    while project := next((each for each in projects if seen.get(each) != len(places)), None):
        answer = await tour.ask(project, PLAN_RENAME, {**names, "places": sorted(places)}, (0, 1))
        places |= set(required(answer, "places", list))
        kinds |= set(required(answer, "kinds", list))
        changes_records = changes_records or bool(optional(answer, "changesRecords", bool))
        seen[project] = len(places)
        projects = tour.projects({path for path, _ in places}, None if changes_records else names.values())
    return projects, {"places": sorted(places), "kinds": sorted(kinds)}
