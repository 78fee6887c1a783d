"""Snapshots for tests of `td_lsp.ide`, with no server and no disk."""

from dataclasses import dataclass, replace
from functools import cache

from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from td_lsp.workspace.snapshot import Snapshot
from td_lsp.workspace.storage.paths import canonical
from tests.support.marked import INCLUDE_DIRS, KITE, REPOSITORY, unmark

FOLDER = REPOSITORY / "tests" / "unsaved"
MAIN = canonical(str(FOLDER / "Main.td"))
STRICT_PROJECT = Project(MAIN, tuple(canonical(str(folder)) for folder in (FOLDER, *INCLUDE_DIRS)))
# Kite has few instructions, so most tests select a node with any of them.
PROJECT = replace(STRICT_PROJECT, rules=(("wrong-result", "off"),))


@dataclass(frozen=True)
class Marked:
    snapshot: Snapshot
    path: str
    offsets: list[int]

    def at(self, mark=0):
        """Returns the arguments of a feature: `hover(*marked.at())`."""
        return self.snapshot, self.path, self.offsets[mark]


def snapshot_of(marked, project=PROJECT, **others):
    """Checks the text as `Main.td`. `Other="..."` is `Other.td`, which it may include.

    Texts that start with `KITE` share one session, so that the example is analysed once. Such a snapshot holds until
    the next call.
    """
    text, offsets = unmark(marked)
    texts = {canonical(str(FOLDER / f"{name}.td")): unmark(other)[0] for name, other in others.items()} | {MAIN: text}
    session = _kite_session(project) if text.startswith(KITE) else Session(project, None, texts)
    session.update(dict.fromkeys(session.open_paths) | texts)
    session.checker.run()
    return Marked(session.snapshot(), MAIN, offsets)


@cache
def _kite_session(project):
    return Session(project, None, {MAIN: KITE})
