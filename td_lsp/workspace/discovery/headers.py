"""Tells a project that lacks LLVM's headers from one with a misspelt include."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.workspace import MISSING_HEADERS

if TYPE_CHECKING:
    from td_lsp.syntax.outline import Outline

# For each prefix of include names: the project, and something that every copy of its headers has.
_PROJECTS: Final = {
    "llvm": ("LLVM", "llvm/Target/Target.td"),
    "mlir": ("MLIR", "mlir/IR/OpBase.td"),
    "clang": ("Clang", "clang/Basic"),
}


def missing_headers(outline: "Outline", include_dirs: Sequence[str]) -> Diagnostic | None:
    """Returns the one diagnostic that stands for all the errors of a root whose headers are nowhere."""
    present = {link.name.partition("/")[0] for link in outline.includes if link.target is not None}
    for link in outline.includes:
        prefix = link.name.partition("/")[0]
        if prefix not in _PROJECTS or prefix in present:
            continue
        project, landmark = _PROJECTS[prefix]
        if not any(os.path.exists(os.path.join(folder, landmark)) for folder in include_dirs):
            message = (
                f"Could not find include file '{link.name}', nor any of {project}'s headers, so nothing else is "
                f'checked. Write include-dirs = ["PATH/llvm-project/{prefix}/include"] in a td-lsp.toml at the top '
                "of your project, or name that folder in the setting includeDirs or with -I"
            )
            folders = [folder if os.path.isdir(folder) else f"{folder} (no such folder)" for folder in include_dirs]
            searched = (f"Searched in: {', '.join(folders)}",) if folders else ()
            return Diagnostic(MISSING_HEADERS, link.span, message, notes=searched)
    return None
