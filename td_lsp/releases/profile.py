"""The supported releases."""

from dataclasses import dataclass
from typing import Final

from td_lsp.releases.language import LANGUAGE, LanguageTraits
from td_lsp.releases.matcher import MATCHER, MatcherTraits
from td_lsp.releases.patterns import PATTERNS, PatternTraits
from td_lsp.releases.target import TARGET, TargetTraits


@dataclass(frozen=True)
class Release:
    version: int
    language: LanguageTraits
    target: TargetTraits
    patterns: PatternTraits
    matcher: MatcherTraits


RELEASES: Final = {
    version: Release(version, LANGUAGE[version], TARGET[version], PATTERNS[version], MATCHER[version])
    for version in sorted(LANGUAGE)
}
NEWEST: Final = RELEASES[max(RELEASES)]
