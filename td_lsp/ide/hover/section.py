"""What each provider adds to a hover."""

from dataclasses import dataclass

from td_lsp.base.spans import Location


@dataclass(frozen=True)
class HoverSection:
    markdown: str
    location: Location | None = None
    """The text that it describes."""
