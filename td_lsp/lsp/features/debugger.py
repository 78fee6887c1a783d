"""The commands of the matcher's debugger. It is imported on first use, so that workers start without it."""

from td_lsp.isel.debugger.errors import BadQuestion
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature, Need
from td_lsp.lsp.request import Request
from td_lsp.lsp.shapes import Json


def _command(name: str, need: Need, title: str = "") -> Feature:
    def handle(request: Request) -> Json:
        from td_lsp.lsp.debugger_commands import HANDLERS

        try:
            return HANDLERS[name](request)
        except BadQuestion as error:
            message = str(error)
            raise RequestError(message[:1].upper() + message[1:]) from error

    return Feature(name, handle, need=need, title=title)


FEATURES = (
    _command("td-lsp.explainSelection", Need.BUILD, "Explaining selection"),
    _command("td-lsp.whyNotPattern", Need.BUILD, "Trying the pattern"),
    _command("td-lsp.locateIndex", Need.BUILD, "Locating the index"),
    _command("td-lsp.annotateLog", Need.BUILD, "Annotating the log"),
    _command("td-lsp.drawDag", Need.TEXT),
    _command("td-lsp.drawPattern", Need.RECORDS),
)
