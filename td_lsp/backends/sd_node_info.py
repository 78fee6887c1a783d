"""`-gen-sd-node-info`. It reads every SDNode, whatever `-sdnode-namespace` says, and only warns of skipped ones."""

from typing import Final

from td_lsp.backends.shared.machine import NodesCheck, TargetCheck
from td_lsp.checks.protocol import Backend

SD_NODE_INFO: Final = Backend("-gen-sd-node-info", (TargetCheck, NodesCheck))
