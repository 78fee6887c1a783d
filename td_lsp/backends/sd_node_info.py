"""`-gen-sd-node-info`. It reads every SDNode, whatever `-sdnode-namespace` says, and only warns of skipped ones."""

from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.machine import NodesCheck, TargetCheck
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.checks.protocol import Backend, Check
from td_lsp.releases.profile import Release

_NAMESPACE: Final = "sdnode-namespace"


class TypeNamesCheck(Check):
    """The nodes of one namespace are written out, with the name of each type in their constraints."""

    subjects: ClassVar[tuple[str, ...]] = ("SDNode",)
    option_names: ClassVar[tuple[str, ...]] = (_NAMESPACE,)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if self.target.release.target.writes_unknown_types or self.target.nodes.problems(record):
            return []
        node = self.target.node(record)
        if node.unknown_type is None:
            return []
        namespace = self.options[_NAMESPACE] if _NAMESPACE in self.options else f"{self.target.name()}ISD"
        return [node.unknown_type] if node.opcode.startswith(f"{namespace}::") else []


_CHECKS: Final[tuple[type[Check], ...]] = (TargetCheck, NodesCheck, TypeNamesCheck)


def _skipped(release: Release) -> tuple[type[Check], ...]:
    return () if release.target.has_node_info else _CHECKS


SD_NODE_INFO: Final = Backend("-gen-sd-node-info", _CHECKS, skipped=_skipped)
