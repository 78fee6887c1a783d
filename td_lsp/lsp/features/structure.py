"""The features that need a file's text alone: its outline, folds, selections and links."""

from typing import Final

from td_lsp.base.markup import valid_unicode
from td_lsp.ide.navigation.includes import included_files
from td_lsp.ide.structure.document_symbols import DocumentSymbol, document_symbols
from td_lsp.ide.structure.folding import folds
from td_lsp.ide.structure.selection_ranges import selection_ranges
from td_lsp.lsp.feature import Feature, Need
from td_lsp.lsp.kinds import SYMBOL_KINDS
from td_lsp.lsp.params import Json
from td_lsp.lsp.request import Request


def _document_symbols(request: Request) -> Json:
    found = document_symbols(request.snapshot, request.path)
    if request.client.supports("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"):
        return [_nested(request, symbol) for symbol in found]
    return _flat(request, found, "")


def _named(symbol: DocumentSymbol) -> dict[str, Json]:
    return {"name": valid_unicode(symbol.name) or '""', "kind": SYMBOL_KINDS[symbol.kind]}


def _nested(request: Request, symbol: DocumentSymbol) -> Json:
    return _named(symbol) | {
        "detail": valid_unicode(symbol.detail),
        "range": request.range(symbol.extent),
        "selectionRange": request.range(symbol.selection),
        "children": [_nested(request, child) for child in symbol.children],
    }


def _flat(request: Request, found: list[DocumentSymbol], container: str) -> list[Json]:
    listed: list[Json] = []
    for symbol in found:
        listed.append(_named(symbol) | {"location": request.location(symbol.extent), "containerName": container})
        listed += _flat(request, symbol.children, valid_unicode(symbol.name))
    return listed


def _folding_ranges(request: Request) -> Json:
    return [
        {"startLine": fold.first_line, "endLine": fold.last_line} | ({"kind": fold.kind} if fold.kind else {})
        for fold in folds(request.snapshot, request.source)
    ]


def _selection_ranges(request: Request) -> Json:
    innermost: list[Json] = []
    for position in request.required("positions", list):
        selection: Json = None
        for place in selection_ranges(request.snapshot, request.source, request.offset_of(position)):
            selection = {"range": request.range(place)} | ({"parent": selection} if selection else {})
        innermost.append(selection)
    return innermost


def _document_links(request: Request) -> Json:
    links = included_files(request.snapshot, request.path)
    return [{"range": request.range(link.name), "target": request.client.uri(link.path)} for link in links]


FEATURES: Final = (
    Feature("textDocument/documentSymbol", _document_symbols, {"documentSymbolProvider": True}, Need.TEXT),
    Feature("textDocument/foldingRange", _folding_ranges, {"foldingRangeProvider": True}, Need.TEXT),
    Feature("textDocument/selectionRange", _selection_ranges, {"selectionRangeProvider": True}, Need.TEXT),
    Feature("textDocument/documentLink", _document_links, {"documentLinkProvider": {}}, Need.TEXT),
)
