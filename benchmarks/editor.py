"""A client that types, and waits for what the server says of it."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.measuring import TD_LSP, StepFailed, environment
from benchmarks.places import Place
from tests.support.wire import Wire

_SECONDS_UNTIL_DOUBT = 2.0
_ERROR = 1


class Editor(Wire):
    """Only one place of a file is changed at a time, so places keep their positions."""

    def __init__(self, checkout: Path, cache: Path) -> None:
        super().__init__(TD_LSP, environment(cache))
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._versions: dict[Path, int] = {}
        self._heard_versions: dict[str, int | None] = {}
        self._error_codes: dict[str, set[str]] = {}
        self._answered: set[int] = set()
        self.initialize(checkout, capabilities={"general": {"positionEncodings": ["utf-32"]}})

    def __exit__(self, *exception: object) -> None:
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        self._reader.join()
        super().__exit__(*exception)

    def _read(self) -> None:
        with contextlib.suppress(EOFError):
            while True:
                self._inbox.put(super().receive())
        self._inbox.put(None)

    def receive(self, seconds: float | None = None) -> Any:
        """Raises `queue.Empty` if nothing arrives in that time."""
        message = self._inbox.get(timeout=seconds)
        if message is None:
            self._inbox.put(None)
            raise StepFailed("the server has ended")
        if "method" not in message:
            self._answered.add(message["id"])
        elif message["method"] == "textDocument/publishDiagnostics":
            params = message["params"]
            self._heard_versions[params["uri"]] = params.get("version")
            errors = (each for each in params["diagnostics"] if each["severity"] == _ERROR)
            self._error_codes[params["uri"]] = {each["code"] for each in errors}
        return message

    def show(self, place: Place, text: str | None = None) -> None:
        """Opens the place's file, if it is not open, perhaps with another text in that place."""
        if place.path not in self._versions:
            self._versions[place.path] = 1
            self.open(place.path, place.file_text if text is None else place.with_text(text))

    def replace(self, place: Place, old: str, new: str) -> None:
        self._versions[place.path] += 1
        document = {"uri": place.path.as_uri(), "version": self._versions[place.path]}
        edited = {"start": position(place), "end": position(place, old)}
        changes = [{"range": edited, "text": new}]
        self.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes})

    @contextlib.contextmanager
    def typing(self, place: Place, text: str) -> Iterator[None]:
        self.replace(place, place.text, text)
        try:
            yield
        finally:
            self.replace(place, text, place.text)

    def errors(self, place: Place | None = None) -> set[str]:
        """Returns the codes that show in the place's file, or in any."""
        if place is None:
            return set().union(*self._error_codes.values())
        return self._error_codes.get(place.path.as_uri(), set())

    def wait_for(self, place: Place, is_shown: Callable[[], object] = lambda: True) -> None:
        """Waits until the file's newest version has its diagnostics and the test holds. Fails if it never will."""
        uri, idle = place.path.as_uri(), None
        while self._heard_versions.get(uri) != self._versions[place.path] or not is_shown():
            if idle in self._answered:
                raise StepFailed(f"the edit at {place} did not give the expected errors")
            try:
                self.receive(_SECONDS_UNTIL_DOUBT if idle is None else None)
            except queue.Empty:
                idle = self.ask_when_idle(place)

    def ask_when_idle(self, place: Place) -> int:
        """Returns the id of a request that is answered once every check is done."""
        identifier = next(self._identifiers)
        command = {"command": "td-lsp.status", "arguments": [{"uri": place.path.as_uri(), "wait": True}]}
        self.send(id=identifier, method="workspace/executeCommand", params=command)
        return identifier

    def is_answered(self, identifier: int, seconds: float) -> bool:
        """Waits for that long at most."""
        deadline = time.perf_counter() + seconds
        with contextlib.suppress(queue.Empty):
            while identifier not in self._answered:
                self.receive(max(0.0, deadline - time.perf_counter()))
        return identifier in self._answered

    def settle(self, place: Place) -> Any:
        """Returns the status."""
        status = self.execute("td-lsp.status", place, wait=True)
        if status["state"] != "idle":
            raise StepFailed(status["message"])
        return status

    def execute(self, command: str, place: Place, **argument: object) -> Any:
        return _result(self.command(command, uri=place.path.as_uri(), **argument))

    def ask(self, method: str, place: Place, **params: object) -> Any:
        where = {"textDocument": {"uri": place.path.as_uri()}, "position": position(place)}
        return _result(self.request(f"textDocument/{method}", where | params))


def position(place: Place, typed: str = "") -> dict[str, int]:
    """Returns that of the place's start, or of the end of a text that was typed there."""
    before = place.file_text[: place.start] + typed
    return {"line": before.count("\n"), "character": len(before) - before.rfind("\n") - 1}


def _result(response: Any) -> Any:
    if not response.get("result"):
        raise StepFailed(f"the server answered {response}")
    return response["result"]
