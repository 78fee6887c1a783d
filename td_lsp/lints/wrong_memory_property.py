"""Nodes that look like loads and are declared as stores, and the reverse."""

import re
from typing import ClassVar, Final

from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.checks.protocol import KITE
from td_lsp.lints.shared.record_lint import RecordLint
from td_lsp.machine.operators.nodes import ConstraintKind, SDNode
from td_lsp.machine.operators.properties import MAY_LOAD, MAY_STORE

_NODE: Final = (
    KITE
    + """def SDTFetch : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def kite_fetch : SDNode<"KiteISD::FETCH", SDTFetch, [SDNPHasChain, %s]>;"""
)
WRONG_MEMORY_PROPERTY: Final = Rule(
    "wrong-memory-property",
    Severity.WARNING,
    "A load's node is declared as a store, or a store's as a load",
    "Instructions take mayLoad and mayStore from their nodes, and are then moved past accesses that they depend on. A "
    "node looks like a load if it makes a value of just a pointer, or has a result and LOAD in its opcode. It looks "
    "like a store if it has no result, and has the profile SDTStore or STORE in its opcode.",
    faulty=_NODE % "SDNPMayStore",
    fixed=_NODE % "SDNPMayLoad",
)
_WORD: Final = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")


class WrongMemoryProperty(RecordLint):
    subjects: ClassVar[tuple[str, ...]] = ("SDNode",)
    rules: ClassVar[tuple[Rule, ...]] = (WRONG_MEMORY_PROPERTY,)

    def lint(self, record: Record) -> list[Diagnostic]:
        node = self.target.node(record)
        access = node.properties & (MAY_LOAD | MAY_STORE)
        if access == MAY_STORE and _looks_like_load(node):
            message = f"'{record.label}' looks like a load, but has SDNPMayStore and no SDNPMayLoad"
        elif access == MAY_LOAD and _looks_like_store(node):
            message = f"'{record.label}' looks like a store, but has SDNPMayLoad and no SDNPMayStore"
        else:
            return []
        return [Diagnostic(WRONG_MEMORY_PROPERTY, record.span, message)]


def _looks_like_load(node: SDNode) -> bool:
    takes_pointer = any(
        each.kind is ConstraintKind.PTR and each.operand == node.num_results for each in node.constraints
    )
    return node.num_results > 0 and ((takes_pointer and node.num_operands == 1) or _is_called(node, "LOAD"))


def _looks_like_store(node: SDNode) -> bool:
    profile = node.record.get("TypeProfile")
    has_profile = isinstance(profile, Record) and profile.name == "SDTStore"
    return node.num_results == 0 and (has_profile or _is_called(node, "STORE")) and not _is_called(node, "LOAD")


def _is_called(node: SDNode, word: str) -> bool:
    return any(each.upper() == word for each in _WORD.findall(node.opcode))
