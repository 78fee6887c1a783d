"""Fits answers and capabilities to an editor that has not said that it can take them as they are."""

from typing import Final

from td_lsp.lsp.client import Client
from td_lsp.lsp.params import optional
from td_lsp.lsp.routes import APPLY_FIX, CODE_ACTION, HOVER
from td_lsp.lsp.shapes import Json

_FORMATS: Final = {
    HOVER: "textDocument.hover.contentFormat",
    "completionItem/resolve": "textDocument.completion.completionItem.documentationFormat",
    "textDocument/signatureHelp": "textDocument.signatureHelp.signatureInformation.documentationFormat",
}
_KINDS: Final = {
    "textDocument/completion": "textDocument.completion.completionItemKind.valueSet",
    "textDocument/documentSymbol": "textDocument.documentSymbol.symbolKind.valueSet",
    "workspace/symbol": "workspace.symbol.symbolKind.valueSet",
}
# An editor that lists no kinds knows only those of LSP's first version. One that lists any copes with all.
_LAST_EARLY_KIND: Final = 18
_VARIABLE_COMPLETION: Final = 6
_VARIABLE_SYMBOL: Final = 13
_ACTION_LITERALS: Final = "textDocument.codeAction.codeActionLiteralSupport"


def fit_answer(client: Client, method: str, answer: Json) -> Json:
    if method in _FORMATS and not _prefers_markdown(client, _FORMATS[method]):
        return _with_plain_text(answer)
    if method in _KINDS and not client.supports(_KINDS[method]):
        return _with_early_kinds(answer, _VARIABLE_COMPLETION if method.endswith("completion") else _VARIABLE_SYMBOL)
    # Without `applyEdit` a command can change nothing, so a client that asks all the same must be reading the edits.
    if method == CODE_ACTION and not client.supports(_ACTION_LITERALS) and client.supports("workspace.applyEdit"):
        return _as_commands(answer)
    return answer


def fit_capabilities(client: Client, capabilities: Json) -> Json:
    """The protocol allows a provider's options only for an editor that asks for them."""
    needs = {
        "renameProvider": "textDocument.rename.prepareSupport",
        "codeActionProvider": _ACTION_LITERALS,
    }
    assert isinstance(capabilities, dict)
    return capabilities | {provider: True for provider, need in needs.items() if not client.supports(need)}


def _as_commands(actions: Json) -> Json:
    assert isinstance(actions, list)
    return [
        {"title": each["title"], "command": APPLY_FIX, "arguments": [{"label": each["title"], "edit": each["edit"]}]}
        for each in actions
        if "edit" in each
    ]


def _prefers_markdown(client: Client, capability: str) -> bool:
    formats = optional(client.capabilities, capability, list) or []
    return next((each for each in formats if each in ("markdown", "plaintext")), None) == "markdown"


def _with_plain_text(answer: Json) -> Json:
    from td_lsp.lsp.supervisor.plain_text import plain_text  # Most editors never need to pay for its parser.

    if isinstance(answer, list):
        return [_with_plain_text(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    if answer.get("kind") == "markdown":
        return {"kind": "plaintext", "value": plain_text(answer["value"])}
    return {name: _with_plain_text(value) for name, value in answer.items()}


def _with_early_kinds(answer: Json, fallback: int) -> Json:
    if isinstance(answer, list):
        return [_with_early_kinds(item, fallback) for item in answer]
    if not isinstance(answer, dict):
        return answer
    fitted = {name: _with_early_kinds(value, fallback) for name, value in answer.items()}
    kind = fitted.get("kind")
    return fitted | {"kind": fallback} if isinstance(kind, int) and kind > _LAST_EARLY_KIND else fitted
