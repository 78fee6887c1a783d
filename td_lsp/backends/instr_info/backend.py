"""The checks of the run. Its option for expanding MIOperandInfo changes only the output."""

from typing import Final

from td_lsp.backends.instr_info.descriptors import DescriptorsCheck, NamespaceCheck, OtherTablesCheck
from td_lsp.backends.instr_info.mappings import MappingsCheck
from td_lsp.backends.instr_info.pointer_operands import OverridesCheck
from td_lsp.backends.shared.patterns import PATTERN_CHECKS
from td_lsp.backends.shared.scheduling.checks import SCHEDULING_CHECKS
from td_lsp.backends.shared.scheduling.predicates import PredicateBodiesCheck
from td_lsp.backends.shared.tables import ClassesByModeCheck, FeatureBitsCheck
from td_lsp.checks.protocol import Backend

INSTR_INFO: Final = Backend(
    "-gen-instr-info",
    (
        *PATTERN_CHECKS,
        DescriptorsCheck,
        NamespaceCheck,
        OverridesCheck,
        MappingsCheck,
        OtherTablesCheck,
        FeatureBitsCheck,
        ClassesByModeCheck,
        *SCHEDULING_CHECKS,
        PredicateBodiesCheck,
    ),
)
