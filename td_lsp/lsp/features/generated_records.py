"""The code lens that counts generated records, and the command that shows them."""

from typing import Final

from td_lsp.ide.views.generated_records import generators, records_count, show_records
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.linked_text import linked_text_result
from td_lsp.lsp.params import Json
from td_lsp.lsp.request import Request

_SHOW_RECORDS: Final = "td-lsp.showRecords"


def _code_lenses(request: Request) -> Json:
    lenses: list[Json] = []
    for generator in generators(request.snapshot, request.path):
        place = request.range(generator.location)
        argument = {"uri": request.client.uri(request.path), "position": place["start"]}
        command = {"title": records_count(generator.count), "command": _SHOW_RECORDS, "arguments": [argument]}
        lenses.append({"range": place, "command": command})
    return lenses


def _show_records(request: Request) -> Json:
    return linked_text_result(request, show_records(request.snapshot, request.path, request.optional_offset))


FEATURES: Final = (
    Feature("textDocument/codeLens", _code_lenses, {"codeLensProvider": {}}),
    Feature(_SHOW_RECORDS, _show_records),
)
