"""The command that finds instructions and patterns."""

from typing import Final

from td_lsp.ide.search.queries import find
from td_lsp.ide.search.results import BadQuery, hits_text
from td_lsp.lsp import shapes
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.linked_text import linked_text_result
from td_lsp.lsp.request import Request


def _find(request: Request) -> shapes.LinkedText:
    target, cache = request.snapshot.target, request.snapshot.cache
    if target is None:
        raise RequestError("This file is part of no target, so it has no instructions.")
    kind, text = request.required("kind", str), request.optional("query", str) or ""
    try:
        answer = find(target, kind, text, cache, lambda done: request.progress("Checking patterns", done))
    except BadQuery as error:
        raise RequestError(f"Cannot search: {error}") from error
    document = hits_text(answer.hits)
    for remark in filter(None, [None if answer.hits else "Nothing found", answer.warning]):
        document.add(f"// {remark}.")
    return linked_text_result(request, document)


FEATURES: Final = (Feature("td-lsp.find", _find, title="Searching"),)
