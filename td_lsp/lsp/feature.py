"""How a request or a command is declared.

Every module of `td_lsp.lsp.features` has a tuple named `FEATURES`. Handlers run in a worker, and take and return JSON.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from td_lsp.ide.hover.section import Provider
from td_lsp.lsp import shapes
from td_lsp.lsp.request import Request
from td_lsp.lsp.routes import HOVER, Need, Reach
from td_lsp.lsp.shapes import Json

__all__ = ["Feature", "Need", "Reach", "hover_feature"]


@dataclass(frozen=True)
class Feature:
    """A handler. Where several serve one method, or several roots answer, lists are joined and objects merged."""

    method: str
    """An LSP method, or a command (`td-lsp.name`), whose first argument is the request's parameters."""
    handler: Callable[[Request], Json]
    capabilities: Mapping[str, Json] = field(default_factory=dict)
    """What it adds to the server's capabilities."""
    need: Need = Need.RECORDS
    reach: Reach = Reach.ROOT
    rank: int = 50
    """Among the handlers of one method, the lowest comes first."""
    title: str = ""
    """If there is one, the editor shows it with the request's progress, and offers to cancel."""


def hover_feature(provider: Provider, rank: int) -> Feature:
    """Adds a section to the hover."""

    def handler(request: Request) -> shapes.Hover | None:
        section = provider(request.snapshot, request.path, request.offset)
        if section is None:
            return None
        hover: shapes.Hover = {"contents": {"kind": "markdown", "value": section.markdown}}
        if section.location is not None:
            hover["range"] = request.range(section.location)
        return hover

    return Feature(HOVER, handler, {"hoverProvider": True}, rank=rank)
