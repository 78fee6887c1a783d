"""The checks of every back end that builds the scheduling models."""

from typing import Final

from td_lsp.backends.shared.scheduling.coverage import CoverageCheck
from td_lsp.backends.shared.scheduling.definitions import AliasesCheck, CostsCheck, ResourcesCheck
from td_lsp.backends.shared.scheduling.predicates import PredicateFunctionsCheck
from td_lsp.backends.shared.scheduling.processors import ProcessorPartsCheck, ProcessorsCheck
from td_lsp.backends.shared.scheduling.usage import UsageCheck
from td_lsp.checks.protocol import Check

SCHEDULING_CHECKS: Final[tuple[type[Check], ...]] = (
    ProcessorsCheck,
    ProcessorPartsCheck,
    CostsCheck,
    ResourcesCheck,
    AliasesCheck,
    CoverageCheck,
    UsageCheck,
    PredicateFunctionsCheck,
)
