"""How pattern checking differs between releases."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class PatternTraits:
    """The defaults describe the newest release."""


PATTERNS: Final = {version: PatternTraits() for version in (19, 20, 21, 22)}
