"""`-gen-dag-isel`, the only back end whose output td-lsp also writes."""

from typing import Final

from td_lsp.backends.shared.patterns import PATTERN_CHECKS
from td_lsp.checks.protocol import Backend

DAG_ISEL: Final = Backend("-gen-dag-isel", PATTERN_CHECKS)
