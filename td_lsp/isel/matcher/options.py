"""What may be chosen about a table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MatcherOptions:
    comments: bool = True
    coverage: bool = False
    """Makes the selector print each pattern that it uses."""
    numbers_classes: bool = True
    """Off, every register class is written by name. That only suits a reader, but numbering them can take seconds."""
