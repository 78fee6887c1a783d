"""Brings the editor's diagnostics, statuses and progress in line with the roots.

It compares the present with what it last sent, and never reacts to single events: so the last word sent is true,
however those were ordered.
"""

import os
from typing import Final

from td_lsp.base.diagnostics import Severity
from td_lsp.lsp import shapes
from td_lsp.lsp.client import Client
from td_lsp.lsp.diagnostics import diagnostics_by_path
from td_lsp.lsp.merging import join
from td_lsp.lsp.messages import State
from td_lsp.lsp.supervisor.documents import Documents
from td_lsp.lsp.supervisor.editor import Editor, send_and_forget
from td_lsp.lsp.supervisor.progress import Progress
from td_lsp.lsp.supervisor.root import Root
from td_lsp.lsp.supervisor.roots import Roots
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.project import Project

_PUBLISH: Final = "textDocument/publishDiagnostics"
_ERROR: Final = 1
_WARNING: Final = 2
_INFORMATION: Final = 3
_REFRESHABLE: Final = ("codeLens", "inlayHint", "semanticTokens")


class Publisher:
    def __init__(self, editor: Editor, client: Client, documents: Documents, roots: Roots) -> None:
        self._editor = editor
        self._client = client
        self._documents = documents
        self._roots = roots
        self._diagnostics: dict[str, tuple[int | None, shapes.PublishedDiagnostics]] = {}
        self._statuses: dict[str, shapes.Status] = {}
        self._progress: dict[Root, Progress] = {}
        self._said: set[str] = set()
        self._refreshed_for: dict[Root, int] = {}

    def publish(self) -> None:
        self._publish_diagnostics()
        self._publish_notices()
        self._publish_progress()
        self._ask_for_refresh()
        if self._client.supports("experimental.tdLspStatus"):
            self._publish_statuses()

    def say_once(self, message: str, kind: int = _WARNING) -> None:
        if message not in self._said:
            self._said.add(message)
            self._editor.notify("window/showMessage", {"type": kind, "message": message})

    def status(self, path: str, root: Root) -> shapes.Status:
        located = [f"{each.location.short_name()}: {each.message}" for each in self._setup_findings(root.project)]
        roots = [root, *self._roots.fellows.get(path, [])]
        pauses = dict.fromkeys(pause for each in roots for pause in each.report.pauses)
        deciding = next((each for each in roots if each.state is not State.IDLE), root)
        return {
            "uri": self._client.uri(path),
            "root": root.project.root,
            "release": root.project.llvm_version,
            "state": deciding.state.value,
            "message": deciding.failure,
            "backends": list(dict.fromkeys(flag for each in roots for flag in each.report.backends)),
            "headers": _headers(root.project),
            "warnings": [*located, *root.project.warnings, *pauses],
            "notes": root.project.notes,
        }

    def _setup_findings(self, project: Project) -> list[Finding]:
        levels = dict(project.rules)
        return [
            Finding(each.rule, Severity(level), each.span.locate(), each.message, notes=each.notes)
            for each in self._roots.discovery.problems(project.root)
            if (level := levels.get(each.rule.code, each.level.value)) != "off"
        ]

    def _publish_diagnostics(self) -> None:
        setup = {each.order(): each for project in self._roots.running for each in self._setup_findings(project)}
        wanted = diagnostics_by_path(self._client, setup.values())
        for root in self._roots.running.values():
            for path, found in root.findings.diagnostics.items():
                if path not in self._roots.owners:
                    wanted[path] = join(wanted.get(path, []), found)
        for path in self._diagnostics.keys() - wanted.keys() - self._roots.owners.keys():
            self._clear(self._diagnostics.pop(path)[1]["uri"])
        for path in wanted.keys() - self._roots.owners.keys():
            self._send_diagnostics(path, None, {"uri": self._client.uri(path), "diagnostics": wanted[path]})
        for path, root in self._roots.owners.items():
            document = self._documents.by_path[path]
            if root.findings.serial >= document.serial:
                found = root.findings.diagnostics.get(path, [])
                for fellow in self._roots.fellows.get(path, []):
                    if fellow.findings.serial >= document.serial:
                        found = join(found, fellow.findings.diagnostics.get(path, []))
                params: shapes.PublishedDiagnostics = {
                    "uri": document.uri,
                    "version": document.version,
                    "diagnostics": found,
                }
                self._send_diagnostics(path, document.serial, params)

    def _send_diagnostics(self, path: str, serial: int | None, params: shapes.PublishedDiagnostics) -> None:
        sent_serial, sent = self._diagnostics.get(path, (None, None))
        if sent is not None and sent["uri"] != params["uri"]:
            self._clear(sent["uri"])
        if (sent_serial, sent) != (serial, params):
            self._diagnostics[path] = serial, params
            self._editor.notify(_PUBLISH, params)

    def _clear(self, uri: str) -> None:
        self._editor.notify(_PUBLISH, {"uri": uri, "diagnostics": []})

    def _publish_notices(self) -> None:
        for root in self._roots.running.values():
            for warning in root.project.warnings:
                self.say_once(warning)
            for note in root.project.notes:
                self.say_once(note, _INFORMATION)
            if root.failure:
                self.say_once(root.failure, _ERROR)

    def _publish_progress(self) -> None:
        working = [root for root in self._roots.running.values() if root.is_working]
        for root in self._progress.keys() - working:
            self._progress.pop(root).end()
        for root in working:
            if root not in self._progress:
                title = f"Checking {os.path.basename(root.project.root)}"
                self._progress[root] = Progress(self._editor, self._client, title)
            if root.report.stage:
                self._progress[root].advance(root.report.stage, root.report.fraction)

    def _ask_for_refresh(self) -> None:
        """Editors ask again after an edit of the file itself, but not after a change of root, disk or other file."""
        shown = set(self._roots.owners.values())
        if any(root.is_working for root in shown):
            return
        revisions = {root: root.findings.revision for root in shown}
        if revisions != self._refreshed_for:
            self._refreshed_for = revisions
            for feature in _REFRESHABLE:
                if self._client.supports(f"workspace.{feature}.refreshSupport"):
                    send_and_forget(self._editor, f"workspace/{feature}/refresh")
            if self._client.supports("experimental.tdLspStatus"):
                self._editor.notify("td-lsp/refresh", {"roots": sorted(root.project.root for root in shown)})

    def _publish_statuses(self) -> None:
        statuses = {path: self.status(path, root) for path, root in self._roots.owners.items()}
        for path, status in statuses.items():
            if self._statuses.get(path) != status:
                self._editor.notify("td-lsp/status", status)
        self._statuses = statuses


def _headers(project: Project) -> shapes.Headers | None:
    if not project.headers:
        return None
    headers = project.headers[0]
    return {"path": headers.path, "release": headers.release, "installed": headers.is_installed}
