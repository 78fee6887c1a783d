"""Checks texts with one back end, beside llvm-tblgen. Both get LLVM's real headers."""

from functools import cache

from td_lsp.base.diagnostics import Severity
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.checking.report import Reporter
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.files import DiskFiles
from td_lsp.workspace.storage.paths import canonical
from tests.support.marked import unmark
from tests.support.reference import Verdict, reference_include_dirs, run_tblgen
from tests.support.snapshots import MAIN


def _project(flags, version):
    folders = tuple(canonical(str(folder)) for folder in reference_include_dirs(version))
    return Project(MAIN, folders, llvm_version=version, backends=(flags,))


@cache
def _session(flags, version):
    """Each text is an edit of the one before, so the headers are evaluated once, and every case tests the memos."""
    return Session(_project(flags, version), None, {MAIN: ""})


def checked_session(text, flags, version=22):
    session = _session(flags, version)
    session.update({MAIN: text})
    session.checker.run()
    return session


def errors_of(text, flags, version=22):
    session = checked_session(text, flags, version)
    return [finding for finding in session.findings() if finding.severity is Severity.ERROR]


def exact_codes(text, flags, version=22):
    """Returns the codes of the errors that `td-lsp check` finds. It evaluates the headers anew, so it is slow."""
    project, files = _project(flags, version), DiskFiles()
    files.set_overlay(MAIN, text)
    checker = Checker(project, files, None, exact=True)
    checker.run()
    findings = Reporter.of(project, files, None).report(checker.outline, checker.diagnostics(shows_fixes=False))
    return [finding.rule.code for finding in findings if finding.severity is Severity.ERROR]


def assert_accepted(text, flags, version=22):
    assert [finding.message for finding in errors_of(text, flags, version)] == []
    theirs = run_tblgen(text, *flags.split(), version=version)
    assert theirs.verdict is Verdict.ACCEPTED, theirs.messages


def assert_refused(marked, flags, code, words="", version=22, verdict=Verdict.REJECTED):
    """Each `|` marks where an error of that code starts, and there is no other. Returns the errors."""
    text, offsets = unmark(marked)
    errors = errors_of(text, flags, version)
    found = [(error.rule.code, error.location.path, error.location.start) for error in errors]
    assert errors and found == [(code, MAIN, offset) for offset in offsets], [error.message for error in errors]
    assert words in errors[0].message
    theirs = run_tblgen(text, *flags.split(), version=version)
    assert theirs.verdict is verdict, theirs.messages
    return errors
