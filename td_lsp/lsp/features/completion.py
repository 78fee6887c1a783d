"""Completion and signature help."""

from typing import Final

from td_lsp.base.markup import valid_unicode
from td_lsp.base.spans import Location
from td_lsp.ide.completion.proposals import complete, explain_completion
from td_lsp.ide.completion.ranking import Completion
from td_lsp.ide.completion.signature_help import signature_at
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.kinds import COMPLETION_KINDS
from td_lsp.lsp.merging import merge
from td_lsp.lsp.request import Request
from td_lsp.lsp.shapes import Json

_SNIPPET_FORMAT: Final = 2


def _completion(request: Request) -> shapes.CompletionList:
    offset = request.offset
    found = complete(request.snapshot, request.source, offset)
    replaced = request.range(Location(request.source, found.start, offset))
    items = [_item(request, item, rank, replaced) for rank, item in enumerate(found.ranked())]
    # The best hundred change with each letter, and so may the kinds of name that are offered.
    return {"isIncomplete": True, "items": items}


def _item(request: Request, item: Completion, rank: int, replaced: shapes.Range) -> shapes.CompletionItem:
    snippet = item.snippet if request.client.supports("textDocument.completion.completionItem.snippetSupport") else None
    converted: shapes.CompletionItem = {
        "label": valid_unicode(item.label),
        "kind": COMPLETION_KINDS[item.kind],
        "detail": item.detail,
        "sortText": f"{rank:03}",
        "textEdit": {"range": replaced, "newText": valid_unicode(snippet or item.text or item.label)},
        "data": {"uri": request.client.uri(request.path), "kind": item.kind},
    }
    if snippet:
        converted["insertTextFormat"] = _SNIPPET_FORMAT
    return converted


def _resolve(request: Request) -> Json:
    markdown = explain_completion(request.snapshot, request.required("data.kind", str), request.required("label", str))
    return merge({"documentation": _markup(markdown)} if markdown else {}, request.params)


def _markup(markdown: str) -> shapes.Markup:
    return {"kind": "markdown", "value": markdown}


def _signature_help(request: Request) -> shapes.SignatureHelp | None:
    signature = signature_at(request.snapshot, request.source, request.offset)
    if signature is None:
        return None
    takes_offsets = request.client.supports(
        "textDocument.signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport"
    )
    label = valid_unicode(signature.opening)
    parameters: list[shapes.Parameter] = []
    for text in map(valid_unicode, signature.parameters):
        label += ", " if parameters else ""
        start = _utf_16_length(label)
        parameters.append({"label": [start, start + _utf_16_length(text)] if takes_offsets else text})
        label += text
    information: shapes.Signature = {"label": label + signature.closing, "parameters": parameters}
    if signature.markdown:
        information["documentation"] = _markup(signature.markdown)
    return {"signatures": [information], "activeSignature": 0, "activeParameter": signature.active}


def _utf_16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


FEATURES: Final = (
    Feature(
        "textDocument/completion",
        _completion,
        {"completionProvider": {"triggerCharacters": [".", "!", "$", '"', "/"], "resolveProvider": True}},
    ),
    Feature("completionItem/resolve", _resolve),
    Feature(
        "textDocument/signatureHelp",
        _signature_help,
        {"signatureHelpProvider": {"triggerCharacters": ["<", "(", ",", " "], "retriggerCharacters": [">", ")"]}},
    ),
)
