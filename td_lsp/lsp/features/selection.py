"""The commands of the matcher's debugger. It is imported on first use, so that workers start without it."""

from collections.abc import Callable
from importlib import import_module

from td_lsp.isel.selection.errors import BadQuestion
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature, Need
from td_lsp.lsp.params import Json
from td_lsp.lsp.request import Request


def _handler(name: str) -> Callable[[Request], Json]:
    def handle(request: Request) -> Json:
        try:
            return getattr(import_module("td_lsp.lsp.selection_commands"), name)(request)
        except BadQuestion as error:
            message = str(error)
            raise RequestError(message[:1].upper() + message[1:]) from error

    return handle


FEATURES = (
    Feature("td-lsp.explainSelection", _handler("explain"), need=Need.BUILD, title="Explaining selection"),
    Feature("td-lsp.whyNotPattern", _handler("why_not"), need=Need.BUILD, title="Trying the pattern"),
    Feature("td-lsp.locateIndex", _handler("locate"), need=Need.BUILD, title="Locating the index"),
    Feature("td-lsp.annotateLog", _handler("annotate"), need=Need.BUILD, title="Annotating the log"),
    Feature("td-lsp.drawDag", _handler("draw_dag"), need=Need.TEXT),
    Feature("td-lsp.drawPattern", _handler("draw_pattern")),
)
