"""Checked reading of a message's JSON."""

from typing import TypeVar

from td_lsp.lsp.errors import INVALID_PARAMS, RequestError

Kind = TypeVar("Kind")


def optional(params: object, name: str, kind: type[Kind]) -> Kind | None:
    """Returns the member with a dotted name, such as `context.triggerKind`, or None if it is absent or null."""
    value = params
    for part in name.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    if value is None or isinstance(value, kind):
        return value
    raise RequestError(f"Parameter '{name}' has the wrong type", INVALID_PARAMS)


def required(params: object, name: str, kind: type[Kind]) -> Kind:
    value = optional(params, name, kind)
    if value is None:
        raise missing(name)
    return value


def missing(name: str) -> RequestError:
    return RequestError(f"Parameter '{name}' is missing", INVALID_PARAMS)


def document_uri(params: object) -> str | None:
    """Returns the file that a request or a command is about."""
    for name in ("textDocument.uri", "uri", "data.uri", "item.data.uri", "item.uri"):
        if (uri := optional(params, name, str)) is not None:
            return uri
    return None
