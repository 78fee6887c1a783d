"""The text that a root does not read, though it may use what the root declares."""

import os
from functools import partial
from glob import escape, glob

from td_lsp.base.text import SourceText, decode
from td_lsp.changes.fixes import Surroundings
from td_lsp.syntax.outline import Outline
from td_lsp.workspace.discovery.skim import skim
from td_lsp.workspace.project import Project
from td_lsp.workspace.storage.files import read_bytes
from td_lsp.workspace.storage.paths import canonical


def surroundings_of(project: Project, outline: Outline) -> Surroundings:
    return Surroundings(project.is_header, partial(_unread_texts, project, outline))


def _unread_texts(project: Project, outline: Outline, path: str) -> list[str]:
    """Returns skipped text, and the files beside this one or the root that are joined to it by includes."""
    own = [source for source in outline.sources.values() if not project.is_header(source.path)]
    skipped = [source.text[start:end] for source in own for start, end in outline.inactive.get(source.path, ())]
    folders = {os.path.dirname(path), os.path.dirname(project.root)}
    beside = {canonical(each) for folder in folders for each in glob(os.path.join(escape(folder), "*.td"))}
    others = [decode(each, read_bytes(each) or b"") for each in sorted(beside - set(outline.sources))]
    joined = _joined_to(path, own + others) if others else set()
    return skipped + [source.text for source in others if os.path.basename(source.path) in joined]


def _joined_to(path: str, sources: list[SourceText]) -> set[str]:
    """Returns the base names of the files that include this one, and of all that those include."""
    includes: dict[str, set[str]] = {}
    for source in sources:
        names = (os.path.basename(each.name) for each in skim(source).includes)
        includes.setdefault(os.path.basename(source.path), set()).update(names)
    joined = {os.path.basename(path)}
    while includers := {name for name, included in includes.items() if included & joined} - joined:
        joined |= includers
    while included := {each for name in joined for each in includes.get(name, ())} - joined:
        joined |= included
    return joined
