"""Works on a target as an editor would, and times each step until its result arrives."""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.measuring import TD_LSP, environment, megabytes_in_use
from benchmarks.places import Place, Places
from tests.support.wire import Wire

REPEATS = 9
CLASS_REPEATS = 3
LOG = "LLVM ERROR: Cannot select: t3: i32 = add t1, t2\n  t1: i32 = undef\n  t2: i32 = undef\n"


def contradiction(number: int) -> str:
    return f"def : Pat<(i32 (fabs i32:$typed{number})), (COPY $typed{number})>; "


class Editing(Wire):
    """Starts a server, and opens the pattern's file with a contradiction typed in front of the pattern."""

    def __init__(self, checkout: Path, cache: Path, places: Places) -> None:
        start = time.perf_counter()
        super().__init__(TD_LSP, environment(cache))
        self._places = places
        self._versions = {places.pattern.path: 1}
        self._seconds: dict[str, list[float]] = defaultdict(list)
        pattern = places.pattern
        self.initialize(checkout, capabilities={"experimental": {"tdLspStatus": True}})
        self.open(pattern.path, pattern.text[: pattern.offset] + contradiction(0) + pattern.text[pattern.offset :])
        self._await_errors(pattern.path, True)
        self.seconds_to_open = time.perf_counter() - start

    def work(self) -> dict[str, float]:
        """Returns the median seconds of each kind of step, and the memory in use after them."""
        self._settle()
        for number in range(REPEATS):
            self._type_pattern(contradiction(number), "")
            self._look_around()
            self._time("pattern edit", self._type_pattern, "", contradiction(number + 1))
        self._type_pattern(contradiction(REPEATS), "")
        if self._places.class_operand is not None:
            self._edit_class(self._places.class_operand, self._places.class_operand_text)
        memory = megabytes_in_use(self.process.pid)
        explanation = {"uri": self._places.pattern.path.as_uri(), "log": LOG}
        _result(self.command("td-lsp.explainSelection", **explanation))  # Builds the table.
        for _ in range(REPEATS):
            self._time("explain a node", lambda: _result(self.command("td-lsp.explainSelection", **explanation)))
        return {step: median(seconds) for step, seconds in self._seconds.items()} | {"server memory": memory}

    def _look_around(self) -> None:
        operand, instruction = self._places.operand, self._places.instruction
        self._time("hover", self._ask, "hover", operand)
        preview = {"uri": operand.path.as_uri(), "position": operand.position()}
        self._time("preview", lambda: _result(self.command("td-lsp.previewMatcher", **preview)))
        self._time("definition", self._ask, "definition", instruction)
        self._time("completion", self._ask, "completion", instruction, 2)
        self._time("signature help", self._ask, "signatureHelp", operand)
        self._time("references", self._ask, "references", instruction)

    def _edit_class(self, place: Place, operand: str) -> None:
        if place.path not in self._versions:
            self._versions[place.path] = 1
            self.open(place.path, place.text)
        broken = f"(i1 (fabs {operand}))"

        def break_class() -> None:
            self._replace(place, operand, broken)
            self._await(place.path, lambda params, _: _has_errors(params))

        for _ in range(CLASS_REPEATS):
            self._settle()
            self._time("class edit", break_class)
            self._replace(place, broken, operand)
        self._settle()

    def _time(self, step: str, action: Callable[..., object], *arguments: object) -> None:
        start = time.perf_counter()
        action(*arguments)
        self._seconds[step].append(time.perf_counter() - start)

    def _ask(self, method: str, place: Place, shift: int = 0) -> None:
        params = {"textDocument": {"uri": place.path.as_uri()}, "position": place.position(shift)}
        _result(self.request(f"textDocument/{method}", params | {"context": {"includeDeclaration": True}}))

    def _type_pattern(self, old: str, new: str) -> None:
        self._replace(self._places.pattern, old, new)
        self._await_errors(self._places.pattern.path, bool(new))

    def _replace(self, place: Place, old: str, new: str) -> None:
        start = place.position()
        end = start | {"character": start["character"] + len(old)}
        self._versions[place.path] += 1
        document = {"uri": place.path.as_uri(), "version": self._versions[place.path]}
        changes = [{"range": {"start": start, "end": end}, "text": new}]
        self.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes})

    def _await_errors(self, path: Path, are_wanted: bool) -> None:
        self._await(path, lambda params, is_current: is_current and _has_errors(params) == are_wanted)

    def _await(self, path: Path, is_wanted: Callable[[Any, bool], bool]) -> None:
        """Waits for diagnostics. The test also hears whether they are those of the file's newest version."""
        has_heard = False
        while True:
            params = self.receive().get("params") or {}
            is_current = params.get("uri") == path.as_uri() and params.get("version") == self._versions[path]
            if "diagnostics" in params and is_wanted(params, is_current):
                return
            has_heard |= is_current
            if params.get("state") == "failed" or (has_heard and params.get("state") == "idle"):
                raise RuntimeError(f"an edit of {path.name} did not give the expected errors")

    def _settle(self) -> None:
        _result(self.command("td-lsp.status", uri=self._places.pattern.path.as_uri(), wait=True))


def _has_errors(params: Any) -> bool:
    return any(found["severity"] == 1 for found in params["diagnostics"])


def _result(response: Any) -> Any:
    """An empty answer may be quick for the wrong reason, so it is no measurement."""
    if not response.get("result"):
        raise RuntimeError(f"the server answered {response}")
    return response["result"]
