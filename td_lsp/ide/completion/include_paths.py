"""Completes the path in an include."""

import os
import re
from typing import Final

from td_lsp.base.text import SourceText
from td_lsp.ide.completion.ranking import Completion, CompletionList
from td_lsp.workspace.discovery.disk_view import list_folder
from td_lsp.workspace.snapshot import Snapshot

_OPEN_INCLUDE: Final = re.compile(r'\s*include\s*"((?:[^"]*/)?)([^"/]*)')


def complete_include(snapshot: Snapshot, source: SourceText, offset: int) -> CompletionList | None:
    """Returns None unless the cursor is in the name of an include."""
    line_start = source.line_starts()[source.position(offset)[0]]
    include = _OPEN_INCLUDE.fullmatch(source.text, line_start, offset)
    if include is None:
        return None
    listings = [list_folder(os.path.join(folder, include[1])) for folder in snapshot.project.include_dirs]
    files = sorted(path for listing in listings for path in listing.td_files if path != source.path)
    folders = sorted(os.path.basename(path) for listing in listings for path in listing.subfolders)
    found = CompletionList(source.text, offset, include[2])
    found.add(Completion(f"{name}/", "folder") for name in folders)
    found.add(Completion(os.path.basename(path), "file") for path in files)
    return found
