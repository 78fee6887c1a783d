"""All lints."""

from typing import Final

from td_lsp.checks.protocol import Check
from td_lsp.lints.alias_lacks_feature import AliasLacksFeature
from td_lsp.lints.conditional_barrier import ConditionalBarrier
from td_lsp.lints.constant_too_wide import ConstantTooWide
from td_lsp.lints.disjoint_tie import DisjointTie
from td_lsp.lints.dropped_pattern import DroppedPattern
from td_lsp.lints.imm_for_immarg import ImmForImmArg
from td_lsp.lints.immediate_exceeds_operand import ImmediateExceedsOperand
from td_lsp.lints.missing_subregister import MissingSubregister
from td_lsp.lints.operand_exceeds_field import OperandExceedsField
from td_lsp.lints.overwritten_operand import OverwrittenOperand
from td_lsp.lints.pattern_lacks_feature import PatternLacksFeature
from td_lsp.lints.replaced_list.lint import ReplacedList
from td_lsp.lints.shadowed_pattern.lint import ShadowedPattern
from td_lsp.lints.skipped_pattern import SkippedPattern
from td_lsp.lints.subregister_past_end import SubregisterPastEnd
from td_lsp.lints.too_few_sched_operands import TooFewSchedOperands
from td_lsp.lints.understated_pseudo import UnderstatedPseudo
from td_lsp.lints.unencoded_operand import UnencodedOperand
from td_lsp.lints.unflagged_memory_operand import UnflaggedMemoryOperand
from td_lsp.lints.unset_encoding_bits import UnsetEncodingBits
from td_lsp.lints.untested_predicate import UntestedPredicate
from td_lsp.lints.untied_input import UntiedInput
from td_lsp.lints.wrong_memory_property import WrongMemoryProperty
from td_lsp.lints.wrong_result import WrongResult

LINTS: Final[list[type[Check]]] = [
    DroppedPattern,
    ShadowedPattern,
    MissingSubregister,
    ImmForImmArg,
    UntestedPredicate,
    ConstantTooWide,
    OperandExceedsField,
    ImmediateExceedsOperand,
    UnencodedOperand,
    OverwrittenOperand,
    UntiedInput,
    UnsetEncodingBits,
    SkippedPattern,
    WrongResult,
    AliasLacksFeature,
    PatternLacksFeature,
    ReplacedList,
    ConditionalBarrier,
    DisjointTie,
    UnflaggedMemoryOperand,
    WrongMemoryProperty,
    UnderstatedPseudo,
    SubregisterPastEnd,
    TooFewSchedOperands,
]
