"""The checks of the run."""

from typing import Final

from td_lsp.backends.register_info.fields import RegisterFieldsCheck
from td_lsp.backends.register_info.intervals import IntervalsCheck
from td_lsp.backends.register_info.lanes import LanesCheck
from td_lsp.backends.register_info.pressure import PressureCheck
from td_lsp.backends.shared.machine import RegistersCheck, TargetCheck
from td_lsp.checks.protocol import Backend

REGISTER_INFO: Final = Backend(
    "-gen-register-info", (TargetCheck, RegistersCheck, RegisterFieldsCheck, LanesCheck, PressureCheck, IntervalsCheck)
)
