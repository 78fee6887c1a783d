"""The code lenses at the top of a file of instructions or patterns."""

from typing import Final

from td_lsp.ide.views.matcher_preview import may_make_patterns
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.params import Json
from td_lsp.lsp.request import Request

_TITLES: Final = {"td-lsp.previewMatcher": "Preview matcher", "td-lsp.matcherChanges": "Matcher changes"}


def _code_lenses(request: Request) -> Json:
    if not may_make_patterns(request.snapshot, request.path):
        return []
    top = {"line": 0, "character": 0}
    arguments = [{"uri": request.client.uri(request.path)}]
    return [
        {"range": {"start": top, "end": top}, "command": {"title": title, "command": command, "arguments": arguments}}
        for command, title in _TITLES.items()
    ]


FEATURES: Final = (Feature("textDocument/codeLens", _code_lenses, {"codeLensProvider": {}}),)
