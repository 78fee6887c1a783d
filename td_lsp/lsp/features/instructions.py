"""Hover on an instruction, and inlay hints in patterns."""

from typing import Final

from td_lsp.ide.hover.instructions import instruction_hover
from td_lsp.ide.structure.inlay_hints import InlayHint, inlay_hints
from td_lsp.lsp import shapes
from td_lsp.lsp.feature import Feature, hover_feature
from td_lsp.lsp.request import Request

_TYPE_HINT: Final = 1
_PARAMETER_HINT: Final = 2


def _inlay_hints(request: Request) -> list[shapes.InlayHint]:
    return [_hint_json(request, hint) for hint in inlay_hints(request.snapshot, request.path, *request.offsets)]


def _hint_json(request: Request, hint: InlayHint) -> shapes.InlayHint:
    location = hint.location
    return {
        "position": request.client.position(location.source, location.end if hint.is_type else location.start),
        "label": hint.label,
        "kind": _TYPE_HINT if hint.is_type else _PARAMETER_HINT,
        "tooltip": hint.tooltip,
        "paddingRight": not hint.is_type,
    }


FEATURES = (
    Feature("textDocument/inlayHint", _inlay_hints, {"inlayHintProvider": True}),
    hover_feature(instruction_hover, rank=5),
)
