"""GlobalISel's verdicts: in the hover, and as a list of a file's skipped patterns."""

from td_lsp.ide.hover.imports import import_hover
from td_lsp.ide.views.import_verdicts import skipped_patterns
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature, hover_feature
from td_lsp.lsp.linked_text import linked_text_result
from td_lsp.lsp.request import Request


def _skipped_patterns(request: Request) -> shapes.LinkedText:
    return linked_text_result(request, skipped_patterns(request.snapshot, request.path))


FEATURES = (hover_feature(import_hover, rank=11), Feature("td-lsp.skippedPatterns", _skipped_patterns))
