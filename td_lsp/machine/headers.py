"""What the tree's own copy of LLVM's headers shows. That decides before any release's profile does."""

import os
from functools import cache

from td_lsp.analysis.program.program import Program
from td_lsp.base.spans import Span


def declares(program: Program, class_name: str, field: str) -> bool:
    found = program.find_class(class_name)
    return found is not None and found.shape.field(field) is not None


def has_asserts(program: Program, class_name: str) -> bool:
    """If so, a fault that llvm-tblgen once looked for itself is found by the language."""
    found = program.find_class(class_name)
    return found is not None and bool(found.shape.checks)


def is_in_headers(span: Span, landmark: Span) -> bool:
    """Whether it is in the file of `landmark`, or elsewhere in the `llvm` folder of headers that holds that file."""
    return _is_near(span.anchor.source.path, landmark.anchor.source.path)


@cache
def _is_near(path: str, home: str) -> bool:
    folder = os.path.dirname(os.path.dirname(home))
    return path == home or (os.path.basename(folder) == "llvm" and path.startswith(folder + os.sep))
