"""Semantic tokens, in LSP's packed form."""

from typing import Final

from td_lsp.ide.structure.semantic_tokens import INACTIVE, semantic_tokens
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.request import Request

_TOKEN_TYPES: Final = {
    "class": "class",
    "multiclass": "interface",
    "def": "enumMember",
    "field": "property",
    "template argument": "parameter",
    "variable": "variable",
    "deftype": "type",
    INACTIVE: "comment",
}
_TYPE_NUMBERS: Final = {kind: number for number, kind in enumerate(_TOKEN_TYPES)}
_LEGEND: Final = {"tokenTypes": list(_TOKEN_TYPES.values()), "tokenModifiers": ["declaration"]}


def _packed(request: Request, start: int, end: int) -> shapes.SemanticTokens:
    source, units = request.source, request.client.encoding
    data: list[int] = []
    last_line = last_column = 0
    for token in semantic_tokens(request.snapshot, source, start, end):
        line, column = source.position(token.start, units)
        length = source.position(token.end, units)[1] - column if token.kind == INACTIVE else token.end - token.start
        step = column - last_column if line == last_line else column
        data += (line - last_line, step, length, _TYPE_NUMBERS[token.kind], int(token.is_declaration))
        last_line, last_column = line, column
    return {"data": data}


def _full(request: Request) -> shapes.SemanticTokens:
    return _packed(request, 0, len(request.source.text))


def _range(request: Request) -> shapes.SemanticTokens:
    return _packed(request, *request.offsets)


FEATURES: Final = (
    Feature(
        "textDocument/semanticTokens/full",
        _full,
        {"semanticTokensProvider": {"legend": _LEGEND, "full": True, "range": True}},
    ),
    Feature("textDocument/semanticTokens/range", _range),
)
