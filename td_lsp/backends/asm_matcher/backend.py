"""The checks of `-gen-asm-matcher`."""

from typing import Final

from td_lsp.backends.asm_matcher.match_classes import MatchClassesCheck
from td_lsp.backends.asm_matcher.matchables import MatchablesCheck
from td_lsp.backends.asm_matcher.parser import ParserCheck, PredicateNamesCheck
from td_lsp.backends.asm_matcher.spellings import MnemonicAliasesCheck, RegisterNamesCheck, TokenAliasesCheck
from td_lsp.backends.shared.machine import InstructionsCheck, RegistersCheck, TargetCheck
from td_lsp.backends.shared.tables import ClassesByModeCheck, FeatureBitsCheck
from td_lsp.checks.protocol import Backend

ASM_MATCHER: Final = Backend(
    "-gen-asm-matcher",
    (
        TargetCheck,
        RegistersCheck,
        InstructionsCheck,
        FeatureBitsCheck,
        ClassesByModeCheck,
        ParserCheck,
        PredicateNamesCheck,
        MatchablesCheck,
        MatchClassesCheck,
        MnemonicAliasesCheck,
        TokenAliasesCheck,
        RegisterNamesCheck,
    ),
)
