"""One root as an editor works on it: unsaved text in, snapshots and findings out."""

import hashlib
from collections.abc import Hashable, Mapping

from td_lsp.base.diagnostics import Severity
from td_lsp.base.storage import Cache
from td_lsp.base.text import SourceText, encode
from td_lsp.isel.patterns.checker import PatternChecker
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.checking.report import Reporter
from td_lsp.workspace.project import Project
from td_lsp.workspace.snapshot import Snapshot
from td_lsp.workspace.storage.files import DiskFiles


class Session:
    def __init__(self, project: Project, cache: Cache | None, texts: Mapping[str, str | None]) -> None:
        self._project = project
        self._cache = cache
        self._files = DiskFiles(project.limits)
        self._reporter = Reporter.of(project, self._files, cache)
        self._lasting: dict[Hashable, object] = {}
        self._digests: dict[SourceText, bytes] = {}
        self._snapshot: Snapshot | None = None
        self._switches = 0
        self.open_paths: list[str] = []
        """The one last touched is at the end."""
        self._take_texts(texts)
        self.checker = Checker(project, self._files, cache)
        self.checker.agenda.focus(self.open_paths)

    def update(self, texts: Mapping[str, str | None], look_at_disk: bool = False) -> bool:
        """Takes the new text of open files, with None for those that closed. Tells whether the root has changed."""
        self._take_texts(texts)
        self.checker.agenda.focus(self.open_paths)
        changed_on_disk = look_at_disk and bool(self._files.refresh())
        changed = (changed_on_disk or bool(texts)) and self.checker.update()
        if changed:
            self._snapshot = None
        return changed

    def snapshot(self) -> Snapshot:
        """Until the checker is settled, only its files and outline are of use."""
        checker, target = self.checker, self.checker.target
        has_target = checker.is_settled and target.exists()
        if self._switches != checker.switches:
            self._switches, self._snapshot = checker.switches, None
        if self._snapshot is None or has_target != (self._snapshot.target is not None):
            self._snapshot = Snapshot(
                self._project,
                self._files,
                self._cache,
                checker.outline,
                checker.program,
                target if has_target else None,
                target.model(PatternChecker) if has_target else None,
                self.findings,
                lambda: not checker.agenda,
                self._lasting,
                checker,
            )
        return self._snapshot

    def findings(self, shows_fixes: bool = True) -> list[Finding]:
        return self._reporter.report(self.checker.outline, self.checker.diagnostics(shows_fixes))

    def has_language_errors(self) -> bool:
        return any(found.level is Severity.ERROR for found in self.checker.language_diagnostics())

    def digest(self) -> str:
        """Identifies the text of all that the root includes."""
        self._digests = {
            source: self._digests.get(source) or hashlib.sha256(encode(f"{path}\0{source.text}")).digest()
            for path, source in self.checker.outline.sources.items()
        }
        return hashlib.sha256(b"".join(self._digests.values())).hexdigest()

    def _take_texts(self, texts: Mapping[str, str | None]) -> None:
        for path, text in texts.items():
            self.open_paths = [other for other in self.open_paths if other != path]
            if text is None:
                self._files.drop_overlay(path)
            else:
                self._files.set_overlay(path, text)
                self.open_paths.append(path)
