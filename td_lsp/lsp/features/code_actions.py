"""The fixes of diagnostics, as quick fixes."""

from td_lsp.base.diagnostics import Fix
from td_lsp.lsp import shapes
from td_lsp.lsp.diagnostics import diagnostic_json
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.request import Request
from td_lsp.lsp.routes import CODE_ACTION
from td_lsp.workspace.checking.findings import Finding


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
            actions += [_action(request, finding, fix) for fix in finding.fixes]
    shows_disabled = request.client.supports("textDocument.codeAction.disabledSupport")
    return [action for action in actions if shows_disabled or "edit" in action]


def _action(request: Request, finding: Finding, fix: Fix) -> shapes.CodeAction:
    action: shapes.CodeAction = {
        "title": fix.title,
        "kind": "quickfix",
        "diagnostics": [diagnostic_json(request.client, finding)],
        "isPreferred": len(finding.fixes) == 1,
    }
    try:
        action["edit"] = request.workspace_edit((edit.span.locate(), edit.text) for edit in fix.edits)
    except RequestError as error:
        action["disabled"] = {"reason": str(error)}
    return action


FEATURES = (Feature(CODE_ACTION, _code_actions, {"codeActionProvider": {"codeActionKinds": ["quickfix"]}}),)
