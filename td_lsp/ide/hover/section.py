"""What each provider adds to a hover."""

from collections.abc import Callable
from dataclasses import dataclass

from td_lsp.base.spans import Location
from td_lsp.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class HoverSection:
    markdown: str
    location: Location | None = None
    """The text that it describes."""


Provider = Callable[[Snapshot, str, int], HoverSection | None]
