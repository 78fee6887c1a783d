"""The commands that show the matcher."""

from td_lsp.ide.views.matcher_preview import preview_matcher
from td_lsp.ide.views.opcode_help import explain_opcode
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature, Need
from td_lsp.lsp.linked_text import linked_text_result
from td_lsp.lsp.request import Request


def _preview(request: Request) -> shapes.LinkedText:
    return linked_text_result(request, preview_matcher(request.snapshot, request.path, request.optional_offset))


def _explain(request: Request) -> dict[str, str] | None:
    markdown = explain_opcode(request.required("word", str))
    return None if markdown is None else {"markdown": markdown}


FEATURES = (
    Feature("td-lsp.previewMatcher", _preview),
    Feature("td-lsp.explainOpcode", _explain, need=Need.TEXT),
)
