"""The hierarchy of classes and multiclasses."""

from typing import Final

from td_lsp.analysis.symbols.occurrences import Symbol
from td_lsp.base.markup import valid_unicode
from td_lsp.ide.navigation.type_hierarchy import KINDS, subtypes, supertypes, type_at
from td_lsp.lsp import shapes
from td_lsp.lsp.errors import INVALID_PARAMS, RequestError
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.kinds import SYMBOL_KINDS
from td_lsp.lsp.request import Request


def _item(request: Request, symbol: Symbol) -> shapes.TypeHierarchyItem:
    place = request.location(symbol.span.locate())
    return {
        "name": valid_unicode(symbol.name),
        "kind": SYMBOL_KINDS[symbol.kind],
        "uri": place["uri"],
        "range": place["range"],
        "selectionRange": place["range"],
        # An item is often in a header, so it names the file through whose root it was found.
        "data": {"uri": request.client.uri(request.path), "kind": symbol.kind},
    }


def _kind_and_name(request: Request) -> tuple[str, str]:
    kind = request.required("item.data.kind", str)
    if kind not in KINDS:
        raise RequestError("This item is not one of the type hierarchy", INVALID_PARAMS)
    return kind, request.required("item.name", str)


def _prepare(request: Request) -> list[shapes.TypeHierarchyItem] | None:
    symbol = type_at(request.snapshot, request.path, request.offset)
    return None if symbol is None else [_item(request, symbol)]


def _supertypes(request: Request) -> list[shapes.TypeHierarchyItem]:
    return [_item(request, symbol) for symbol in supertypes(request.snapshot, *_kind_and_name(request))]


def _subtypes(request: Request) -> list[shapes.TypeHierarchyItem]:
    return [_item(request, symbol) for symbol in subtypes(request.snapshot, *_kind_and_name(request))]


FEATURES: Final = (
    Feature("textDocument/prepareTypeHierarchy", _prepare, {"typeHierarchyProvider": True}),
    Feature("typeHierarchy/supertypes", _supertypes),
    Feature("typeHierarchy/subtypes", _subtypes),
)
