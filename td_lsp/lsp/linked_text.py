"""The result of the commands that answer with a document."""

from td_lsp.ide.views.linked_text import LinkedText
from td_lsp.lsp import shapes
from td_lsp.lsp.request import Request


def linked_text_result(request: Request, document: LinkedText) -> shapes.LinkedText:
    links: list[shapes.TextLink] = [
        {"line": link.line, "endLine": link.end_line, "location": request.location(link.location)}
        for link in document.links
    ]
    return {"text": document.text, "links": links}
