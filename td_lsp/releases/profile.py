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


def profile_of(version: int, is_unfinished: bool = False) -> Release:
    return Release(
        version,
        language=traits_of(LanguageTraits, version, is_unfinished),
        target=traits_of(TargetTraits, version, is_unfinished),
        subtarget=traits_of(SubtargetTraits, version, is_unfinished),
        assembly=traits_of(AssemblyTraits, version, is_unfinished),
        encodings=traits_of(EncodingTraits, version, is_unfinished),
        combiners=traits_of(CombinerTraits, version, is_unfinished),
        patterns=traits_of(PatternTraits, version, is_unfinished),
        matcher=traits_of(MatcherTraits, version, is_unfinished),
        imports=traits_of(ImportTraits, version, is_unfinished),
    )


RELEASES: Final = {version: profile_of(version) for version in range(15, 25)}
UNFINISHED: Final = {version: profile_of(version, is_unfinished=True) for version in RELEASES}
"""For a tree that already has the number of a release, but was taken from LLVM's main branch before it."""
EXACT: Final = tuple(range(17, 25))
"""The releases whose records and matcher are llvm-tblgen's own. The others are only checked."""
DEFAULT: Final = RELEASES[22]
"""Applies where neither the tree nor the user names a release."""
FUTURE: Final = replace(RELEASES[max(RELEASES)], language=traits_of(LanguageTraits, max(RELEASES) + 1))
"""For a tree that is newer than all of these."""
