"""The checks of the run."""

from typing import Final

from td_lsp.backends.shared.machine import InstructionsCheck, TargetCheck
from td_lsp.backends.shared.scheduling.checks import SCHEDULING_CHECKS
from td_lsp.backends.subtarget.features import FeaturesCheck, ProcessorAliasesCheck
from td_lsp.backends.subtarget.helpers import HelpersCheck
from td_lsp.backends.subtarget.tables import TablesCheck
from td_lsp.checks.protocol import Backend

SUBTARGET: Final = Backend(
    "-gen-subtarget",
    (
        TargetCheck,
        InstructionsCheck,
        *SCHEDULING_CHECKS,
        FeaturesCheck,
        ProcessorAliasesCheck,
        HelpersCheck,
        TablesCheck,
    ),
)
