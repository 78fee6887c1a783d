"""All back ends."""

from typing import Final

from td_lsp.backends.dag_isel import DAG_ISEL
from td_lsp.checks.protocol import Backend

BACKENDS: Final[list[Backend]] = [
    DAG_ISEL,
]
