"""Rename. The server puts its steps to each root that it concerns, and last asks for the edit."""

from collections.abc import Callable
from typing import Final

from td_lsp.base.spans import Location
from td_lsp.ide.editing.rename import Plan, Prepared, plan_rename, prepare_rename
from td_lsp.ide.editing.rename_cxx import Cxx
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.editing.rename_trial import SEEN_BY_BACK_ENDS, try_rename
from td_lsp.lsp import shapes
from td_lsp.lsp.errors import RequestError
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.request import Request
from td_lsp.lsp.routes import PLAN_RENAME, RENAME, START_RENAME, TRY_RENAME
from td_lsp.lsp.shapes import Json
from td_lsp.workspace.storage.paths import is_within


def _refusing(step: Callable[[Request], Json]) -> Callable[[Request], Json]:
    def handler(request: Request) -> Json:
        try:
            return step(request)
        except RenameRefused as refusal:
            raise RequestError(str(refusal)) from None

    return handler


def _prepared(request: Request) -> Prepared:
    prepared = prepare_rename(request.snapshot, request.path, request.offset)
    _check_is_in_workspace(request, prepared.declaration.path)
    return prepared


def _check_is_in_workspace(request: Request, path: str) -> None:
    folders = request.client.folders
    if path != request.path and folders and not any(is_within(path, folder) for folder in folders):
        raise RenameRefused(f"This name is also written outside the workspace, in {path}")


def _prepare(request: Request) -> shapes.RenameRange:
    name = _prepared(request).name
    return {"range": request.range(name), "placeholder": name.source.text[name.start : name.end]}


def _start(request: Request) -> Json:
    name = _prepared(request).name
    return {"name": name.source.text[name.start : name.end], "places": [(name.path, name.start)]}


def _names(request: Request) -> tuple[str, str]:
    return request.required("name", str), request.required("newName", str)


def _cxx(request: Request) -> Cxx:
    return Cxx(request.snapshot, request.client.folders)


def _plan(request: Request) -> Json:
    plan = plan_rename(request.snapshot, *_names(request), request.required("places", list), _cxx(request))
    changes_records = not SEEN_BY_BACK_ENDS.isdisjoint(plan.kinds)
    return {"places": sorted(plan.places), "kinds": sorted(plan.kinds), "changesRecords": changes_records}


def _try(request: Request) -> None:
    plan = Plan(set(request.required("places", list)), set(request.required("kinds", list)))
    try_rename(request.snapshot, *_names(request), plan, _cxx(request), request.progress)


def _edit(request: Request) -> shapes.WorkspaceEdit:
    name, new_name = _names(request)
    edits = []
    for path, offset in request.required("places", list):
        _check_is_in_workspace(request, path)
        source = request.snapshot.files.read(path)
        if source is None or not source.text.startswith(name, offset):
            raise RenameRefused(f"{path} has changed meanwhile: try again")
        edits.append((Location(source, offset, offset + len(name)), new_name))
    return request.workspace_edit(edits)


FEATURES: Final = (
    Feature("textDocument/prepareRename", _refusing(_prepare)),
    Feature(START_RENAME, _refusing(_start)),
    Feature(PLAN_RENAME, _refusing(_plan)),
    Feature(TRY_RENAME, _refusing(_try)),
    Feature(RENAME, _refusing(_edit), {"renameProvider": {"prepareProvider": True}}),
)
