"""The result of the commands that answer with a document."""

from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.lsp.params import Json
from td_lsp.lsp.request import Request


def linked_text_result(request: Request, document: LinkedText) -> dict[str, Json]:
    links = [
        {"line": link.line, "endLine": link.end_line, "location": request.location(link.location)}
        for link in document.links
    ]
    return {"text": document.text, "links": links}
