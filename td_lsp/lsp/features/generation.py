"""`td-lsp.generateMatcher`"""

import os

from td_lsp.lsp import shapes
from td_lsp.lsp.builds import whole_build
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature, Need
from td_lsp.lsp.request import Request


def _generate(request: Request) -> shapes.GeneratedMatcher:
    name = request.required("output", str)
    folder = os.path.dirname(request.snapshot.project.root)
    output = request.client.path_or_uri(name if name.startswith("file:") else os.path.join(folder, name))
    if output in request.snapshot.outline.sources:
        raise RequestError(f"{output} is one of the root's sources: choose another file for the matcher")
    # The build takes a while, so what can be seen now is said now.
    if os.path.isdir(output) or not os.path.isdir(os.path.dirname(output)):
        raise RequestError(f"Cannot write {output}: {'it is a folder' if os.path.isdir(output) else 'no such folder'}")
    built = whole_build(request)
    assert built.table is not None
    try:
        built.write(output, progress=request.progress)
    except OSError as error:
        raise RequestError(f"Cannot write {output}: {error.strerror or error}") from None
    return {"output": output, "patterns": len(built.table.root.patterns())}


FEATURES = (Feature("td-lsp.generateMatcher", _generate, need=Need.BUILD, title="Generating the matcher"),)
