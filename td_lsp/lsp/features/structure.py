"""The features that need a file's text alone: its outline, folds, selections and links."""

from typing import Final

from td_lsp.base.markup import valid_unicode
from td_lsp.ide.navigation.includes import included_files
from td_lsp.ide.structure.document_symbols import DocumentSymbol, document_symbols
from td_lsp.ide.structure.folding import folds
from td_lsp.ide.structure.selection_ranges import selection_ranges
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature, Need
from td_lsp.lsp.kinds import SYMBOL_KINDS
from td_lsp.lsp.request import Request


def _document_symbols(request: Request) -> list[shapes.DocumentSymbol] | list[shapes.SymbolInformation]:
    found = document_symbols(request.snapshot, request.path)
    if request.client.supports("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"):
        return [_nested(request, symbol) for symbol in found]
    return _flat(request, found, "")


def _named(symbol: DocumentSymbol) -> shapes.Symbol:
    return {"name": valid_unicode(symbol.name) or '""', "kind": SYMBOL_KINDS[symbol.kind]}


def _nested(request: Request, symbol: DocumentSymbol) -> shapes.DocumentSymbol:
    return {
        **_named(symbol),
        "detail": valid_unicode(symbol.detail),
        "range": request.range(symbol.extent),
        "selectionRange": request.range(symbol.selection),
        "children": [_nested(request, child) for child in symbol.children],
    }


def _flat(request: Request, found: list[DocumentSymbol], container: str) -> list[shapes.SymbolInformation]:
    listed: list[shapes.SymbolInformation] = []
    for symbol in found:
        listed.append({**_named(symbol), "location": request.location(symbol.extent), "containerName": container})
        listed += _flat(request, symbol.children, valid_unicode(symbol.name))
    return listed


def _folding_ranges(request: Request) -> list[shapes.FoldingRange]:
    ranges: list[shapes.FoldingRange] = []
    for fold in folds(request.snapshot, request.source):
        ranges.append({"startLine": fold.first_line, "endLine": fold.last_line})
        if fold.kind:
            ranges[-1]["kind"] = fold.kind
    return ranges


def _selection_ranges(request: Request) -> list[shapes.SelectionRange | None]:
    innermost: list[shapes.SelectionRange | None] = []
    for position in request.required("positions", list):
        outer: shapes.SelectionRange | None = None
        for place in selection_ranges(request.snapshot, request.source, request.offset_of(position)):
            outer = {"range": request.range(place), "parent": outer} if outer else {"range": request.range(place)}
        innermost.append(outer)
    return innermost


def _document_links(request: Request) -> list[shapes.DocumentLink]:
    links = included_files(request.snapshot, request.path)
    return [{"range": request.range(link.name), "target": request.client.uri(link.path)} for link in links]


FEATURES: Final = (
    Feature("textDocument/documentSymbol", _document_symbols, {"documentSymbolProvider": True}, Need.TEXT),
    Feature("textDocument/foldingRange", _folding_ranges, {"foldingRangeProvider": True}, Need.TEXT),
    Feature("textDocument/selectionRange", _selection_ranges, {"selectionRangeProvider": True}, Need.TEXT),
    Feature("textDocument/documentLink", _document_links, {"documentLinkProvider": {}}, Need.TEXT),
)
