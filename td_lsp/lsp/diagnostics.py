"""Findings in the protocol's terms."""

import os
from collections.abc import Iterable
from typing import Final

from td_lsp.base.diagnostics import Severity
from td_lsp.lsp import shapes
from td_lsp.lsp.client import Client
from td_lsp.workspace.checking.findings import Finding

_SEVERITIES: Final = {Severity.ERROR: 1, Severity.WARNING: 2, Severity.INFORMATION: 3, Severity.HINT: 4}


def diagnostic_json(client: Client, finding: Finding) -> shapes.Diagnostic:
    lines = [finding.message, *finding.notes]
    related = finding.related
    if not client.supports("textDocument.publishDiagnostics.relatedInformation"):
        lines += [f"{os.path.basename(each.location.path)}:{each.location.line}: {each.message}" for each in related]
        related = ()
    return {
        "range": client.range(finding.location),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.rule.code,
        "source": "td-lsp",
        "message": "\n".join(lines),
        "relatedInformation": [
            {"location": client.location(each.location), "message": each.message} for each in related
        ],
    }


def diagnostics_by_path(client: Client, findings: Iterable[Finding]) -> dict[str, list[shapes.Diagnostic]]:
    by_path: dict[str, list[shapes.Diagnostic]] = {}
    for finding in findings:
        by_path.setdefault(finding.location.path, []).append(diagnostic_json(client, finding))
    return by_path
