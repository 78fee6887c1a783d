"""Keeps one root checked, in steps that are short enough to be interrupted."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Final

from td_lsp.analysis.program.program import Change, Program, free
from td_lsp.analysis.program.unit import Unit
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.spans import span_in
from td_lsp.base.storage import Cache, Files
from td_lsp.changes.fixes import with_safe_fixes
from td_lsp.checks.pauses import pauses_of
from td_lsp.machine.completeness import missing_target
from td_lsp.machine.target import Target
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.checking.agenda import Agenda, Stage, Urgency
from td_lsp.workspace.checking.extension import extension_files, reshapes_machine
from td_lsp.workspace.checking.first_look import Lookout
from td_lsp.workspace.checking.runs import Runs
from td_lsp.workspace.checking.sound_headers import SoundHeaders
from td_lsp.workspace.checking.stages import batches_of
from td_lsp.workspace.checking.surroundings import surroundings_of
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.other_versions import SwitchedFiles

_SHARE_OF_RUNNING: Final = 0.2


class Checker:
    """After each `update`, `step` first runs the statements that it touched, and then checks them by urgency."""

    def __init__(self, project: Project, files: Files, cache: Cache | None, exact: bool = False) -> None:
        self._project = project
        self._cache = cache
        root = project.extension.root if project.extension else project.root
        self._files = SwitchedFiles(files)
        self._reader = replace(project, root=root).outline_reader(self._files, cache)
        self.program = Program(project.release, project.limits, exact)
        self.target = Target(self.program, project.release)
        self._runs = Runs(project)
        self._notices = self._runs.notices(files)
        self._special_notices = self._runs.special_notices(files)
        self._batches = batches_of(self.target, self._runs.known, dict(project.rules))
        self.agenda = Agenda()
        self._found: dict[Unit, list[Diagnostic]] = {}
        self.lookout = Lookout(self.target, self._batches[Stage.DAG_ISEL])
        self._freeing: list[Iterator[None]] = []
        self._headers: SoundHeaders | None = None
        self._has_headers_to_store = False
        self.is_loading = True
        """Until the statements have run for the first time."""
        self.was_edited = False
        self.switches = 0
        """Counts the calls of `switch_to`. Each outdates all outlines but the newest."""
        self.records_made = 0
        self.finds = 0
        """Counts the steps that found something."""
        self.outline = self._reader.read()
        self._start_running()

    def update(self) -> bool:
        """Reads the files again, and tells whether any that the root includes has changed."""
        before, self.outline = self.outline, self._reader.read()
        if self.outline.sources == before.sources and self.outline.pieces == before.pieces:
            return False
        self.was_edited = True
        self._start_running()
        return True

    def switch_to(self, other: Files | None) -> Outline:
        """Runs the statements of another version of the files, or with None those of its own again."""
        self._files.other = other
        self.switches += 1
        self.update()
        self.settle()
        return self.outline

    def settle(self, progress: Callable[[str, float], None] | None = None) -> None:
        """Runs the statements, and checks nothing."""
        self.lookout.end()
        while not self.is_settled:
            self._run_statement()
            if progress is not None:
                progress(*self.progress())

    def urgency(self) -> Urgency:
        """Returns that of the next step."""
        if not self.is_settled:
            return Urgency.EDITED
        task = self.agenda.peek()
        return Urgency.REST if task is None else task[2]

    def step(self) -> bool:
        """Does a little work. Returns False if there was none."""
        if self.lookout.is_due:
            self._begin_look()
        elif self.lookout.is_looking:
            self._go_on_looking()
        elif self._freeing and (not self.is_settled or self.urgency() >= Urgency.AFFECTED):
            if next(self._freeing[-1], True):
                self._freeing.pop()
        elif not self.is_settled:
            self._run_statement()
        elif task := self.agenda.peek():
            self._check(task[0], task[1], task[2])
        elif batch := next((batch for batch in self._batches.values() if batch.has_whole_left()), None):
            self.finds += batch.step_whole()
        elif self._headers is not None and self._has_headers_to_store:
            self._has_headers_to_store = False
            self._headers.store()
        else:
            return False
        return True

    def run(self) -> None:
        while self.step():
            pass

    def progress(self) -> tuple[str, float]:
        if not self.is_settled:
            return "Making records", _SHARE_OF_RUNNING * self.program.progress()
        return "Checking", _SHARE_OF_RUNNING + (1 - _SHARE_OF_RUNNING) * self.agenda.fraction_done()

    def diagnostics(self, shows_fixes: bool = True) -> list[Diagnostic]:
        """Returns those found so far, without the outline's own. The order does not depend on that of the work.

        Whoever does not show their fixes can save the time of withholding the unsafe ones.
        """
        found = [each for batch in self._batches.values() for each in batch.diagnostics()]
        notices = [*self._notices, *self._special_notices.get(self._target_name(), ())]
        early = [each for errors in self.lookout.errors.values() for each in errors]
        found = [*notices, *self._missing_target(), *self.language_diagnostics(), *found, *early]
        if not shows_fixes:
            return found
        return with_safe_fixes(self.program, self.outline, surroundings_of(self._project, self.outline), found)

    def backends(self) -> list[str]:
        """Returns the flags of the back ends that are checked."""
        return self._runs.checked(self.is_settled and self.target.is_begun(), self._target_name())

    def pauses(self) -> list[str]:
        """Says which checks are paused, and why. All steps must be done."""
        checks = [running for batch in self._batches.values() for running in batch.active()]
        return pauses_of(checks, bool(self.program.why_incomplete()))

    def language_diagnostics(self) -> list[Diagnostic]:
        return [found for unit in sorted(self._found, key=lambda unit: unit.position) for found in self._found[unit]]

    def _target_name(self) -> str:
        return self.target.name() if self._special_notices and self.is_settled and self.target.exists() else ""

    def _missing_target(self) -> list[Diagnostic]:
        """The def may well be in a statement with an error, or in a file that was not found."""
        if not self.is_settled or self.target.exists() or self.program.may_have_lost("Target"):
            return []
        flags = self._runs.needing_target()
        source = self.outline.sources.get(self._project.root)
        if source is None or self.outline.diagnostics or not (flags or self.target.is_begun()):
            return []
        return [missing_target(span_in(source, 0, 0), flags)]

    def _start_running(self) -> None:
        self.program.update(self.outline.pieces)
        self.is_settled = False
        self.lookout.take_update()

    def _begin_look(self) -> None:
        self.lookout.begin(self.agenda.open_paths(), self.is_loading)
        if self.lookout.is_looking and self.is_loading and self._project.extension:
            self.program.set_extension(extension_files(self.outline, self._project.root))

    def _go_on_looking(self) -> None:
        had_news = self.lookout.has_news
        # The end of the look may drop more units, whose records must last until the memos have been told of them.
        known_gone = len(self.program.gone())
        if self.lookout.step():
            self.finds += 1
            if not had_news:
                self._remove(self.program.gone())
                self.lookout.drop_outdated(is_settled=False)
        elif not self.lookout.is_looking:
            # Their successors can then use the same memory.
            self._freeing.append(free(self.program.gone()[:known_gone]))

    def _remove(self, units: list[Unit]) -> None:
        self.agenda.remove(units)
        for batch in self._batches.values():
            batch.remove(units)
        for unit in units:
            self._found.pop(unit, None)

    def _run_statement(self) -> None:
        if self.program.step():
            return
        if self._project.extension:
            files = extension_files(self.outline, self._project.root)
            self.program.set_extension(frozenset() if reshapes_machine(self.program, files) else files)
        change = self.program.take_change()
        self._remove(change.removed)
        self._freeing.append(change.free_the_dead())
        for unit in change.added:
            self.records_made += len(unit.records)
            if unit.diagnostics:
                self._note(unit, list(unit.diagnostics))
        self._schedule(change)
        self.lookout.drop_outdated(is_settled=True)
        self.is_settled, self.is_loading = True, False

    def _schedule(self, change: Change) -> None:
        if self._headers is not None and not self._headers.outlives([*change.removed, *change.added]):
            self.agenda.add([unit for unit in self._headers.trusted if unit.alive], Stage.LANGUAGE, Urgency.REST)
            self._headers = None
        cause = Urgency.REST if self.is_loading else Urgency.AFFECTED
        old_pieces = {unit.piece for unit in change.removed}
        edited = [] if self.is_loading else [unit for unit in change.added if unit.piece not in old_pieces]
        self.agenda.add(change.added, Stage.LANGUAGE, cause)
        self.agenda.add(edited, Stage.LANGUAGE, Urgency.EDITED)
        for stage, batch in self._batches.items():
            self.agenda.add(batch.take(change), stage, cause)
            self.agenda.add([unit for unit in edited if not batch.is_checked(unit)], stage, Urgency.EDITED)

    def _check(self, unit: Unit, stage: Stage, urgency: Urgency) -> None:
        if stage is not Stage.LANGUAGE:
            batch = self._batches[stage]
            if stage is Stage.DAG_ISEL and self.lookout.errors.pop(unit, None) is not None:
                self.finds += 1
            self.finds += batch.check_some(unit)
            if not batch.is_checked(unit):
                return
        elif urgency is not Urgency.REST or not self._is_trusted(unit):
            self._note(unit, unit.check(keeps_values=urgency >= Urgency.AFFECTED))
        if self.agenda.finish(unit, stage):
            unit.forget()

    def _is_trusted(self, unit: Unit) -> bool:
        if self._cache is None:
            return False
        if self._headers is None:
            self._headers = SoundHeaders(self._project, self._cache, self.program.units)
            self._has_headers_to_store = True
        return unit in self._headers.trusted

    def _note(self, unit: Unit, found: list[Diagnostic]) -> None:
        if found and found != self._found.get(unit):
            self._found[unit] = found
            self.finds += 1
