"""A file's includes, as links to the files that they name."""

from dataclasses import dataclass

from td_lsp.base.spans import Location
from td_lsp.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class IncludedFile:
    name: Location
    """The name between the quotes."""
    path: str


def included_files(snapshot: Snapshot, path: str | None = None) -> list[IncludedFile]:
    """Returns the includes of one file, or of all, that lead somewhere."""
    found: dict[tuple[str, int], IncludedFile] = {}
    for link in snapshot.outline.includes:
        quoted = link.span.locate()
        if link.target is not None and path in (None, quoted.path):
            name = Location(quoted.source, quoted.start + 1, quoted.end - 1)
            found[quoted.path, quoted.start] = IncludedFile(name, link.target)
    return list(found.values())


def include_at(snapshot: Snapshot, path: str, offset: int) -> IncludedFile | None:
    links = included_files(snapshot, path)
    return next((link for link in links if link.name.start - 1 <= offset <= link.name.end + 1), None)
