"""How the matcher differs between releases."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class MatcherTraits:
    """The defaults describe the newest release."""


MATCHER: Final = {version: MatcherTraits() for version in (19, 20, 21, 22)}
