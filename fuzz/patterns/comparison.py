"""Holds the verdict on each case, and the matcher of those that are accepted, against llvm-tblgen's."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Final

from fuzz.patterns.cases import generate, target_of
from fuzz.patterns.targets import SmallTarget
from fuzz.programs.comparison import Difference
from td_lsp.analysis.faults import Fault
from td_lsp.base.diagnostics import Severity
from td_lsp.isel.matcher.include_file import include_file
from td_lsp.isel.matcher.matchable import MatchablePatterns
from td_lsp.isel.matcher.pipeline import build_table
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.releases.profile import EXACT
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.paths import canonical
from tests.support.matchers import meaning_of
from tests.support.reference import TblgenRun, Verdict, reference_include_dirs, run_tblgen

_UNUSED_HEADERS: Final = "GlobalISel/Target GlobalISel/SelectionDAGCompat TargetPfmCounters"
_ERROR: Final = re.compile(r"error: (?:In \S+ )?(.*)")
_MODE_CLASS: Final = re.compile(r"class HwMode<.*")
_ANONYMOUS: Final = re.compile(r"anonymous_\d+")


def _write_small_headers(folder: Path, headers: Path) -> None:
    """A run of llvm-tblgen spends most of its time on LLVM's own intrinsics, and no case uses them."""
    intrinsics = (headers / "llvm/IR/Intrinsics.td").read_text(encoding="utf-8").partition("\ndef int_")[0]
    intrinsics += "\n#endif\n" * intrinsics.count("\n#ifndef")
    texts = {f"llvm/Target/{name}.td": "" for name in _UNUSED_HEADERS.split()} | {"llvm/IR/Intrinsics.td": intrinsics}
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


class Comparison:
    """Each text is an edit of the one before, so the headers are evaluated once, and the memos are tested too."""

    def __init__(self, release: int, folder: Path) -> None:
        headers = reference_include_dirs(release)[-1]
        _write_small_headers(folder, headers)
        self.verdicts: Counter[str] = Counter()
        self._mode_class = _MODE_CLASS.findall((headers / "llvm/Target/Target.td").read_text(encoding="utf-8"))[0]
        self._release = release
        self._folder = folder
        self._main = canonical(str(folder / "Main.td"))
        project = Project(self._main, (canonical(str(folder)), canonical(str(headers))), llvm_version=release)
        self._session = Session(project, None, {self._main: ""})

    def of_seeds(self, seeds: range) -> Iterator[tuple[int, Difference]]:
        # If llvm-tblgen refused the headers, it would seem to agree with every error of ours.
        without_patterns = self.difference(target_of(seeds.start), "")
        assert without_patterns is None and not self.verdicts, without_patterns
        for target, group in groupby(seeds, target_of):
            batch = list(group)
            for place, difference in self._of_batch(target, [str(generate(seed)) for seed in batch]):
                yield batch[place], difference

    def _of_batch(self, target: SmallTarget, cases: list[str]) -> Iterator[tuple[int, Difference]]:
        """Yields places in `cases`. llvm-tblgen stops at an error, so only the accepted ones can share a run."""
        start = self._text(target, []).count("\n")
        text = self._text(target, cases)
        errors: dict[int, Finding] = {}
        for error in self._errors(text):
            line = text.count("\n", 0, error.location.start) - start
            assert error.location.path == self._main and line >= 0, error
            if line not in errors or error.rule.code == "internal-error":
                errors[line] = error
        for place, error in errors.items():
            difference = self._of_refused(self._text(target, [cases[place]]), error)
            if difference is not None:
                yield place, difference
        yield from self._of_accepted(target, {place: case for place, case in enumerate(cases) if place not in errors})

    def difference(self, target: SmallTarget, case: str) -> Difference | None:
        text = self._text(target, [case])
        errors = self._errors(text)
        return self._of_refused(text, errors[0]) if errors else self._of_matcher(text)

    def _of_refused(self, text: str, error: Finding) -> Difference | None:
        if error.rule.code == "internal-error":
            return Difference("crash", error.message)
        verdict = self._theirs(text).verdict
        self.verdicts[verdict.value] += verdict is not Verdict.ACCEPTED
        return Difference(f"false error: {error.rule.code}", error.message) if verdict is Verdict.ACCEPTED else None

    def _of_accepted(self, target: SmallTarget, cases: dict[int, str]) -> Iterator[tuple[int, Difference]]:
        """Halves the cases until each that differs is alone."""
        difference = self._of_matcher(self._text(target, list(cases.values())))
        if difference is None:
            self.verdicts[Verdict.ACCEPTED.value] += len(cases)
            return
        places = list(cases)
        halves = [places[: len(places) // 2], places[len(places) // 2 :]] if len(places) > 1 else []
        found = [each for half in halves for each in self._of_accepted(target, {place: cases[place] for place in half})]
        if halves and not found:
            difference = Difference(f"with the {len(places) - 1} next: {difference.kind}", difference.detail)
        yield from found or [(places[0], difference)]

    def _of_matcher(self, text: str) -> Difference | None:
        theirs = self._theirs(text)
        if theirs.verdict is Verdict.CRASHED:
            return Difference("missed crash", theirs.messages.partition("\n")[0])
        if theirs.verdict is Verdict.REJECTED:
            message = _ERROR.findall(theirs.messages)[0]
            return Difference(f"missed error: {' '.join(message.split()[:2])}", message)
        if errors := self._errors(text):
            return Difference(f"unsteady error: {errors[0].rule.code}", errors[0].message)
        if self._release not in EXACT:
            return None
        checker = self._session.checker.target.model(PatternChecker)
        patterns = checker.target.model(MatchablePatterns).all_patterns()
        try:
            matcher = "".join(include_file(build_table(patterns, checker)))
        except Fault as fault:
            return Difference("error in the matcher alone", fault.diagnostic.message)
        ours, expected = [meaning_of(_ANONYMOUS.sub("anonymous", each)) for each in (matcher, theirs.output)]
        for place, (own, other) in enumerate(zip(ours, expected, strict=False)):
            if own != other:
                around = slice(max(place - 3, 0), place + 5)
                return Difference("matcher", f"{' '.join(ours[around])} <> {' '.join(expected[around])}")
        return None if ours == expected else Difference("matcher", "one is longer")

    def _text(self, target: SmallTarget, cases: list[str]) -> str:
        return target.text(self._mode_class) + "".join(f"{each}\n" for each in cases)

    def _errors(self, text: str) -> list[Finding]:
        self._session.update({self._main: text})
        self._session.checker.run()
        return [finding for finding in self._session.findings() if finding.severity is Severity.ERROR]

    def _theirs(self, text: str) -> TblgenRun:
        return run_tblgen(text, "-gen-dag-isel", f"-I{self._folder}", version=self._release, cpu_seconds=1)
