"""The fixes of diagnostics, as quick fixes."""

from td_lsp.lsp import shapes
from td_lsp.lsp.diagnostics import diagnostic_json
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.request import Request


def _code_actions(request: Request) -> list[shapes.CodeAction]:
    kinds = request.optional("context.only", list)
    if kinds and "quickfix" not in kinds:
        return []
    start, end = request.offsets
    # Neovim asks with the cursor alone, and users expect the fixes of its line.
    first_line, last_line = (request.source.position(offset)[0] for offset in (start, end))
    actions: list[shapes.CodeAction] = []
    for finding in request.snapshot.findings():
        place = finding.location
        if not finding.fixes or place.path != request.path:
            continue
        if place.source.position(place.start)[0] <= last_line and first_line <= place.source.position(place.end)[0]:
            actions += [
                {
                    "title": fix.title,
                    "kind": "quickfix",
                    "diagnostics": [diagnostic_json(request.client, finding)],
                    "isPreferred": len(finding.fixes) == 1,
                    "edit": request.workspace_edit((edit.span.locate(), edit.text) for edit in fix.edits),
                }
                for fix in finding.fixes
            ]
    return actions


FEATURES = (
    Feature("textDocument/codeAction", _code_actions, {"codeActionProvider": {"codeActionKinds": ["quickfix"]}}),
)
