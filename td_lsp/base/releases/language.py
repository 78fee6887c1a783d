"""How the language differs between releases."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class LanguageTraits:
    """The defaults describe the newest release."""


LANGUAGE: Final = {version: LanguageTraits() for version in (19, 20, 21, 22)}
