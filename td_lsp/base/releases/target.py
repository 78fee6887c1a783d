"""How the target model differs between releases."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class TargetTraits:
    """The defaults describe the newest release."""


TARGET: Final = {version: TargetTraits() for version in (19, 20, 21, 22)}
