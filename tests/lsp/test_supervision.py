"""What the server does as time passes. The workers are real, but the test is the clock."""

import asyncio

import psutil
import pytest

from td_lsp.lsp.client import Client
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.messages import MOST_RECORDS_OF_A_SMALL_ROOT, MOST_TEXT_OF_A_SMALL_ROOT, State
from td_lsp.lsp.routes import Need, Reach, Route
from td_lsp.lsp.supervisor import process, progress
from td_lsp.lsp.supervisor.channel import TICKS_UNTIL_HUNG
from td_lsp.lsp.supervisor.hub import Hub
from td_lsp.lsp.supervisor.roots import TICKS_UNTIL_LET_GO
from tests.support.lsp import freeze

ROUTE = Route(Need.RECORDS, Reach.ROOT, "")
FAULTY, CLEAN = (State.IDLE, 1), (State.IDLE, 0)
MUCH_TEXT = f"// {'-' * MOST_TEXT_OF_A_SMALL_ROOT}\n"
MANY_RECORDS = f"foreach number = 0...{MOST_RECORDS_OF_A_SMALL_ROOT} in def Item#number;"
# Stands for a bug of ours, or a lack of memory, that one root's text brings out.
POISON = """
import os
from td_lsp.workspace.session import Session
start = Session.__init__
Session.__init__ = lambda self, project, *rest: os._exit(3) if "Poison" in project.root else start(self, project, *rest)
"""


class Bench:
    """A hub with one open file, and an editor that takes notes."""

    def __init__(self, folder):
        self.sent = []
        self.folder = folder
        self._news = asyncio.Event()
        self._others = set(psutil.Process().children())
        self.uri = (folder / "Main.td").as_uri()
        capabilities = {"window": {"workDoneProgress": True}, "experimental": {"tdLspStatus": True}}
        self.hub = Hub(self, Client(capabilities=capabilities))
        self.path = self.hub.client.path(self.uri)
        self.type("def Unsaved : Missing;")

    def notify(self, method, params):
        self.sent.append((method, params))
        self._news.set()

    def send_request_async(self, method, params):
        return asyncio.ensure_future(asyncio.sleep(0))

    def type(self, text):
        self.hub.sync(self.hub.documents.open(self.uri, 1, text))

    def open(self, name, text):
        """Returns the root of another file."""
        uri = (self.folder / name).as_uri()
        self.hub.sync(self.hub.documents.open(uri, 1, text))
        return self.hub.roots.root_of(self.hub.client.path(uri))

    def close(self, name):
        self.hub.sync(self.hub.documents.close((self.folder / name).as_uri()))

    async def settled(self):
        """Returns the state and the number of diagnostics of each root, once none is working."""
        for path in self.hub.roots.owners:
            await self.hub.wait_until_idle(path)
        roots = self.hub.roots.owners.items()
        return [(root.state, len(root.findings.diagnostics.get(path, []))) for path, root in roots]

    async def ask(self):
        """Returns once the question is with the worker, or refused."""
        nowhere = {"line": 9, "character": 0}
        params = {"textDocument": {"uri": self.uri}, "range": {"start": nowhere, "end": nowhere}}
        answer = asyncio.ensure_future(self.hub.forward("textDocument/codeAction", ROUTE, params))
        while not (answer.done() or self.hub.roots.root_of(self.path).owes_answers):
            await asyncio.sleep(0)
        return answer

    def workers(self):
        return list(set(psutil.Process().children()) - self._others)

    def tick(self, count):
        for _ in range(count):
            self.hub.roots.tick()

    def last(self, method):
        return next((params for name, params in reversed(self.sent) if name == method), None)

    def messages(self):
        return [found["message"] for found in self.last("textDocument/publishDiagnostics")["diagnostics"]]

    async def idle(self):
        await self.hub.wait_until_idle(self.path)

    async def until(self, condition):
        while not condition():
            self._news.clear()
            await self._news.wait()


