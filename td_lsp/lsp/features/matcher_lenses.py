"""The code lenses at the top of a file of instructions or patterns."""

from typing import Final

from td_lsp.ide.views.matcher_preview import may_make_patterns
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.request import Request
from td_lsp.lsp.shapes import Json

_TITLES: Final = {"td-lsp.previewMatcher": "Preview matcher", "td-lsp.matcherChanges": "Show changes"}


def _code_lenses(request: Request) -> list[shapes.CodeLens]:
    if not may_make_patterns(request.snapshot, request.path):
        return []
    top: shapes.Position = {"line": 0, "character": 0}
    arguments: list[Json] = [{"uri": request.client.uri(request.path)}]
    return [
        {"range": {"start": top, "end": top}, "command": {"title": title, "command": command, "arguments": arguments}}
        for command, title in _TITLES.items()
    ]


FEATURES: Final = (Feature("textDocument/codeLens", _code_lenses, {"codeLensProvider": {}}),)
