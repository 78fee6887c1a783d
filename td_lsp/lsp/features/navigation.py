"""Definition, references, highlights and workspace symbols."""

import os
from dataclasses import asdict
from typing import Final

from td_lsp.base.markup import valid_unicode
from td_lsp.ide.navigation.definition import definitions
from td_lsp.ide.navigation.other_roots import Sought, sought_at, uses_of
from td_lsp.ide.navigation.references import highlights, references
from td_lsp.ide.navigation.workspace_symbols import workspace_symbols
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature, Reach
from td_lsp.lsp.kinds import SYMBOL_KINDS
from td_lsp.lsp.request import Request
from td_lsp.lsp.routes import REFERENCES, SOUGHT, USES
from td_lsp.lsp.shapes import Json

_READ: Final = 2
_WRITE: Final = 3


def _definition(request: Request) -> list[shapes.Location]:
    return [request.location(found) for found in definitions(request.snapshot, request.path, request.offset)]


def _references(request: Request) -> list[shapes.Location]:
    with_declaration = request.optional("context.includeDeclaration", bool)
    found = references(request.snapshot, request.path, request.offset)
    return [request.location(each.location) for each in found if with_declaration or not each.is_declaration]


def _sought(request: Request) -> Json:
    sought = sought_at(request.snapshot, request.path, request.offset)
    return None if sought is None else asdict(sought)


def _uses(request: Request) -> list[shapes.Location]:
    assert isinstance(request.params, dict)
    return [request.location(found) for found in uses_of(request.snapshot, Sought(**request.params))]


def _highlights(request: Request) -> list[shapes.Highlight]:
    found = highlights(request.snapshot, request.path, request.offset)
    return [{"range": request.range(each.location), "kind": _WRITE if each.is_declaration else _READ} for each in found]


def _workspace_symbols(request: Request) -> list[shapes.SymbolInformation]:
    return [
        {
            "name": valid_unicode(symbol.name),
            "kind": SYMBOL_KINDS[symbol.kind],
            "location": request.location(symbol.location),
            "containerName": valid_unicode(symbol.container or os.path.basename(symbol.location.path)),
        }
        for symbol in workspace_symbols(request.snapshot, request.required("query", str))
    ]


FEATURES: Final = (
    Feature("textDocument/definition", _definition, {"definitionProvider": True}),
    Feature(REFERENCES, _references, {"referencesProvider": True}, reach=Reach.SHARING),
    Feature(SOUGHT, _sought),
    Feature(USES, _uses),
    Feature("textDocument/documentHighlight", _highlights, {"documentHighlightProvider": True}),
    Feature("workspace/symbol", _workspace_symbols, {"workspaceSymbolProvider": True}, reach=Reach.SHARING),
)