@pytest.fixture
async def bench(tmp_path, monkeypatch):
    monkeypatch.setenv("TD_LSP_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    bench = Bench(tmp_path)
    await bench.idle()
    yield bench
    bench.hub.stop()


async def test_a_hung_worker_keeps_progress_open_and_is_then_replaced(bench):
    [worker] = bench.workers()
    freeze(worker)
    bench.tick(2 * TICKS_UNTIL_HUNG)
    assert bench.workers() == [worker], "an idle worker has nothing to say"
    bench.type("def Unsaved : Absent;")
    answer = await bench.ask()
    await bench.until(lambda: bench.last("$/progress") and bench.last("$/progress")["value"]["kind"] != "end")
    assert bench.last("td-lsp/status")["state"] == "checking"
    bench.tick(TICKS_UNTIL_HUNG)
    with pytest.raises(RequestError, match="stopped answering"):
        await answer
    await bench.idle()
    assert not worker.is_running() and "Absent" in bench.messages()[0]
    assert bench.last("td-lsp/status")["state"] == "idle" and bench.last("$/progress")["value"] == {"kind": "end"}


async def test_a_request_survives_the_death_of_its_worker(bench):
    [worker] = bench.workers()
    freeze(worker)
    answer = await bench.ask()
    worker.kill()
    assert await answer == []


async def test_a_root_whose_workers_keep_dying_gives_up_until_the_next_edit(bench, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(process, "_BOOTSTRAP", "raise SystemExit(3)")
        bench.workers()[0].kill()
        await bench.until(lambda: bench.last("td-lsp/status")["state"] == "failed")
    assert "ended with status 3" in bench.last("window/showMessage")["message"]
    with pytest.raises(RequestError, match="next edit"):
        await (await bench.ask())
    bench.type("def Mended;")
    await bench.idle()
    assert bench.messages() == [] and bench.last("td-lsp/status")["state"] == "idle"


async def test_a_root_is_let_go_a_while_after_its_last_file_closes(bench, tmp_path):
    (tmp_path / "Main.td").write_text("def Saved : Absent;")
    [worker] = bench.workers()
    bench.tick(TICKS_UNTIL_LET_GO)
    bench.hub.sync(bench.hub.documents.close(bench.uri))
    await bench.idle()
    bench.tick(TICKS_UNTIL_LET_GO - 1)
    assert worker.is_running() and "Absent" in bench.messages()[0]
    bench.tick(1)
    assert not worker.is_running() and bench.messages() == []


async def test_small_roots_share_a_process_that_ends_with_the_last(bench):
    [worker] = bench.workers()
    for name in ("First.td", "Second.td"):
        bench.open(name, "def Fine;")
    assert await bench.settled() == [FAULTY, CLEAN, CLEAN] and bench.workers() == [worker]
    bench.close("Main.td")
    bench.close("First.td")
    bench.open("Second.td", "def Broken : Absent;")
    assert await bench.settled() == [FAULTY] and bench.workers() == [worker]
    bench.close("Second.td")
    assert bench.workers() == []


@pytest.mark.parametrize("text", [MUCH_TEXT, 'include "Target.td"\ndef Toy : Target;'], ids=["text", "target"])
async def test_a_large_root_starts_in_a_process_of_its_own(bench, text):
    (bench.folder / "Target.td").write_text("class Target;")
    bench.open("Large.td", text)
    assert len(bench.workers()) == 2
    bench.close("Main.td")
    bench.open("Small.td", "")
    assert len(bench.workers()) == 2


@pytest.mark.parametrize("text", [MUCH_TEXT, MANY_RECORDS], ids=["text", "records"])
async def test_a_root_that_grows_large_moves_out(bench, text):
    [shared] = bench.workers()
    bench.open("Other.td", "")
    bench.type(text)
    assert await (await bench.ask()) == []
    assert await bench.settled() == [CLEAN, CLEAN] and len(bench.workers()) == 2
    bench.close("Main.td")
    assert bench.workers() == [shared]


async def test_a_root_that_grows_large_alone_keeps_its_process(bench):
    [worker] = bench.workers()
    bench.type(MUCH_TEXT)
    await bench.idle()
    assert bench.workers() == [worker]
    bench.open("Other.td", "")
    assert len(bench.workers()) == 2


@pytest.mark.parametrize("way", ["restart", "kill"])
async def test_roots_share_the_successor_of_their_process(bench, way):
    [worker] = bench.workers()
    freeze(worker)
    bench.open("Other.td", "def Fine;")
    answer = await bench.ask()
    bench.hub.roots.restart() if way == "restart" else worker.kill()
    assert await answer == []
    assert await bench.settled() == [FAULTY, CLEAN]
    assert len(bench.workers()) == 1 and not worker.is_running()


async def test_roots_part_when_their_process_hangs(bench):
    [worker] = bench.workers()
    freeze(worker)
    bench.open("Other.td", "def Fine;")
    bench.tick(TICKS_UNTIL_HUNG - 1)
    assert bench.workers() == [worker]
    bench.tick(1)
    assert await bench.settled() == [FAULTY, CLEAN]
    assert len(bench.workers()) == 2 and not worker.is_running()


async def test_a_root_that_kills_its_process_fails_alone(bench, monkeypatch):
    poisoned = process._BOOTSTRAP.replace("; main()", f"; exec({POISON!r}); main()")
    monkeypatch.setattr(process, "_BOOTSTRAP", poisoned)
    bench.hub.roots.restart()
    poison = bench.open("Poison.td", "")
    await bench.until(lambda: poison.failure)
    assert await bench.settled() == [FAULTY, (State.FAILED, 0)]
    [worker] = bench.workers()
    bench.open("Poison.td", "def Again;")
    assert await bench.settled() == [FAULTY, (State.FAILED, 0)] and bench.workers() == [worker]
