"""Works on a target as an editor would, and times each step until its result arrives."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

from benchmarks.editor import Editor, position
from benchmarks.measuring import StepFailed, megabytes_in_use
from benchmarks.places import Named, Place, Places
from benchmarks.tables import Figures, Row

QUICK_REPEATS = 9
SLOW_REPEATS = 3
SECONDS_FOR_REPEATS = 2.5
SECONDS_BETWEEN_HOVERS = 0.1
LOG = "LLVM ERROR: Cannot select: t3: i32 = add t1, t2\n  t1: i32 = undef\n  t2: i32 = undef\n"

Candidate = TypeVar("Candidate")


def contradiction(number: int) -> str:
    return f"def : Pat<(i32 (fabs i32:$typed{number})), (COPY $typed{number})>; "


def repeats(most: int) -> Iterator[int]:
    """Counts from 1, and stops early where the steps are slow: those vary least."""
    deadline = time.perf_counter() + SECONDS_FOR_REPEATS
    for number in range(1, most + 1):
        yield number
        if time.perf_counter() > deadline:
            return


class Editing:
    def __init__(self, checkout: Path, cache: Path, places: Places, figures: Figures) -> None:
        self._checkout = checkout
        self._cache = cache
        self._places = places
        self._spare = places.pattern.before()
        self._figures = figures
        self._seconds: dict[Row, list[float]] = defaultdict(list)
        self.backends: list[str] = []
        """Those that the server checks."""
        self.added_pattern = ""
        """What stood before the pattern when the matcher was last generated."""

    def work(self, matcher: Path) -> None:
        start = time.perf_counter()
        with self._started(Row.COLD_START, contradiction(0)) as editor:
            self.backends = editor.settle(self._spare)["backends"]
            self._note(Row.COLD_SETTLE, start)
            editor.replace(self._spare, contradiction(0), "")
            self._settle_without_errors(editor)
            self._edit(editor)
            with self._figures.measuring(Row.REGENERATE, Row.SERVER_MEMORY):
                self._generate(editor, matcher)
            with self._figures.measuring(Row.EXPLAIN):
                self._explain(editor)
            editor.replace(self._spare, self.added_pattern, "")
            with self._figures.measuring(Row.RENAME):
                self._first_that_works(self._places.mentioned, partial(self._rename, editor))
        with self._started(Row.WARM_START, contradiction(QUICK_REPEATS + 1)):
            pass

    @contextmanager
    def _started(self, row: Row, typed: str) -> Iterator[Editor]:
        start = time.perf_counter()
        with Editor(self._checkout, self._cache) as editor:
            editor.show(self._spare, typed)
            editor.wait_for(self._spare, lambda: editor.errors(self._spare))
            self._note(row, start)
            yield editor

    def _edit(self, editor: Editor) -> None:
        places, figures = self._places, self._figures
        figures.say(f"edits the pattern at {places.pattern}")
        for number in range(1, QUICK_REPEATS + 1):
            start = time.perf_counter()
            with editor.typing(self._spare, contradiction(number)):
                editor.wait_for(self._spare, lambda: editor.errors(self._spare))
                self._note(Row.PATTERN_EDIT, start)
            editor.wait_for(self._spare, lambda: not editor.errors(self._spare))
            self._look_around(editor)
        with figures.measuring(Row.CLASS_EDIT, Row.CLASS_SETTLE, Row.SLOWEST_HOVER):
            self._first_that_works(places.instantiated, partial(self._edit_class, editor))
        if "-gen-disassembler" in self.backends:
            with figures.measuring(Row.ENCODING_EDIT):
                self._first_that_works(places.encoded, partial(self._type_twin, editor))

    def _look_around(self, editor: Editor) -> None:
        operand, instruction = self._places.operand, self._places.instruction
        requests: dict[Row, Callable[[], object]] = {
            Row.HOVER: lambda: editor.ask("hover", operand),
            Row.PREVIEW: lambda: editor.execute("td-lsp.previewMatcher", operand, position=position(operand)),
            Row.SIGNATURE_HELP: lambda: editor.ask("signatureHelp", operand),
            Row.DEFINITION: lambda: editor.ask("definition", instruction),
            Row.COMPLETION: lambda: editor.ask("completion", instruction.part(2, 2)),
            Row.REFERENCES: lambda: editor.ask("references", instruction, context={"includeDeclaration": True}),
        }
        for row, request in requests.items():
            if row not in self._figures.failed and sum(self._seconds[row]) < SECONDS_FOR_REPEATS:
                with self._figures.measuring(row), self._timing(row):
                    request()

    def _edit_class(self, editor: Editor, operand: Named) -> None:
        place = operand.place
        self._figures.say(f"edits {operand.name.text} at {place}")
        editor.show(place)
        self._settle_without_errors(editor)
        for _ in repeats(SLOW_REPEATS):
            start = time.perf_counter()
            with editor.typing(place, f"(i1 (fabs {place.text}))"):
                editor.wait_for(place, editor.errors)
                self._note(Row.CLASS_EDIT, start)
            with self._timing(Row.CLASS_SETTLE):
                idle = editor.ask_when_idle(place)
                self._hover(editor)
                while not editor.is_answered(idle, SECONDS_BETWEEN_HOVERS):
                    self._hover(editor)
            self._hover(editor)  # A worker may tidy up once it is idle.
            self._settle_without_errors(editor)

    def _hover(self, editor: Editor) -> None:
        with self._timing(Row.SLOWEST_HOVER):
            editor.ask("hover", self._places.operand)

    def _type_twin(self, editor: Editor, instruction: Named) -> None:
        place, name = instruction.place, instruction.name.text
        self._figures.say(f"copies {name} at {place}")
        editor.show(place)
        for number in repeats(SLOW_REPEATS):
            self._settle_without_errors(editor)
            start = time.perf_counter()
            with editor.typing(place.before(), place.text.replace(name, f"TWIN{number}_{name}", 1)):
                editor.wait_for(place, lambda: "decoding-conflict" in editor.errors())
                self._note(Row.ENCODING_EDIT, start)

    def _generate(self, editor: Editor, matcher: Path) -> None:
        """The added pattern stays, so that the next step finds the table built."""
        editor.settle(self._spare)
        editor.execute("td-lsp.generateMatcher", self._spare, output=str(matcher))
        for number in repeats(SLOW_REPEATS):
            before, self.added_pattern = (
                self.added_pattern,
                f"let AddedComplexity = {number} in {self._places.pattern.text} ",
            )
            editor.replace(self._spare, before, self.added_pattern)
            editor.wait_for(self._spare)
            with self._timing(Row.REGENERATE):
                editor.execute("td-lsp.generateMatcher", self._spare, output=str(matcher))
        self._figures.values[Row.SERVER_MEMORY] = megabytes_in_use(editor.process.pid)

    def _explain(self, editor: Editor) -> None:
        editor.execute("td-lsp.explainSelection", self._spare, log=LOG)
        for _ in repeats(QUICK_REPEATS):
            with self._timing(Row.EXPLAIN):
                editor.execute("td-lsp.explainSelection", self._spare, log=LOG)

    def _rename(self, editor: Editor, name: Place) -> None:
        self._figures.say(f"renames {name.text} at {name}")
        editor.show(name)
        self._settle_without_errors(editor)
        with self._timing(Row.RENAME):
            editor.ask("rename", name, newName=f"{name.text}_Renamed")

    def _first_that_works(self, candidates: list[Candidate], step: Callable[[Candidate], None]) -> None:
        for number, candidate in enumerate(candidates, 1):
            try:
                return step(candidate)
            except StepFailed as failure:
                if number == len(candidates):
                    raise
                self._figures.say(str(failure))

    def _settle_without_errors(self, editor: Editor) -> None:
        editor.settle(self._spare)
        if editor.errors():
            raise StepFailed(f"the target has errors: {', '.join(sorted(editor.errors()))}")

    @contextmanager
    def _timing(self, row: Row) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._note(row, start)

    def _note(self, row: Row, start: float) -> None:
        self._seconds[row].append(time.perf_counter() - start)
        self._figures.values[row] = (max if row is Row.SLOWEST_HOVER else median)(self._seconds[row])
