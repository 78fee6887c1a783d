"""All lints."""

from typing import Final

from td_lsp.checks.protocol import Check
from td_lsp.lints.dropped_pattern import DroppedPattern
from td_lsp.lints.imm_for_immarg import ImmForImmArg
from td_lsp.lints.missing_subregister import MissingSubregister
from td_lsp.lints.shadowed_pattern.lint import ShadowedPattern
from td_lsp.lints.untested_predicate import UntestedPredicate

LINTS: Final[list[type[Check]]] = [
    DroppedPattern,
    ShadowedPattern,
    MissingSubregister,
    ImmForImmArg,
    UntestedPredicate,
]
