"""The supported releases."""

from dataclasses import dataclass, replace
from typing import Final

from td_lsp.releases.assembly import AssemblyTraits
from td_lsp.releases.combiners import CombinerTraits
from td_lsp.releases.encodings import EncodingTraits
from td_lsp.releases.history import traits_of
from td_lsp.releases.imports import ImportTraits
from td_lsp.releases.language import LanguageTraits
from td_lsp.releases.matcher import MatcherTraits
from td_lsp.releases.patterns import PatternTraits
from td_lsp.releases.subtarget import SubtargetTraits
from td_lsp.releases.target import TargetTraits


@dataclass(frozen=True)
class Release:
    version: int
    language: LanguageTraits
    target: TargetTraits
    subtarget: SubtargetTraits
    assembly: AssemblyTraits
    encodings: EncodingTraits
    combiners: CombinerTraits
    patterns: PatternTraits
    matcher: MatcherTraits
    imports: ImportTraits


def profile_of(version: int) -> Release:
    return Release(
        version,
        language=traits_of(LanguageTraits, version),
        target=traits_of(TargetTraits, version),
        subtarget=traits_of(SubtargetTraits, version),
        assembly=traits_of(AssemblyTraits, version),
        encodings=traits_of(EncodingTraits, version),
        combiners=traits_of(CombinerTraits, version),
        patterns=traits_of(PatternTraits, version),
        matcher=traits_of(MatcherTraits, version),
        imports=traits_of(ImportTraits, version),
    )


RELEASES: Final = {version: profile_of(version) for version in range(15, 25)}
EXACT: Final = (19, 20, 21, 22)
"""The releases whose records and matcher are llvm-tblgen's own. The others are only checked."""
DEFAULT: Final = RELEASES[22]
"""Applies where neither the tree nor the user names a release."""
FUTURE: Final = replace(RELEASES[max(RELEASES)], language=traits_of(LanguageTraits, max(RELEASES) + 1))
"""For a tree that is newer than all of these."""
