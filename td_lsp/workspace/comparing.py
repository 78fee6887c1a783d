"""From a root and another version of its files to what differs in meaning."""

from dataclasses import replace

from td_lsp.base.storage import Cache, Files
from td_lsp.changes.comparison import Comparer, Comparison
from td_lsp.changes.contests import contests_of
from td_lsp.changes.respelling import Respelling
from td_lsp.changes.versions import Progress, Versions
from td_lsp.workspace.checking.checker import Checker
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.other_versions import edited_version


def versions_of(checker: Checker, other: Files) -> Versions:
    """The checker must be settled."""
    return Versions(checker.program, lambda is_other: checker.switch_to(other if is_other else None))


def changes_since(
    project: Project, files: Files, earlier: Files, cache: Cache | None, progress: Progress
) -> Comparison:
    checker = Checker(replace(project, extension=None), files, cache)
    checker.settle(progress)
    if earlier.read(project.root) is None:
        earlier = edited_version(earlier, {project.root: ""})
    contests = contests_of(checker.target, checker.backends() if project.backends else [])
    versions = versions_of(checker, earlier)
    comparer = Comparer(versions, checker.target, project.is_header, progress, Respelling(), contests)
    return comparer.compare(other_is_new=False, with_patterns=True)
