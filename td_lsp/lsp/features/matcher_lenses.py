"""The code lenses at the top of a file of instructions or patterns."""

from typing import Final

from td_lsp.lsp.feature import Feature
from td_lsp.lsp.params import Json
from td_lsp.lsp.request import Request
from td_lsp.workspace.snapshot import Snapshot

_TITLES: Final = {"td-lsp.previewMatcher": "Preview matcher", "td-lsp.matcherChanges": "Matcher changes"}


def _may_make_patterns(snapshot: Snapshot, path: str) -> bool:
    units = (snapshot.program.unit_of(piece) for piece in snapshot.outline.pieces_in(path))
    records = (record for unit in units if unit is not None for record in unit.records)
    return any(record.derives("Pattern") or record.derives("Instruction") for record in records)


def _code_lenses(request: Request) -> Json:
    if request.snapshot.patterns is None or not _may_make_patterns(request.snapshot, request.path):
        return []
    top = {"line": 0, "character": 0}
    arguments = [{"uri": request.client.uri(request.path)}]
    return [
        {"range": {"start": top, "end": top}, "command": {"title": title, "command": command, "arguments": arguments}}
        for command, title in _TITLES.items()
    ]


FEATURES: Final = (Feature("textDocument/codeLens", _code_lenses, {"codeLensProvider": {}}),)
