"""The order in which one process serves its roots. Its clock stands still, and each turn is one step."""

import gc
from queue import SimpleQueue

import pytest

from td_lsp.analysis.records.record import Record
from td_lsp.lsp.client import Client
from td_lsp.lsp.messages import Answer, Assignment, Dismissal, Findings, Focus, Letter, Question, Report, State, Sync
from td_lsp.lsp.worker import checking, scheduler
from td_lsp.lsp.worker.catalog import Catalog
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.paths import canonical

BACKLOG = "".join(f"def Item{number};\n" for number in range(100))
BUSY, SERVED = 0, 1


class Process:
    def __init__(self, folder):
        self.sent = []
        self.paths = [canonical(str(folder / name)) for name in ("Busy.td", "Served.td")]
        self._arrivals = SimpleQueue()
        self.scheduler = scheduler.Scheduler(self._arrivals, self.sent.append, Catalog(), None)

    def tell(self, address, message):
        self._arrivals.put(Letter(address, message))

    def assign(self, address, text):
        path = self.paths[address]
        self.tell(address, Assignment(Project(path), Sync(1, Client(), {path: text}), is_builder=False))

    def finish(self):
        while self.scheduler.take_turn():
            pass

    def turns_until(self, address, condition):
        self.sent.clear()
        turns = 0
        while not any(letter.address == address and condition(letter.message) for letter in self.sent):
            assert self.scheduler.take_turn()
            turns += 1
        return turns


@pytest.fixture
def process(tmp_path, monkeypatch):
    for module in (checking, scheduler):
        monkeypatch.setattr(module, "monotonic", lambda: 0)
    monkeypatch.setattr(checking, "_SECONDS_OF_QUIET", 0)
    monkeypatch.setattr(scheduler, "_SECONDS_OF_A_TURN", 0)
    gc.disable()
    yield Process(tmp_path)
    gc.unfreeze()
    gc.enable()


def has_error(message):
    return isinstance(message, Findings) and bool(message.diagnostics)


@pytest.mark.parametrize("steps_done", [0, 5, 150])
def test_a_request_and_an_edit_wait_for_no_step_of_another_root(process, steps_done):
    process.assign(SERVED, "def Fine;")
    process.tell(SERVED, Focus())
    process.finish()
    process.assign(BUSY, BACKLOG)
    for _ in range(steps_done):
        assert process.scheduler.take_turn()

    process.tell(SERVED, Question("workspace/symbol", {"query": "Fine"}))
    assert process.turns_until(SERVED, lambda message: isinstance(message, Answer)) == 1

    for address in (BUSY, SERVED):
        process.tell(address, Sync(2, Client(), {process.paths[SERVED]: "def Broken : Absent;"}))
    assert process.turns_until(SERVED, has_error) < 15
    assert all(letter.address == SERVED for letter in process.sent)
    assert process.turns_until(BUSY, lambda message: isinstance(message, Report) and message.state is State.IDLE) > 15


def test_a_request_takes_turns_with_the_start_of_the_root_last_touched(process):
    process.assign(SERVED, "def Fine;")
    process.finish()
    process.assign(BUSY, BACKLOG)
    process.tell(BUSY, Focus())
    process.scheduler.take_turn()
    process.tell(SERVED, Question("workspace/symbol", {"query": "Fine"}))
    assert process.turns_until(SERVED, lambda message: isinstance(message, Answer)) == 1


def test_a_dismissed_root_frees_its_records_without_a_collection(process):
    def count_records():
        gc.unfreeze()
        return sum(type(each) is Record for each in gc.get_objects())

    process.assign(SERVED, "def Fine;")
    process.assign(BUSY, BACKLOG)
    process.finish()
    before = count_records()
    process.tell(BUSY, Dismissal())
    process.finish()
    assert count_records() == before - 100
