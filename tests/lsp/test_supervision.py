"""What the server does as time passes. The workers are real, but the test is the clock."""

import asyncio

import psutil
import pytest

from td_lsp.lsp.client import Client
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.routes import Need, Reach, Route
from td_lsp.lsp.supervisor import process, progress
from td_lsp.lsp.supervisor.hub import Hub
from td_lsp.lsp.supervisor.root import TICKS_UNTIL_HUNG
from td_lsp.lsp.supervisor.roots import TICKS_UNTIL_LET_GO
from tests.support.lsp import freeze

ROUTE = Route(Need.RECORDS, Reach.ROOT, "")


class Bench:
    """A hub with one open file, and an editor that takes notes."""

    def __init__(self, folder):
        self.sent = []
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
