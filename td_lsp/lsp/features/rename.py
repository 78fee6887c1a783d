"""Rename, with its preparation."""

from typing import Final

from td_lsp.ide.editing.rename import Renaming, prepare_rename, rename
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.lsp import shapes
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature, Reach
from td_lsp.lsp.request import Request
from td_lsp.workspace.storage.paths import is_within


def _prepare(request: Request) -> shapes.RenameRange:
    try:
        renaming = prepare_rename(request.snapshot, request.path, request.offset)
    except RenameRefused as refusal:
        raise RequestError(str(refusal)) from None
    _check_is_in_workspace(request, renaming)
    name = renaming.name
    return {"range": request.range(name), "placeholder": name.source.text[name.start : name.end]}


def _rename(request: Request) -> shapes.WorkspaceEdit:
    def progress(fraction: float) -> None:
        request.progress("Looking for computed names", fraction)

    _prepare(request)
    new_name = request.required("newName", str).removeprefix("$")
    try:
        renaming = rename(request.snapshot, request.path, request.offset, new_name, progress)
    except RenameRefused as refusal:
        raise RequestError(str(refusal)) from None
    return request.workspace_edit((place, new_name) for place in renaming.edits)


def _check_is_in_workspace(request: Request, renaming: Renaming) -> None:
    path, folders = renaming.declaration.path, request.client.folders
    if path != request.path and folders and not any(is_within(path, folder) for folder in folders):
        raise RequestError(f"This name is declared outside the workspace, in {path}")


FEATURES: Final = (
    Feature("textDocument/prepareRename", _prepare),
    Feature("textDocument/rename", _rename, {"renameProvider": {"prepareProvider": True}}, reach=Reach.SHARING),
)
