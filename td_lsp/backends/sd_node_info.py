"""`-gen-sd-node-info`. It reads every SDNode, whatever `-sdnode-namespace` says, and only warns of skipped ones."""

from typing import Final

from td_lsp.backends.shared.machine import NodesCheck, TargetCheck
from td_lsp.checks.protocol import Backend, Check
from td_lsp.releases.profile import Release

_CHECKS: Final[tuple[type[Check], ...]] = (TargetCheck, NodesCheck)


def _skipped(release: Release) -> tuple[type[Check], ...]:
    return () if release.target.has_node_info else _CHECKS


SD_NODE_INFO: Final = Backend("-gen-sd-node-info", _CHECKS, skipped=_skipped)
