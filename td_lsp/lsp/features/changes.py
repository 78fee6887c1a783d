"""The command that shows what edits mean."""

import os
from dataclasses import replace
from typing import Final

from td_lsp.base.spans import Location
from td_lsp.base.storage import Files
from td_lsp.ide.views.changes import changes_document
from td_lsp.lsp import shapes
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature, Need
from td_lsp.lsp.linked_text import linked_text_result
from td_lsp.lsp.request import Request
from td_lsp.workspace.checking.extension import extension_files
from td_lsp.workspace.comparing import changes_since
from td_lsp.workspace.storage.other_versions import NoSuchVersion, saved_version
from td_lsp.workspace.storage.revisions import version_named


def _changes(request: Request) -> shapes.LinkedText:
    snapshot = request.snapshot
    project = snapshot.project
    if project.extension and request.path in extension_files(snapshot.outline, project.root):
        project = replace(project, root=project.extension.root)
    try:
        comparison = changes_since(project, snapshot.files, _earlier(request), snapshot.cache, request.progress)
    except NoSuchVersion as error:
        raise RequestError(str(error)) from None
    return linked_text_result(request, changes_document(comparison, Location.short_name))


def _earlier(request: Request) -> Files:
    project, files = request.snapshot.project, request.snapshot.files
    against = request.optional("against", str)
    if not against:
        return saved_version(files, project.limits)
    beside_root = os.path.join(os.path.dirname(project.root), against)
    return version_named(beside_root if os.path.isdir(beside_root) else against, project.root, files, project.limits)


FEATURES: Final = (Feature("td-lsp.matcherChanges", _changes, need=Need.BUILD, title="Comparing versions"),)
