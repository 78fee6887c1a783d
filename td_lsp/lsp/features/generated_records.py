"""The code lens that counts generated records, and the command that shows them."""

from typing import Final

from td_lsp.ide.views.generated_records import generators, records_count, show_records
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.linked_text import linked_text_result
from td_lsp.lsp.request import Request

_SHOW_RECORDS: Final = "td-lsp.showRecords"


def _code_lenses(request: Request) -> list[shapes.CodeLens]:
    lenses: list[shapes.CodeLens] = []
    for generator in generators(request.snapshot, request.path):
        place = request.range(generator.location)
        argument = {"uri": request.client.uri(request.path), "position": place["start"]}
        title = records_count(generator.count)
        lenses.append({"range": place, "command": {"title": title, "command": _SHOW_RECORDS, "arguments": [argument]}})
    return lenses


def _show_records(request: Request) -> shapes.LinkedText:
    return linked_text_result(request, show_records(request.snapshot, request.path, request.optional_offset))


FEATURES: Final = (
    Feature("textDocument/codeLens", _code_lenses, {"codeLensProvider": {}}),
    Feature(_SHOW_RECORDS, _show_records),
)
