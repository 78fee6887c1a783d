"""Tries a rename on the program, and refuses it unless the two versions differ by the name alone."""

import os
from dataclasses import replace
from typing import Final

from td_lsp.backends.registry import BACKENDS
from td_lsp.base.diagnostics import Diagnostic, Severity
from td_lsp.changes.comparison import Comparer, Comparison
from td_lsp.changes.patterns import changed_patterns
from td_lsp.changes.records import ADDED, CHANGED, FieldChange
from td_lsp.changes.respelling import Respelling
from td_lsp.changes.versions import Progress, Side
from td_lsp.ide.editing.rename import OPERAND, Plan
from td_lsp.ide.editing.rename_cxx import Cxx
from td_lsp.ide.editing.rename_leftovers import (
    OperandUses,
    check_inactive_text,
    check_instregexes,
    check_operands_agree,
    check_tables,
    operand_uses,
)
from td_lsp.ide.editing.rename_order import check_order
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.views.changes import short_values
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.comparing import versions_of
from td_lsp.workspace.snapshot import Snapshot
from td_lsp.workspace.storage.other_versions import edited_version

SEEN_BY_BACK_ENDS: Final = frozenset({"def", "field", OPERAND})
"""A rename of anything else leaves each record exactly as it was, so no back end can change its mind."""
_LONGEST_VALUE: Final = 60

Faults = dict[tuple[str, str, int], list[str]]
"""The messages for each rule, file and line. A rename moves no line."""


def try_rename(snapshot: Snapshot, name: str, new_name: str, plan: Plan, cxx: Cxx, progress: Progress) -> None:
    """The plan is that of all roots. The snapshot is of no use afterwards, though the program is as it was."""
    if snapshot.target is not None and not snapshot.project.backends and not SEEN_BY_BACK_ENDS.isdisjoint(plan.kinds):
        snapshot = _with_every_back_end(snapshot, progress)
    trial = _Trial(snapshot, name, new_name, plan, progress)
    renamed = snapshot.program.find_record(name) if "def" in plan.kinds else None
    if renamed is not None and renamed.derives("Instruction"):
        check_instregexes(snapshot.checker.target, name, new_name)
    if renamed is not None:
        check_order(snapshot, renamed, new_name, cxx)
    # Patterns that tie are ordered by name. Those of instructions go by where they are written.
    trial.run(with_patterns=renamed is not None and renamed.derives("Pattern"))


def _with_every_back_end(snapshot: Snapshot, progress: Progress) -> Snapshot:
    """Where nothing lists the build's runs, it may make any. Those of intrinsics belong to LLVM's own root."""
    flags = tuple(backend.flag for backend in BACKENDS if not backend.flag.startswith("-gen-intrinsic"))
    project = replace(snapshot.project, backends=flags)
    checker = Checker(project, snapshot.files, snapshot.cache)
    checker.settle(progress)
    return replace(
        snapshot,
        project=project,
        checker=checker,
        outline=checker.outline,
        program=checker.program,
        target=checker.target,
        patterns=checker.target.model(PatternChecker),
    )


class _Trial:
    def __init__(self, snapshot: Snapshot, name: str, new_name: str, plan: Plan, progress: Progress) -> None:
        self._snapshot = snapshot
        self._checker = snapshot.checker
        self._name = name
        self._new_name = new_name
        self._plan = plan
        self._progress = progress
        self._renamed = edited_version(snapshot.files, self._texts())
        self._needs_back_ends = not SEEN_BY_BACK_ENDS.isdisjoint(plan.kinds)
        self._faults: dict[bool, Faults] = {}
        """By whether the rename is made, as is the next."""
        self._operands: dict[bool, OperandUses] = {False: [], True: []}

    def run(self, with_patterns: bool) -> None:
        snapshot, checker = self._snapshot, self._checker
        if self._needs_back_ends:
            self._faults[False] = self._check_all("Checking the build as it is")
        respelling = Respelling(self._name, self._new_name, tuple(self._plan.kinds))
        versions = versions_of(checker, self._renamed)
        comparer = Comparer(versions, checker.target, snapshot.project.is_header, self._progress, respelling)
        comparison = comparer.compare(True, with_patterns, self._inspect)
        for (code, path, line), messages in self._faults[True].items():
            if len(messages) > len(self._faults[False].get((code, path, line), ())):
                raise RenameRefused(f"The rename would break {os.path.basename(path)}:{line}: {messages[-1]}")
        _check_is_same(comparison)
        check_operands_agree(self._operands[False], self._operands[True], self._name, self._new_name)

    def _texts(self) -> dict[str, str]:
        by_path: dict[str, list[int]] = {}
        for path, offset in sorted(self._plan.places):
            by_path.setdefault(path, []).append(offset)
        texts = {}
        for path, offsets in by_path.items():
            source = self._snapshot.files.read(path)
            text = "" if source is None else source.text
            if not all(text.startswith(self._name, offset) for offset in offsets):
                raise RenameRefused(f"{os.path.basename(path)} has changed meanwhile: try again")
            starts = [0, *(offset + len(self._name) for offset in offsets)]
            kept = (text[start:end] for start, end in zip(starts, [*offsets, len(text)], strict=True))
            texts[path] = self._new_name.join(kept)
        return texts

    def _inspect(self, side: Side) -> None:
        if side.is_other:
            check_inactive_text(self._snapshot, self._renamed, side, self._name, self._plan)
            check_tables(self._checker.program, self._name, self._new_name, self._plan.kinds)
        if self._plan.kinds & {OPERAND, "field"}:
            self._operands[side.is_other] = operand_uses(side.reached, self._name, self._new_name)
        if not self._needs_back_ends:
            found = [*side.outline.diagnostics, *(each for unit in side.reached for each in unit.check())]
            self._faults[side.is_other] = _faults(found)
        elif side.is_other:
            self._faults[True] = self._check_all("Checking the build with the new name")

    def _check_all(self, stage: str) -> Faults:
        while self._checker.step():
            self._progress(stage, self._checker.progress()[1])
        return _faults([*self._checker.outline.diagnostics, *self._checker.diagnostics(shows_fixes=False)])


def _faults(diagnostics: list[Diagnostic]) -> Faults:
    """Errors come first."""
    faults: Faults = {}
    for severity in (Severity.ERROR, Severity.WARNING):
        for diagnostic in diagnostics:
            if diagnostic.level is severity:
                place = diagnostic.span.locate()
                key = diagnostic.rule.code, place.path, place.line
                faults.setdefault(key, []).append(diagnostic.message.partition("\n")[0])
    return faults


def _check_is_same(comparison: Comparison) -> None:
    for record in comparison.records[:1]:
        place = record.location.short_name()
        if record.change != CHANGED:
            verb = "make" if record.change == ADDED else "lose"
            raise RenameRefused(f"The rename would {verb} the record {record.label}, at {place}")
        what = _described(record.fields[0]) if record.fields else "its classes"
        raise RenameRefused(f"The rename would change {record.label}, at {place}: {what}")
    for line in changed_patterns(comparison.patterns)[:1]:
        raise RenameRefused(f"The rename would change which pattern wins, at {line.entry.span.locate().short_name()}")


def _described(change: FieldChange) -> str:
    old, new = short_values(change, _LONGEST_VALUE)
    return f"{change.name} from {old or 'nothing'} to {new or 'nothing'}"
