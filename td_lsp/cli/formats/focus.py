"""Keeps what a user asked about from drowning in what is known of other files."""

from collections.abc import Sequence
from typing import Final

from td_lsp.base.diagnostics import Severity
from td_lsp.cli.formats.text import summary
from td_lsp.workspace.checking.findings import Finding
from td_lsp.workspace.storage.paths import canonical

_COUNTED: Final = (Severity.WARNING, Severity.HINT)


def named_files_first(findings: Sequence[Finding], paths: Sequence[str], with_all: bool) -> tuple[list[Finding], str]:
    """Returns the findings to print, and a line that counts the rest. A fault of the set-up concerns every file."""
    named = {canonical(path) for path in paths}
    shown: list[Finding] = []
    rest: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: finding.location.path not in named):
        path = finding.location.path
        is_aside = finding.severity in _COUNTED and path not in named and path.endswith(".td")
        (rest if is_aside and not with_all else shown).append(finding)
    count = len({finding.location.path for finding in rest})
    files = "1 other file" if count == 1 else f"{count} other files"
    return shown, f"Not shown: {summary(rest)} in {files}. --all prints them." if rest else ""
